package steps

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func assertVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "assert",
			Summary: "Fail unless an expression holds. One that reads the page is tried until the timeout. It is never healed.",
			Example: `assert: text("#flash") contains "secure area"`,
			Short:   "that",
			Fields: []spec.Field{
				{Name: "that", Type: spec.TypeCondition, Required: true, Doc: "The expression.", Example: "vars.total > 0"},
				{Name: "message", Doc: "What to say when it does not hold.", Example: "The basket is empty"},
			},
		},
		Run: builtin(runAssert, "message"),
	}
}

func runAssert(ctx context.Context, s *stepenv.Step) (any, error) {
	err := s.Expect(ctx, s.Args.Text("that"))
	written := s.Spec.Args.Get("message")
	if err == nil || written == nil || ctx.Err() != nil || fault.From(err).Blame != fault.Flow {
		return nil, err
	}
	// The message is filled in only now, so that it shows the page as the assertion last saw it.
	message, renderErr := s.Eval.RenderText(ctx, written.Text)
	if renderErr != nil {
		message = written.Text
	}
	cause := fault.From(err)
	failure := fault.Failed("%s", message).With("because", cause.Message).WithHint("%s", cause.Hint)
	failure.Details = append(failure.Details, cause.Details...)
	return nil, failure
}
