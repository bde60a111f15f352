package steps

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func scriptVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "script",
			Summary: "Run JavaScript in the page.",
			Example: "script: {run: \"name => localStorage.getItem(name)\", args: cart}\nas: cart",
			Short:   "run",
			Result:  "what the script returns",
			Acts:    true,
			Fields: []spec.Field{
				{
					Name: "run", Type: spec.TypeCode, Required: true, Example: "document.title",
					Doc: "An expression or a function. It is never interpolated: values go in through `args`.",
				},
				{Name: "args", Type: spec.TypeAny, Doc: "The function's argument.", Example: "{id: 17}"},
			},
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			value, err := stepenv.Env{Step: s}.Script(ctx, s.Args.Text("run"), s.Args["args"])
			if errors.Is(err, browser.ErrScriptCutOff) && s.Spec.As == "" {
				// Leaving the page may be the script's whole job.
				return nil, nil
			}
			return value, err
		}),
	}
}
