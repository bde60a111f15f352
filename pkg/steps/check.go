package steps

import (
	"github.com/rpa/rpa/pkg/spec"
)

func checkVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "check",
			Summary: "Tick a checkbox or choose a radio button. One that is already ticked stays so.",
			Example: "check: {label: Remember me}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The checkbox or radio button."),
			},
		},
		Run: plainAction("check"),
	}
}

func uncheckVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "uncheck",
			Summary: "Clear a checkbox. One that is already clear stays so.",
			Example: "uncheck: {label: Send me offers}",
			Acts:    true,
			Fields: []spec.Field{
				spec.TargetField("The checkbox."),
			},
		},
		Run: plainAction("uncheck"),
	}
}
