package steps

import "github.com/rpa/rpa/pkg/spec"

func uploadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "upload",
			Summary: "Give files to a file input.",
			Example: "upload: {label: Receipt, files: receipt.pdf}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The input, which may be hidden, or the button that opens a file chooser."),
				{
					Name: "files", Type: spec.TypeTextList, Required: true, Example: "receipt.pdf",
					Doc: "One path or a list, relative to this file.",
				},
			},
		},
	}
}
