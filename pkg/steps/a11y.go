package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/a11y"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func a11yVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:        "a11y",
			Summary:     "Fail if axe-core finds that the page, or one element, breaks a rule of accessibility. Frames are checked too. It is never healed.",
			Example:     "a11y: {selector: main, ignore: [color-contrast]}",
			Replaceable: true,
			Fields: []spec.Field{
				optionalTarget("The element to check. Without one, it is the whole page."),
				{Name: "exclude", Type: spec.TypeTargetList, Doc: "Targets to leave out, with all that is in them.", Example: "[.advert]"},
				{Name: "ignore", Type: spec.TypeTextList, Doc: "The rules to leave out, by their ids in axe-core.", Example: "[color-contrast]"},
				{Name: "tags", Type: spec.TypeTextList, Doc: "Check only the rules that have one of these tags in axe-core.", Example: "[wcag2a, wcag2aa]"},
			},
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) { return nil, a11y.Check(ctx, s) }),
	}
}
