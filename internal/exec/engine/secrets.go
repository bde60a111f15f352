package engine

import (
	"os"
	"slices"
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
	if declared.File == "" {
		return e.options.Getenv(declared.Env), declared.Env + " is not set", "export " + declared.Env + ", or pass --env-file"
	}
	content, _ := os.ReadFile(declared.File)
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	// An editor ends the file with a line break, which is no part of the secret.
	return strings.TrimRight(string(content), "\r\n"), declared.File + " is empty or cannot be read", "the path is relative to this flow"
}

// typingRule keeps each secret that has origins to those origins. It goes by value, so that it holds through vars and use.
func (e *Engine) typingRule(flow *spec.Flow) (func(text, origin string) error, error) {
	type restricted struct {
		name, value string
		origins     []string
	}
	var rules []restricted
	for _, file := range job.WithUsed(flow) {
		values, err := e.readSecrets(file)
		if err != nil {
			return nil, err
		}
		for _, declared := range file.Secrets {
			rule := restricted{name: declared.Name, value: values[declared.Name]}
			for _, address := range declared.Origins {
				rule.origins = append(rule.origins, origin.Of(address))
			}
			if rule.origins != nil {
				rules = append(rules, rule)
			}
		}
	}
	return func(text, origin string) error {
		for _, rule := range rules {
			allows := func(other restricted) bool {
				return other.value == rule.value && slices.Contains(other.origins, origin)
			}
			if secret.Contains(text, rule.value) && (origin == "" || !slices.ContainsFunc(rules, allows)) {
				return fault.Failed("the secret %s may not be typed into this frame", rule.name).
					With("origin", origin).With("allowed", strings.Join(rule.origins, ", ")).
					WithHint("nothing was typed. If this is the right place, add it to the secret's origins")
			}
		}
		return nil
	}, nil
}
