package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func pressVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "press",
			Summary: "Press a key or a chord, on a target or wherever the focus is.",
			Example: "press: Control+A",
			Short:   "key",
			Acts:    true,
			Fields: []spec.Field{
				optionalTarget("The element to focus first."),
				{
					Name: "key", Required: true, Format: spec.FormatKey, Example: "Enter",
					Doc: "A key by its name in Playwright, after any modifiers and `+`.",
				},
			},
		},
		Run: builtin(runPress),
	}
}

func runPress(ctx context.Context, s *stepenv.Step) (any, error) {
	if s.Args.Has("target") {
		return nil, s.Perform(ctx, "target", browser.Action{Kind: browser.Press, Text: s.Args.Text("key")})
	}
	if err := s.Run.Handlers(ctx); err != nil {
		return nil, err
	}
	return nil, s.Page.Input.PressKey(ctx, s.Args.Text("key"))
}
