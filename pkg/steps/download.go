package steps

import "github.com/rpa/rpa/pkg/spec"

func downloadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "download",
			Summary: "Click an element and keep the file that it downloads. An existing file is never overwritten: the new one gets a suffix.",
			Example: "download: {role: link, name: PDF}\nas: pdf",
			Result:  "`{path, name, size, sha256}`",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The element to click."),
				{
					Name: "path", Example: "invoices/latest.pdf",
					Doc: "Where to save it, relative to the working directory. By default it goes into `downloads/` under the site's name for it.",
				},
			},
		},
	}
}
