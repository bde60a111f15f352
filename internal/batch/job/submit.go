package job

import (
	"slices"

	"github.com/rpa/rpa/pkg/spec"
)

// MaySubmit reports whether a step is of a kind that sends a form or changes something on a server.
func MaySubmit(step *spec.Step) bool {
	if step.Repeatable {
		return false
	}
	if method := step.Args.Get("method"); step.Verb == "request" {
		return method != nil && !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, method.Text)
	}
	return slices.Contains([]string{"click", "press", "script", "goal"}, step.Verb)
}
