package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func fillVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "fill",
			Summary: "Replace a field's content. It fails unless the field then holds the text, in any format.",
			Example: "fill: {label: Username, value: tomsmith}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The field."),
				{Name: "value", Required: true, Doc: "The text, spelled as typed here. `\"\"` empties the field.", Example: "tomsmith"},
			},
		},
		Run: enterText(browser.Fill),
	}
}

func typeVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "type",
			Summary: "Type into a field key by key, clearing nothing. Use it where the page listens to each key. It is checked as fill is.",
			Example: "type: {label: City, value: Ams}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The field."),
				{Name: "value", Required: true, Doc: "The text, spelled as typed here.", Example: "Ams"},
			},
		},
		Run: enterText(browser.Type),
	}
}

func enterText(kind browser.Kind) RunFunc {
	return builtin(func(ctx context.Context, s *stepenv.Step) (any, error) {
		return nil, s.Perform(ctx, "target", browser.Action{Kind: kind, Text: s.Args.Text("value")})
	})
}
