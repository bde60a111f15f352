package steps

import "github.com/rpa/rpa/pkg/spec"

func verifyVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "verify",
			Summary: "Have the model judge a claim from a screenshot. A no fails the flow.",
			Example: "verify: The chart shows twelve months",
			Short:   "claim",
			Fields:  bareText("claim", "The claim, in words."),
		},
	}
}
