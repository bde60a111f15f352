package engine

import (
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/spec"
)

// readSecrets gives the values of a flow's secrets, which the redactor knows from then on.
func (e *Engine) readSecrets(flow *spec.Flow) (map[string]string, error) {
	values := make(map[string]string, len(flow.Secrets))
	var missing spec.Diagnostics
	for _, declared := range flow.Secrets {
		value, problem, hint := e.readSecret(declared)
		if value == "" && !declared.Optional {
			missing = append(missing, diagnosticAt(declared.Pos, "the secret "+declared.Name+" is missing: "+problem, hint))
		}
		e.redactor.Add(value)
		values[declared.Name] = value
	}
	if missing != nil {
		return nil, missing
	}
	return values, nil
}

func (e *Engine) readSecret(declared spec.Secret) (value, problem, hint string) {
	if declared.File == "" && declared.Env == "" {
		return "", "only an environment that was not chosen declares it", "choose that one with --env, or declare the secret for this one too"
	}
	if e.limits != nil {
		return e.allowedSecret(declared)
	}
	if declared.File == "" {
		return e.options.Getenv(declared.Env), declared.Env + " is not set", "export " + declared.Env + ", or pass --env-file"
	}
	return SecretIn(e.options.OwnFile(declared.File)), declared.File + " is empty or cannot be read", "the path is relative to this file"
}

// SecretIn gives the secret that a file holds, or nothing.
func SecretIn(path string) string {
	content, _ := os.ReadFile(path)
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	// An editor ends the file with a line break, which is no part of the secret.
	return strings.TrimRight(string(content), "\r\n")
}

// secretOrigins lists the secrets of a flow and of those that it uses.
func (e *Engine) secretOrigins(flow *spec.Flow) (bindings secret.Origins, err error) {
	for _, file := range job.WithUsed(flow) {
		values, err := e.readSecrets(file)
		if err != nil {
			return nil, err
		}
		for _, declared := range file.Secrets {
			binding := secret.Binding{Name: declared.Name, Value: values[declared.Name]}
			for _, address := range declared.Origins {
				binding.Origins = append(binding.Origins, origin.Of(address))
			}
			bindings = append(bindings, binding)
		}
	}
	return bindings, nil
}

// typingRule keeps each secret that lists origins to those origins.
func typingRule(bindings secret.Origins) func(text, origin string) error {
	return func(text, origin string) error {
		if name, allowed := bindings.Refuses(text, origin, nil); allowed != nil {
			return fault.Failed("the secret %s may not be typed into this frame", name).
				With("origin", origin).With("allowed", strings.Join(allowed, ", ")).
				WithHint("nothing was typed. If this is the right place, add it to the secret's origins")
		}
		return nil
	}
}
