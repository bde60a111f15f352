package steps

import (
	"context"

	"github.com/rpa/rpa/pkg/spec"
)

func selectVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "select",
			Summary: "Choose among the options of a `<select>`, or of an ARIA combobox or listbox.",
			Example: "select: {label: Country, option: Norway}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The `<select>`, combobox or listbox."),
				{
					Name: "option", Type: spec.TypeTextList, Required: true, Example: "Norway",
					Doc: "An option's label or value, or a list of several.",
				},
			},
		},
		Run: Func(func(ctx context.Context, step Step) (any, error) {
			args, err := step.Args(ctx)
			if err != nil {
				return nil, err
			}
			return nil, step.Act(ctx, "target", Action{Verb: "select", Options: args["option"].([]string)})
		}),
	}
}
