package steps

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func waitVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "wait",
			Summary: "Wait for a time, for a target to show or go, or for a condition. It is never healed.",
			Example: "wait: {selector: .spinner, state: hidden}",
			Short:   "duration",
			OneOf:   []string{"duration", "target", "until", "idle"},
			Fields: []spec.Field{
				{Name: "duration", Type: spec.TypeDuration, Place: spec.Bare, Doc: "How long to pause."},
				optionalTarget("The element to wait for."),
				{
					Name: "state", Choices: []string{"visible", "hidden"}, Default: "visible", Needs: "target", Example: "hidden",
					Doc: "What to wait for.",
				},
				{Name: "until", Type: spec.TypeCondition, Doc: "An expression that must come to hold.", Example: `elements(".row") > 10`},
				{
					Name: "idle", Type: spec.TypeBoolean, Example: "true",
					Doc: "Wait until the page's requests are answered and it has stopped changing: up to the timeout for what it has sent, and 2s for the rest. It never fails.",
				},
			},
		},
		Run: builtin(runWait),
	}
}

func runWait(ctx context.Context, s *stepenv.Step) (any, error) {
	switch {
	case s.Args.Has("duration"):
		return nil, browser.Pause(ctx, s.Args.Duration("duration"))
	case s.Args.Bool("idle"):
		return nil, s.Page.SettleFully(ctx, s.Timeout)
	case s.Args.Has("idle"):
		return nil, nil
	case s.Args.Has("until"):
		return nil, s.Expect(ctx, s.Args.Text("until"))
	}
	wanted, query := s.Args.Target("target").Target, browser.Query{Among: browser.Seen, CountOnly: true}
	toShow := s.Args.Text("state") == "visible"
	if toShow {
		if err := s.SkipIfAbsent(ctx, wanted, query); err != nil {
			return nil, err
		}
	}
	var matches browser.Matches
	reached, err := s.Await(ctx, func() (done bool, err error) {
		matches, err = s.Page.Find(ctx, wanted, query)
		return (matches.Count > 0) == toShow, err
	})
	switch {
	case reached && !toShow && err == nil:
		return nil, s.ConfirmAbsent(ctx, wanted)
	case reached || err != nil:
		return nil, err
	case toShow:
		return nil, s.Page.Suggestions.Explain(ctx, fault.Failed("nothing visible matched in %s", s.Timeout), wanted, matches)
	}
	return nil, fault.Failed("%s is still visible after %s", wanted, s.Timeout)
}
