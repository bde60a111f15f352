package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/snapshot"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func compareVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:        "compare",
			Summary:     "Fail unless the page, or one element, comes to look like a committed picture. `--update-snapshots` writes the picture. It is never healed.",
			Example:     "compare: {name: cart, selector: main, mask: [.date]}",
			Short:       "name",
			Replaceable: true,
			Fields: []spec.Field{
				{
					Name: "name", Required: true, Example: "cart",
					Doc: "The picture's name, never the target's. For `shop.yaml`, `cart` is `shop.yaml-snapshots/cart.png`.",
				},
				optionalTarget("The element to compare. Without one, it is all that is in view."),
				{Name: "full_page", Type: spec.TypeBoolean, Doc: "Compare the whole page, where there is no target.", Example: "true"},
				{Name: "mask", Type: spec.TypeTargetList, Doc: "Targets that are painted over, because they change.", Example: "[.date]"},
				{Name: "max_pixels", Type: spec.TypeInteger, Min: new(0), Default: 0, Doc: "How many pixels may differ. One changed digit can be as few as 10.", Example: "4"},
			},
		},
		Run: builtin(func(ctx context.Context, s *stepenv.Step) (any, error) { return nil, snapshot.Compare(ctx, s) }),
	}
}
