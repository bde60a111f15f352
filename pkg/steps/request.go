package steps

import (
	"context"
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
				{Name: "body", Excludes: []string{"json", "form"}, Doc: "A body, sent as the text that it is. Give its type in `headers`.", Example: "<order/>"},
				{Name: "file", Excludes: []string{"json", "form", "body"}, Doc: "A file that is sent as the body, relative to this flow.", Example: "order.xml"},
				{
					Name: "multipart", Type: spec.TypeObjectMap, Short: "value", Excludes: []string{"json", "form", "body", "file"},
					Doc: "A body, sent as a multipart form. Each name has a text, or these keys.", Example: "{note: Signed, scan: {file: scan.pdf}}",
					Fields: []spec.Field{
						{Name: "value", Excludes: []string{"file"}, Doc: "The part's text.", Example: "Signed"},
						{Name: "file", Doc: "A file to send, relative to this flow.", Example: "scan.pdf"},
						{Name: "filename", Doc: "The name that the server is told. With `value`, it makes a file of the text.", Example: "notes.txt"},
						{Name: "type", Doc: "The part's content type. By default, that of its file's name.", Example: "application/pdf"},
					},
				},
			},
		},
		Run: builtin(runRequest, "file"),
	}
}

func runRequest(ctx context.Context, s *stepenv.Step) (any, error) {
	request, err := buildRequest(ctx, s)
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

func buildRequest(ctx context.Context, s *stepenv.Step) (request browser.Request, err error) {
	request = browser.Request{Method: s.Args.Text("method"), Headers: map[string]string{}}
	if request.URL, err = s.AddressIn("url"); err != nil {
		return request, err
	}
	var contentType string
	if request.Body, contentType, err = bodyOf(ctx, s); contentType != "" {
		request.Headers["content-type"] = contentType
	}
	for name, value := range stepenv.Get[map[string]string](s.Args, "headers") {
		if strings.ContainsAny(name+value, "\r\n") {
			return request, fault.Failed("the header %q holds a line break", name)
		}
		request.Headers[strings.ToLower(name)] = value
	}
	return request, err
}
