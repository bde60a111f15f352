package fingerprint

import (
	"fmt"
	"slices"
)

// original is a fingerprint made ready for comparing. Each veto returns its reason, or "" where it has none.
type original struct {
	Fingerprint
	own        traits
	lookAlikes []traits
	// templated says that the run's values pick the row, so the row that was fingerprinted means nothing.
	templated bool
}

func (f Fingerprint) original(run Run) original {
	o := original{Fingerprint: f, own: f.traits(), templated: len(run.values()) > 0}
	for _, stored := range f.LookAlikes {
		other := stored.traits(o.own)
		if o.templated {
			if other.isTwinOf(o.own) || len(o.own.name) == 0 || o.isPeer(other) {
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

func (o original) candidate(control Control, run Run) candidate {
	c := candidate{control: run.clean(control)}
	c.traits = traitsOf(c.control)
	c.text = union(c.traits.text(), setOf(c.control.Near...), setOf(c.control.Scope...))
	c.score = score(o.own, c.traits)
	return c
}

func (o original) otherFamily(c candidate) string {
	if c.traits.family != o.own.family {
		return fmt.Sprintf("another kind of control than %s", o)
	}
	return ""
}

func (o original) otherState(c candidate) string {
	if c.control.Disabled && !o.Disabled {
		return "it is disabled"
	}
	return ""
}

// otherMeaning vetoes opposites, by name or else by icon or id.
func (o original) otherMeaning(c candidate) string {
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

// words are what best says what the control does.
func (c Control) words() string { return firstText(c.Name, plainWords(c.Icon), plainWords(c.IDs)) }

func firstText(texts ...string) string {
	for _, text := range texts {
		if len(split(text)) > 0 {
			return text
		}
	}
	return ""
}
