package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/pkg/spec"
)

func dragVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "drag",
			Summary: "Drag one element onto another.",
			Example: `drag: {from: {text: Order 17}, to: "#done"}`,
			Acts:    true,
			Fields: []spec.Field{
				{Name: "from", Type: spec.TypeTarget, Required: true, Doc: "The element to pick up.", Example: "{text: Order 17}"},
				{Name: "to", Type: spec.TypeTarget, Required: true, Doc: "The element to drop it on.", Example: `"#done"`},
				pointField("from_position", "The point to press on, from the top left corner of `from`."),
				pointField("to_position", "The point to release on, from the top left corner of `to`."),
			},
		},
		Run: builtin(runDrag),
	}
}

func runDrag(ctx context.Context, s *stepenv.Step) (any, error) {
	action := browser.Action{Kind: browser.Drag, Position: pointOf(s, "from_position"), OntoPosition: pointOf(s, "to_position")}
	err := s.Locate(ctx, "to", browser.Drop, func(found locate.Found) error {
		action.Onto = found.Element
		return nil
	})
	if err != nil {
		return nil, err
	}
	return nil, s.Perform(ctx, "from", action)
}
