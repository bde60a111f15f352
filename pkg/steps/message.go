package steps

import (
	"cmp"
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func logVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "log",
			Summary: "Put a message into the output and the reports.",
			Example: "log: Found ${{ vars.total }} orders",
			Short:   "message",
			Fields:  bareText("message", "The message."),
		},
		Run: builtin(func(_ context.Context, s *stepenv.Step) (any, error) {
			s.Events.Note(s.Args.Text("message"))
			return nil, nil
		}),
	}
}

func failVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "fail",
			Summary: "Fail the flow with a message.",
			Example: "fail: The account is locked\nif: visible(\".locked\")",
			Short:   "message",
			Fields: []spec.Field{
				{Name: "message", Required: true, Doc: "Why it fails.", Example: "The account is locked"},
				{
					Name: "sent", Type: spec.TypeBoolean, Default: true, Example: "false",
					Doc: "`false` says that the site refused the `once` step. The flow is then failed and may run again, instead of in doubt.",
				},
			},
		},
		Run: builtin(func(_ context.Context, s *stepenv.Step) (any, error) {
			failure := fault.Failed("%s", cmp.Or(s.Args.Text("message"), "the flow failed with an empty message"))
			if !s.Args.Bool("sent") {
				return nil, &stepenv.NotSent{Cause: failure}
			}
			return nil, failure
		}),
	}
}

func skipVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "skip",
			Summary: "End the flow or row as skipped.",
			Example: "skip: Already paid\nif: visible(\".paid\")",
			Short:   "message",
			Fields:  bareText("message", "Why it is skipped."),
		},
		Run: builtin(func(_ context.Context, s *stepenv.Step) (any, error) {
			return nil, &stepenv.Skip{Reason: s.Args.Text("message")}
		}),
	}
}
