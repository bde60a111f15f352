package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

var greetVerb = steps.Verb{
	Def: spec.VerbDef{Name: "greet", Summary: "Give a greeting.", Example: "greet:", Result: "the greeting"},
	Run: func(context.Context, steps.Env) (any, error) { return "good morning", nil },
}

const greetFlow = "steps:\n  - greet:\n    as: said\noutputs: {said: '${{ vars.said }}'}"

// executeWithGreet runs a command line as Main(greetVerb) would.
func executeWithGreet(ctx context.Context, args ...string) (code int, output string) {
	var stdout, stderr strings.Builder
	code = execute(ctx, &console{stdout: &stdout, stderr: &stderr, getenv: os.Getenv, verbs: []steps.Verb{greetVerb}}, args)
	return code, stdout.String() + stderr.String()
}

func TestEveryCommandKnowsAProgramsOwnVerbs(t *testing.T) {
	t.Parallel()
	flow := filepath.Join(folderWith(t, map[string]string{"flow.yaml": greetFlow}), "flow.yaml")
	for want, args := range map[string][]string{
		"no mistakes in 1 flow": {"validate", flow}, "greet": {"graph", flow}, "Give a greeting.": {"schema"}, "No heals": {"heal", flow},
		"good morning": {"run", flow, "--json", "--out", t.TempDir()},
	} {
		t.Run(args[0], func(t *testing.T) {
			if args[0] == "run" {
				flowtest.NeedsBrowser(t)
			}
			if code, output := executeWithGreet(t.Context(), args...); code != 0 || !strings.Contains(output, want) {
				t.Errorf("exit code %d, want 0 and %q:\n%.2000s", code, want, output)
			}
		})
	}
}
