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
			},
		},
		Run: builtin(runTab),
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
		return nil, s.Page.Tabs.Open(ctx, address)
	}
	if which+s.Args.Text("url")+s.Args.Text("title") == "" {
		return nil, fault.Failed("the text to look for is empty").WithHint("an empty text would match any tab, so none was chosen")
	}
	choice := browser.TabChoice{Latest: which == "latest", First: which == "first", URL: s.Args.Text("url"), Title: s.Args.Text("title")}
	return nil, s.Page.Tabs.Switch(ctx, choice, s.Timeout)
}
