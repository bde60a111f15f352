package steps

import "github.com/rpa/rpa/pkg/spec"

func waitVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "wait",
			Summary: "Wait for a time, for a target to show or go, or for a condition. It is never healed.",
			Example: "wait: {selector: .spinner, state: hidden}",
			Short:   "duration",
			OneOf:   []string{"duration", "target", "until"},
			Fields: []spec.Field{
				{Name: "duration", Type: spec.TypeDuration, Place: spec.Bare, Doc: "How long to pause."},
				optionalTarget("The element to wait for."),
				{
					Name: "state", Choices: []string{"visible", "hidden"}, Default: "visible", Needs: "target", Example: "hidden",
					Doc: "What to wait for.",
				},
				{Name: "until", Type: spec.TypeCondition, Doc: "An expression that must come to hold.", Example: `elements(".row") > 10`},
			},
		},
	}
}
