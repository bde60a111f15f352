package steps

import "github.com/rpa/rpa/pkg/spec"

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
			},
		},
	}
}
