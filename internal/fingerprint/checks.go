package fingerprint

import (
	"cmp"
	"fmt"
)

// Each check returns why the element must not be acted on, or "" where it may. The reason does not name the element.

// CheckPointed vets the element that the model pointed at. A rename passes. The fingerprint may be nil; wanted
// are the step's own words for the element: the name in its locator, and its describe.
func CheckPointed(f *Fingerprint, wanted []string, seen Sighting, run Run) string {
	var places []string
	if f != nil {
		places = f.Values
	}
	if value, lacks := run.missing(seen.Control, places); lacks {
		return fmt.Sprintf("it does not bear %q", value)
	}
	for _, words := range wanted {
		if opposed(words, seen.Control.Name) {
			return fmt.Sprintf("it means the opposite of %q", words)
		}
		if otherNumbers(words, seen.Control.Name) {
			return fmt.Sprintf("it has another number than %q", words)
		}
	}
	if f == nil {
		return ""
	}
	o := f.original(run)
	c := o.candidate(seen.Control, run)
	if o.bestLookAlike(c)-c.score >= clearly {
		return fmt.Sprintf("it is another control, which stood on the page with %s", o)
	}
	return cmp.Or(o.otherMeaning(c), o.otherRow(c, nil))
}

// CheckRecorded vets what a recorded heal's locator matches now, against the healed element's own fingerprint.
func (f Fingerprint) CheckRecorded(seen Sighting, run Run) string {
	return f.CheckDrift(seen.Control, run)
}

// CheckDrift vets what a positional selector matches now. Rows of one list whose data changed pass.
func (f Fingerprint) CheckDrift(control Control, run Run) string {
	o := f.original(run)
	c := o.candidate(control, run)
	if f.Listed && control.Listed && f.Role == "link" {
		return o.otherFamily(c)
	}
	return cmp.Or(o.otherFamily(c), o.otherMeaning(c), o.otherWords(c))
}

// CheckOpposite vets a match by part of a name: wanted is the locator's text, and name the element's whole name.
func CheckOpposite(wanted, name string) string {
	if negates(phrase(name), phrase(wanted)) {
		return fmt.Sprintf("it means the opposite of %q", wanted)
	}
	return ""
}
