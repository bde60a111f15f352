package steps

import "github.com/rpa/rpa/pkg/spec"

func dialogVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "dialog",
			Summary: "Say how to answer the next alert, confirm or prompt. It stands before the step that opens the dialog, and answers that one only.",
			Example: "dialog: accept",
			Short:   "answer",
			OneOf:   []string{"answer", "accept"},
			Fields: []spec.Field{
				{Name: "answer", Place: spec.Bare, Choices: []string{"accept", "dismiss"}, Doc: "The button to press."},
				{Name: "accept", Doc: "The text to give to a prompt.", Example: "Tom"},
			},
		},
	}
}
