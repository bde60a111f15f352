package steps

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

// Step is [Env] with the rest of what a verb may need. [Func] gives a verb one.
// Only the runner can implement it, so later releases may add methods.
type Step interface {
	Env
	// Act does something to the target in the named field, with the waits, handlers and healing of the built-in verbs.
	Act(ctx context.Context, field string, action Action) error
	// Goto opens an http or https address, which may be relative to base_url.
	Goto(ctx context.Context, address string) error
	// Eval computes an expression of the flow language, such as visible(".error") or vars.total.
	Eval(ctx context.Context, expression string) (any, error)
	// Expect waits until a condition holds, as assert does.
	Expect(ctx context.Context, condition string) error
	// Effect runs something that changes the world outside the page, such as a write to a database.
	// From then on no retry repeats the step, and a once step counts as sent.
	Effect(ctx context.Context, effect func() error) error
	// Hide keeps a text out of all later output and screenshots, as if it were a secret of the flow.
	Hide(secret string)
	// Timeout is how long the step may wait.
	Timeout() time.Duration

	private()
}

// Action is what [Step.Act] does to an element.
type Action struct {
	// Verb is click, hover, focus, check, uncheck, fill, type, select, press or scroll.
	Verb string
	// Text is what fill and type enter, or the key for press.
	Text string
	// Options are the labels or values that select chooses.
	Options []string
}

// Func makes a verb's Run from a function that takes a [Step].
func Func(run func(ctx context.Context, step Step) (any, error)) RunFunc {
	return builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
		return run(ctx, step{stepenv.Env{Step: s}})
	})
}

type step struct{ stepenv.Env }

func (step) private() {}

func (s step) Act(ctx context.Context, field string, action Action) error {
	switch kind := browser.Kind(action.Verb); kind {
	case browser.Click, browser.Hover, browser.Focus, browser.Check, browser.Uncheck, browser.Fill, browser.Type, browser.Select, browser.Press, browser.ScrollTo:
		return s.Perform(ctx, field, browser.Action{Kind: kind, Text: action.Text, Options: action.Options})
	}
	return fault.Failed("%q is not an action", action.Verb)
}

func (s step) Goto(ctx context.Context, address string) error {
	address, err := s.Step.Run.Address(address)
	if err != nil {
		return err
	}
	if origin.Of(address) == "" {
		return fault.Failed("%q is not an http or https URL", address)
	}
	return s.Step.Page.Navigation.Goto(ctx, address)
}

func (s step) Eval(ctx context.Context, expression string) (any, error) {
	return s.Step.Eval.Eval(ctx, expression)
}

func (s step) Expect(ctx context.Context, condition string) error {
	return s.Step.Expect(ctx, condition)
}

func (s step) Effect(ctx context.Context, effect func() error) error {
	return s.Step.Page.Effects.Send(ctx, effect)
}

func (s step) Hide(secret string) { s.Step.Eval.OnSecret(secret, time.Time{}) }

func (s step) Timeout() time.Duration { return s.Step.Timeout }
