package steps

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func routeVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name: "route",
			Summary: "Stub, delay or abort the pages' requests from now on, in every tab and frame. The newest route that matches serves a request. " +
				"One that gives no reply and does not abort lets it through to the server.",
			Example:     `route: {url: "**/api/prices", json: {total: 12}}`,
			Replaceable: true,
			Fields: append(spec.RequestFilterFields(),
				spec.Field{Name: "status", Type: spec.TypeInteger, Min: new(200), Doc: "The reply's status. It is 200 unless given.", Example: "503"},
				spec.Field{Name: "headers", Type: spec.TypeTextMap, Doc: "The reply's headers.", Example: "{Retry-After: 5}"},
				spec.Field{Name: "json", Type: spec.TypeAny, Excludes: []string{"body", "file"}, Doc: "A body, as JSON.", Example: "{total: 12}"},
				spec.Field{Name: "body", Excludes: []string{"file"}, Doc: "A body, as text or HTML.", Example: "<h1>Closed</h1>"},
				spec.Field{Name: "file", Doc: "A file that holds the body, relative to this flow.", Example: "stubs/prices.json"},
				spec.Field{
					Name: "abort", Type: spec.TypeBoolean, Excludes: []string{"status", "headers", "json", "body", "file"},
					Doc: "Fail the request, as a lost connection does.", Example: "true",
				},
				spec.Field{Name: "delay", Type: spec.TypeDuration, Doc: "How long to hold each request first.", Example: "2s"},
				spec.Field{Name: "times", Type: spec.TypeInteger, Min: new(1), Doc: "Serve only this many requests.", Example: "1"},
			),
		},
		Run: builtin(runRoute, "url", "file"),
	}
}

func runRoute(ctx context.Context, s *stepenv.Step) (_ any, err error) {
	route := browser.Route{Delay: s.Args.Duration("delay"), Times: s.Args.Int("times"), Abort: s.Args.Bool("abort")}
	route.Method = s.Args.Text("method")
	if route.URL, err = s.Flow.URLPattern(ctx, s.Spec.Args.Get("url")); err != nil {
		return nil, err
	}
	if s.Args.Has("body") || s.Args.Has("headers") || s.Spec.Args.Get("file") != nil {
		if err := s.Run.Limits.CheckScript("a reply with a body, file or headers"); err != nil {
			return nil, err
		}
	}
	if route.Reply, err = stubbedReply(ctx, s); err != nil {
		return nil, err
	}
	return nil, s.Page.Routes.Add(ctx, route)
}

// stubbedReply gives nil where the step has none.
func stubbedReply(ctx context.Context, s *stepenv.Step) (*browser.Response, error) {
	body, contentType, err := bodyOf(ctx, s)
	if err != nil || body == nil && !s.Args.Has("status") && !s.Args.Has("headers") {
		return nil, err
	}
	reply := &browser.Response{Status: cmp.Or(s.Args.Int("status"), http.StatusOK), Body: body}
	// The browser would leave such a request unanswered.
	if reply.Status > 599 {
		return nil, fault.Failed("%d is not an HTTP status", reply.Status)
	}
	if s.Args.Has("body") && strings.HasPrefix(strings.TrimSpace(string(body)), "<") {
		contentType = "text/html; charset=utf-8"
	}
	reply.Headers = map[string]string{"content-type": cmp.Or(contentType, plainText)}
	for name, value := range stepenv.Get[map[string]string](s.Args, "headers") {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fault.Failed("the header %q holds a line break or another character that HTTP forbids", name)
		}
		reply.Headers[strings.ToLower(name)] = value
	}
	return reply, nil
}
