package steps

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/spec"
)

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
		Run: builtin(runRequest),
	}
}

func runRequest(ctx context.Context, s *stepenv.Step) (any, error) {
	request, err := buildRequest(s)
	if err != nil {
		return nil, err
	}
	response, err := s.Page.HTTP.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	headers := map[string]any{}
	for name, value := range response.Headers {
		headers[name] = value
	}
	body := response.Text()
	decoded, _ := jsonvalue.FromJSON([]byte(body)) // A body that is not JSON gives null.
	return map[string]any{"status": response.Status, "headers": headers, "body": body, "json": decoded}, nil
}

func buildRequest(s *stepenv.Step) (request browser.Request, err error) {
	request = browser.Request{Method: s.Args.Text("method"), Headers: map[string]string{}}
	if request.URL, err = s.AddressIn("url"); err != nil {
		return request, err
	}
	switch {
	case s.Args.Has("json"):
		request.Headers["content-type"] = "application/json"
		request.Body, err = json.Marshal(s.Args["json"])
	case s.Args.Has("form"):
		form := url.Values{}
		for name, value := range stepenv.Get[map[string]string](s.Args, "form") {
			form.Set(name, value)
		}
		request.Headers["content-type"], request.Body = "application/x-www-form-urlencoded", []byte(form.Encode())
	}
	for name, value := range stepenv.Get[map[string]string](s.Args, "headers") {
		if strings.ContainsAny(name+value, "\r\n") {
			return request, fault.Failed("the header %q holds a line break", name)
		}
		request.Headers[strings.ToLower(name)] = value
	}
	return request, err
}
