package steps

import "github.com/rpa/rpa/pkg/spec"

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
	}
}
