package steps

import "github.com/rpa/rpa/pkg/spec"

func scrollVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "scroll",
			Summary: "Bring a target into view, or scroll in a direction.",
			Example: "scroll: {direction: down, pixels: 600}",
			OneOf:   []string{"target", "direction"},
			Acts:    true,
			Fields: []spec.Field{
				optionalTarget("The element to bring into view."),
				{Name: "direction", Choices: []string{"up", "down", "left", "right"}, Doc: "Which way to scroll.", Example: "down"},
				{
					Name: "pixels", Type: spec.TypeInteger, Min: new(1), Needs: "direction", Example: "600",
					Doc: "How far. By default, about one screen.",
				},
				{
					Name: "within", Type: spec.TypeTarget, Needs: "direction", Example: `".results"`,
					Doc: "The element to scroll, where it is not the page.",
				},
			},
		},
	}
}
