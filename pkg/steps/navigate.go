package steps

import "github.com/rpa/rpa/pkg/spec"

func gotoVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "goto",
			Summary: "Open a URL. An HTTP error status is no failure: it is in `page.status`.",
			Example: "goto: /login",
			Short:   "url",
			Acts:    true,
			Fields: []spec.Field{
				{
					Name: "url", Place: spec.Bare, Required: true, Format: spec.FormatURL,
					Doc: "The address, absolute or relative to `base_url`.",
				},
			},
		},
	}
}

func backVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "back",
			Summary: "Go back in the tab's history.",
			Example: "back",
			Acts:    true,
		},
	}
}

func forwardVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "forward",
			Summary: "Go forward in the tab's history.",
			Example: "forward",
			Acts:    true,
		},
	}
}

func reloadVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "reload",
			Summary: "Load the page again.",
			Example: "reload",
			Acts:    true,
		},
	}
}
