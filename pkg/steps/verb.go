package steps

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

// Verb is one word of the flow language.
type Verb struct {
	Def spec.VerbDef
	Run RunFunc
}

// RunFunc carries out one step. Its result, which must be something that JSON can hold, is what `as` stores.
// An error fails the step. Steps of different flows run at the same time.
type RunFunc func(ctx context.Context, env Env) (any, error)

// Env is what a simple verb needs, and is small enough to fake in a test. [Step] has more.
type Env interface {
	// Args gives the step's fields with ${{ }} filled in and defaults applied, as string, int, float64, bool,
	// time.Duration, []string, map[string]string, []any or map[string]any. A target is given in words.
	Args(ctx context.Context) (map[string]any, error)
	// Click and Fill act on the target in the named field as the built-in verbs do, with their waits and their fallback.
	Click(ctx context.Context, field string) error
	Fill(ctx context.Context, field, text string) error
	// Text waits for the target in the named field, and reads it.
	Text(ctx context.Context, field string) (string, error)
	// Script runs JavaScript in the page: an expression, or a function that is given arg.
	Script(ctx context.Context, source string, arg any) (any, error)
	// URL is the current page's address.
	URL() string
	// Log adds a message to the step's results.
	Log(message string)
}

// builtin gives a built-in verb the internal step, with every field resolved but those that it resolves itself.
func builtin(run func(context.Context, *stepenv.Step) (any, error), unresolved ...string) RunFunc {
	return func(ctx context.Context, env Env) (any, error) {
		own, isOurs := env.(stepenv.Env)
		if !isOurs {
			return nil, errors.New("this verb needs the Env that the runner gave")
		}
		if err := own.Step.ResolveArgs(ctx, unresolved...); err != nil {
			return nil, err
		}
		return run(ctx, own.Step)
	}
}

// plainAction is a verb that has a target and nothing else.
func plainAction(verb string) RunFunc {
	return Func(func(ctx context.Context, step Step) (any, error) {
		return nil, step.Act(ctx, "target", Action{Verb: verb})
	})
}
