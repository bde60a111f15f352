package steps

import "github.com/rpa/rpa/pkg/spec"

func setVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "set",
			Summary: "Store values in `vars`.",
			Example: "set: {total: 0, seen: []}",
			Short:   "values",
			Fields: []spec.Field{
				{
					Name: "values", Type: spec.TypeVars, Place: spec.Bare, Required: true,
					Doc: "Names and their values, which keep YAML's types.",
				},
			},
		},
	}
}
