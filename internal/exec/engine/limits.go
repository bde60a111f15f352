package engine

import (
	"cmp"
	"strings"

	"github.com/rpa/rpa/internal/base/limits"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/spec"
)

// allowedSecret is readSecret under limits, which hold the values.
func (e *Engine) allowedSecret(declared spec.Secret) (value, problem, hint string) {
	allowed, found := e.limits.SecretFrom(declared.Env, declared.File)
	if !found {
		return "", "its source is not allowed", limits.Ask + "--allow-secret " + cmp.Or(declared.Env, declared.Name+", and to declare it in rpa.yaml")
	}
	return allowed.Value, cmp.Or(allowed.Env, allowed.File) + " is empty", limits.Ask + "its value to the server's environment"
}

// mayType is the typing rule of the flow's secrets, and that of the limits, which no flow can widen.
func (e *Engine) mayType(own secret.Origins) func(text, origin string) error {
	if e.limits == nil {
		return typingRule(own)
	}
	var fixed secret.Origins
	for _, allowed := range e.limits.Secrets {
		fixed = append(fixed, secret.Binding{Name: allowed.Name, Value: allowed.Value, Origins: allowed.Origins})
	}
	return func(text, origin string) error {
		return cmp.Or(typingRule(fixed)(text, origin), typingRule(own)(text, origin))
	}
}

// checkBlocked warns of the requests that the limits have blocked, and gives an error if one was for a tab's page.
func (w *walker) checkBlocked() error {
	origins, err := w.page.TakeBlocked()
	if len(origins) > 0 {
		w.events.Warn("the page's requests to " + strings.Join(origins, ", ") + " were blocked; if it needs them, " + limits.Ask + "--allow-origin for each")
	}
	return err
}
