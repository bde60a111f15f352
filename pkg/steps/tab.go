package steps

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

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
				{
					Name: "session", Type: spec.TypeObject, Short: "flow", Needs: "open", Example: "{flow: login.yaml, with: {user: carol}}",
					Doc: "Open it for another person, with cookies and storage of their own. `{}` is a visitor who has not logged in.",
					Fields: []spec.Field{
						{Name: "flow", Literal: true, Doc: "The flow that logs them in, relative to this file. It runs once in a run for each set of inputs.", Example: "login.yaml"},
						{Name: "with", Type: spec.TypeAny, Needs: "flow", Doc: "Values for that flow's inputs.", Example: "{user: carol}"},
					},
				},
			},
		},
		Run: builtin(runTab, "session"),
	}
}

func runTab(ctx context.Context, s *stepenv.Step) (any, error) {
	which := s.Args.Text("which")
	switch {
	case which == "close":
		return nil, s.Page.Tabs.Close(ctx)
	case s.Args.Has("open"):
		address, err := pageAddress(s, "open")
		if err != nil {
			return nil, err
		}
		return nil, openTab(ctx, s, address)
	}
	if which+s.Args.Text("url")+s.Args.Text("title") == "" {
		return nil, fault.Failed("the text to look for is empty").WithHint("an empty text would match any tab, so none was chosen")
	}
	choice := browser.TabChoice{Latest: which == "latest", First: which == "first", URL: s.Args.Text("url"), Title: s.Args.Text("title")}
	return nil, s.Page.Tabs.Switch(ctx, choice, s.Timeout)
}

func openTab(ctx context.Context, s *stepenv.Step, address string) (err error) {
	session := s.Spec.Args.Get("session")
	if session == nil {
		return s.Page.Tabs.Open(ctx, address)
	}
	var state []byte
	if s.Spec.Use != nil {
		if state, err = s.Flow.LogIn(ctx, s.Spec.Use, session.Get("with")); err != nil {
			return err
		}
	}
	return s.Page.Tabs.OpenAs(ctx, state, address)
}
