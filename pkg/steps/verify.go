package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/model/goal"
	"github.com/rpa/rpa/pkg/spec"
)

func verifyVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "verify",
			Summary: "Have the model judge a claim from a screenshot. A no fails the flow.",
			Example: "verify: The chart shows twelve months",
			Short:   "claim",
			Fields:  bareText("claim", "The claim, in words."),
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			return nil, goal.Verify(ctx, s, s.Args.Text("claim"))
		}),
	}
}
