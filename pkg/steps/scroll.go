package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/pkg/spec"
)

func scrollVerb() Verb {
	position := pointField("position", "Scroll the target's own content to this offset instead, waiting for an endless list to grow. The page is `html`.")
	position.Needs = "target"
	return Verb{
		Def: spec.VerbDef{
			Name:    "scroll",
			Summary: "Bring a target into view, or scroll in a direction.",
			Example: "scroll: {direction: down, pixels: 600}",
			OneOf:   []string{"target", "direction"},
			Acts:    true,
			Fields: []spec.Field{
				optionalTarget("The element to bring into view."),
				position,
				{Name: "direction", Choices: []string{"up", "down", "left", "right"}, Doc: "Which way to scroll.", Example: "down"},
				{
					Name: "pixels", Type: spec.TypeInteger, Min: new(1), Needs: "direction", Example: "600",
					Doc: "How far. By default, about one screen.",
				},
				{
					Name: "within", Type: spec.TypeTarget, Needs: "direction", Example: `".results"`,
					Doc: "The element to scroll, where it is not the page.",
				},
			},
		},
		Run: builtin(runScroll),
	}
}

func runScroll(ctx context.Context, s *stepenv.Step) (any, error) {
	if s.Args.Has("target") {
		return nil, s.Perform(ctx, "target", browser.Action{Kind: browser.ScrollTo, Position: pointOf(s, "position")})
	}
	scroll := func(within locate.Found) error {
		return s.Page.Input.Scroll(ctx, s.Args.Text("direction"), s.Args.Int("pixels"), within.Element)
	}
	if s.Args.Has("within") {
		return nil, s.Locate(ctx, "within", browser.ScrollTo, scroll)
	}
	if err := s.Run.Handlers(ctx); err != nil {
		return nil, err
	}
	return nil, scroll(locate.Found{})
}
