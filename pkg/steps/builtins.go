// Package steps holds the verbs of the flow language, one file for each verb or close family.
package steps

import "github.com/rpa/rpa/pkg/spec"

// Builtins lists the verbs that every flow has, in the order of the reference.
func Builtins() []Verb {
	return []Verb{
		gotoVerb(), backVerb(), forwardVerb(), reloadVerb(),
		clickVerb(), hoverVerb(), checkVerb(), uncheckVerb(), focusVerb(),
		fillVerb(), typeVerb(), selectVerb(), pressVerb(), dragVerb(), scrollVerb(),
		uploadVerb(), downloadVerb(), dialogVerb(), tabVerb(), waitVerb(),
		extractVerb(), setVerb(), assertVerb(), compareVerb(), a11yVerb(), verifyVerb(), goalVerb(),
		scriptVerb(), requestVerb(), routeVerb(), mailVerb(), readVerb(), writeVerb(), screenshotVerb(), pdfVerb(), saveStateVerb(),
		pauseVerb(), logVerb(), failVerb(), skipVerb(),
	}
}

// Defs gives the verbs' definitions, as [spec.Load] takes them.
func Defs(verbs []Verb) []spec.VerbDef {
	defs := make([]spec.VerbDef, len(verbs))
	for i, verb := range verbs {
		defs[i] = verb.Def
	}
	return defs
}

// bareText is the one field of a verb whose whole value is a text.
func bareText(name, doc string) []spec.Field {
	return []spec.Field{{Name: name, Place: spec.Bare, Required: true, Doc: doc}}
}

// optionalTarget is the target of a verb that has other forms too.
func optionalTarget(doc string) spec.Field {
	field := spec.TargetField(doc)
	field.Required = false
	return field
}
