package fingerprint

import (
	"fmt"
	"slices"
)

// original is a fingerprint prepared for comparing. Each veto is a method that returns its reason, or "" if it has none.
type original struct {
	Fingerprint
	own        traits
	lookAlikes []traits
	run        Run
	clean      cleaner
	// letters are those of its name, which every control of the page is compared with.
	letters string
	// templated says that the run's values pick the row, so the row that was fingerprinted means nothing.
	templated bool
	// page is empty when a single element is checked.
	page pageFacts
}

func (f Fingerprint) original(run Run) original {
	o := original{Fingerprint: f, own: f.traits(), run: run, clean: run.cleaner(), letters: letters(f.Name), templated: len(run.values()) > 0}
	for _, stored := range f.LookAlikes {
		other := stored.traits(o.own)
		if o.templated {
			if other.isTwinOf(o.own) && !other.column.differs(o.own.column) || len(o.own.name) == 0 || o.isPeer(other) {
				continue
			}
			other = other.withoutRow()
		}
		o.lookAlikes = append(o.lookAlikes, other)
	}
	if o.templated {
		o.own = o.own.withoutRow()
	}
	return o
}

// isPeer reports whether a look-alike is this control for another value, as "Edit Bob" is to "Edit …".
func (o original) isPeer(other traits) bool {
	return (slices.Contains(o.Values, inName) || slices.Contains(o.Values, asName)) && o.own.name.foundIn(other.name) == 1
}

func (t traits) withoutRow() traits {
	t.near, t.scope, t.caption, t.refs = nil, nil, nil, nil
	return t
}

func (t traits) isTwinOf(other traits) bool {
	if len(t.name) > 0 || len(other.name) > 0 {
		return t.name.meaning().equals(other.name.meaning())
	}
	return slices.Equal(t.icon, other.icon)
}

func (o original) candidate(control Control) candidate {
	if o.Outdated() {
		control = o.asVersion1(control)
	}
	control = o.clean.control(control)
	c := candidate{control: o.withoutExtras(control)}
	c.traits = traitsOf(c.control)
	if c.wholeName = c.traits.name; c.control.Name != control.Name {
		c.wholeName = setOf(coreName(control.Name))
	}
	c.score = score(o.own, c.traits)
	return c
}

// mayBecome reports whether a control is used in the same way as the original. Tabs, toggles and elements with no role
// are often rebuilt as radio buttons, checkboxes or drop-downs, and the other way round. A Save button is not.
func (o original) mayBecome(c Control) bool {
	was, now := o.own.family, c.Family()
	if was == now {
		return true
	}
	if o.Outdated() || o.Namesake && o.Tag != "label" { // A label's namesake is its own field.
		return false
	}
	pressed, other, otherTag := o.Role, now, c.Tag
	if now == Press {
		pressed, other, otherTag = c.Role, was, o.Tag
	} else if was != Press {
		return false
	}
	if other != Checkbox && other != Radio && (other != Select || otherTag == "select") {
		return false
	}
	isButton := pressed == "button" || pressed == "link"
	return !isButton || o.Name != "" && (other != Checkbox || o.own.name.shared(actions) == 0) || o.own.keys.shared(keysOf(c)) > 0
}

func (o original) otherState(c candidate) string {
	if c.control.Disabled && !o.Disabled {
		return "it is disabled"
	}
	return ""
}

// isNamedByNumber reports whether the original's name is only a number, as that of a page or a day is.
func (o original) isNamedByNumber() bool { return o.own.name.within(numbersOf(o.Name)) }

// hiddenNumber vetoes the "next" arrow of a pager, which is often labelled with the page that it leads to.
func (o original) hiddenNumber(c candidate) string {
	if !c.control.ShowsText && o.own.family == Press && o.isNamedByNumber() {
		return fmt.Sprintf("it does not show the number of %s", o)
	}
	return ""
}

// otherMeaning vetoes opposites, by name or else by icon or id. Two fields of one name may have opposite ids, as start and end.
func (o original) otherMeaning(c candidate) string {
	if o.own.family == Text && o.ID != "" && opposed(o.ID, plainWords(c.control.IDs)) {
		return "its id means the opposite of that of " + o.String()
	}
	return contradiction(firstText(o.Name, o.Icon, o.ID), c.control.words(), o.String())
}

func contradiction(wanted, found, original string) string {
	switch {
	case opposed(wanted, found):
		return "it means the opposite of " + original
	case widened(wanted, found):
		return "it does not act on the same things as " + original
	}
	return ""
}

// words are the control's name, or else its icon or id.
func (c Control) words() string { return firstText(c.Name, plainWords(c.Icon), plainWords(c.IDs)) }

func firstText(texts ...string) string {
	for _, text := range texts {
		if len(split(text)) > 0 {
			return text
		}
	}
	return ""
}
