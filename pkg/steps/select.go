package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func selectVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "select",
			Summary: "Choose among the options of a `<select>`.",
			Example: "select: {label: Country, option: Norway}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The `<select>` element."),
				{
					Name: "option", Type: spec.TypeTextList, Required: true, Example: "Norway",
					Doc: "An option's label or value, or a list of several.",
				},
			},
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
			return nil, s.Perform(ctx, "target", browser.Action{Kind: browser.Select, Options: s.Args.Texts("option")})
		}),
	}
}
