package steps

import "github.com/rpa/rpa/pkg/spec"

func tabVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "tab",
			Summary: "Switch to another tab, open one, or close this one.",
			Example: "tab: latest",
			Short:   "which",
			OneOf:   []string{"which", "url", "title", "open"},
			Fields: []spec.Field{
				{
					Name: "which", Place: spec.Bare, Choices: []string{"latest", "first", "close"},
					Doc: "`latest` waits for a tab that is newer than this one, and `close` returns to the opener.",
				},
				{Name: "url", Doc: "Switch to the tab whose URL holds this text.", Example: "/invoices/"},
				{Name: "title", Doc: "Switch to the tab whose title holds this text.", Example: "Invoice"},
				{Name: "open", Format: spec.FormatURL, Doc: "Open this URL in a new tab, and switch to it.", Example: "/help"},
			},
		},
	}
}
