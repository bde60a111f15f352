package steps

import "github.com/rpa/rpa/pkg/spec"

func requestVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "request",
			Summary: "Send an HTTP request with the page's cookies, following redirects. No status is a failure.",
			Example: "request: {method: POST, url: /api/orders, json: {item: 17}}\nas: reply",
			Short:   "url",
			Result:  "`{status, headers, body, json}`, with header names in lower case",
			Fields: []spec.Field{
				{
					Name: "url", Required: true, Format: spec.FormatURL, Example: "/api/orders",
					Doc: "The address, absolute or relative to `base_url`.",
				},
				{
					Name: "method", Choices: []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}, Default: "GET", Example: "POST",
					Doc: "The HTTP method.",
				},
				{Name: "headers", Type: spec.TypeTextMap, Doc: "The request's headers.", Example: "{Accept: application/json}"},
				{Name: "json", Type: spec.TypeAny, Excludes: []string{"form"}, Doc: "A body, sent as JSON.", Example: "{item: 17}"},
				{Name: "form", Type: spec.TypeTextMap, Doc: "A body, sent as a URL-encoded form.", Example: "{item: 17}"},
			},
		},
	}
}
