package steps

import "github.com/rpa/rpa/pkg/spec"

func screenshotVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "screenshot",
			Summary: "Save a picture of the page among the results, with secrets masked.",
			Example: "screenshot: basket.png",
			Short:   "path",
			Fields: []spec.Field{
				{Name: "path", Doc: "The picture's name.", Example: "basket.png"},
				{
					Name: "full_page", Type: spec.TypeBoolean, Excludes: []string{"target"}, Example: "true",
					Doc: "Take the whole page, and not only what is in view.",
				},
				{Name: "target", Type: spec.TypeTarget, Doc: "Take this element only.", Example: `"#chart"`},
			},
		},
	}
}

func pdfVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "pdf",
			Summary: "Print the page to a PDF file. An existing file is never overwritten: the new one gets a suffix.",
			Example: "pdf: statement.pdf",
			Short:   "path",
			Result:  "the path of the file",
			Fields:  bareText("path", "The file, relative to the working directory."),
		},
	}
}

func saveStateVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "save_state",
			Summary: "Save cookies and storage to a file that `browser.storage_state` can read.",
			Example: "save_state: state.json",
			Short:   "path",
			Fields:  bareText("path", "The file, relative to the working directory."),
		},
	}
}
