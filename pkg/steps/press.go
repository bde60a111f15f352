package steps

import "github.com/rpa/rpa/pkg/spec"

func pressVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "press",
			Summary: "Press a key or a chord, on a target or wherever the focus is.",
			Example: "press: Control+A",
			Short:   "key",
			Acts:    true,
			Fields: []spec.Field{
				optionalTarget("The element to focus first."),
				{
					Name: "key", Required: true, Format: spec.FormatKey, Example: "Enter",
					Doc: "A key by its name in Playwright, after any modifiers and `+`.",
				},
			},
		},
	}
}
