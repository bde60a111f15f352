package steps

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func clickVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "click",
			Summary: "Click an element, once it is enabled, uncovered and at rest.",
			Example: "click: {role: button, name: Log in}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The element to click."),
				{Name: "button", Choices: []string{"left", "right", "middle"}, Default: "left", Doc: "The mouse button.", Example: "right"},
				{Name: "count", Type: spec.TypeInteger, Min: new(1), Default: 1, Doc: "How many clicks: 2 is a double click.", Example: "2"},
				{
					Name: "modifiers", Type: spec.TypeTextList, Choices: []string{"Alt", "Control", "ControlOrMeta", "Meta", "Shift"}, Example: "[Shift]",
					Doc: "Keys that are held during the click.",
				},
				pointField("position", "The point to click, from the element's top left corner."),
			},
		},
		Run: builtin(runClick),
	}
}

func hoverVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "hover",
			Summary: "Move the mouse over an element.",
			Example: "hover: {text: Products}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The element to move to."),
			},
		},
		Run: plainAction("hover"),
	}
}

func focusVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "focus",
			Summary: "Give an element the keyboard focus.",
			Example: "focus: {label: Search}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The element to focus."),
			},
		},
		Run: plainAction("focus"),
	}
}

func runClick(ctx context.Context, s *stepenv.Step) (any, error) {
	action := browser.Action{Kind: browser.Click, Button: s.Args.Text("button"), Count: s.Args.Int("count"), Modifiers: s.Args.Texts("modifiers")}
	action.Position = pointOf(s, "position")
	return nil, s.Perform(ctx, "target", action)
}

func pointField(name, doc string) spec.Field {
	return spec.Field{
		Name: name, Type: spec.TypeObject, Example: "{x: 10, y: 20}", Doc: doc,
		Fields: []spec.Field{
			{Name: "x", Type: spec.TypeNumber, Required: true, Doc: "CSS pixels to the right.", Example: "10"},
			{Name: "y", Type: spec.TypeNumber, Required: true, Doc: "CSS pixels down.", Example: "20"},
		},
	}
}

// pointOf is nil where the step does not give the point.
func pointOf(s *stepenv.Step, name string) *browser.Point {
	at := s.Args.Object(name)
	if at == nil {
		return nil
	}
	return &browser.Point{X: stepenv.Get[float64](at, "x"), Y: stepenv.Get[float64](at, "y")}
}
