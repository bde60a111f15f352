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
	c.score = score(o.own, c.traits)
	return c
}

func (o original) bestLookAlike(c candidate) float64 {
	best := 0.0
	for _, other := range o.lookAlikes {
		best = max(best, score(other, c.traits))
	}
	return best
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
	was := firstText(o.Name, o.Icon, o.ID)
	now := firstText(c.control.Name, plainWords(c.control.Icon), plainWords(c.control.IDs))
	if opposed(was, now) {
		return fmt.Sprintf("it means the opposite of %s", o)
	}
	return ""
}

func firstText(texts ...string) string {
	for _, text := range texts {
		if len(split(text)) > 0 {
			return text
		}
	}
	return ""
}

// otherWords vetoes any change of name that the page does not vouch for.
func (o original) otherWords(c candidate) string {
	if o.sameWords(c.traits) {
		return ""
	}
	return fmt.Sprintf("it says something else than %s", o)
}

func (o original) sameWords(now traits) bool {
	was := o.own
	if nameLikeness(was, now) == 1 {
		return true
	}
	if len(was.names()) > 0 && len(now.names()) > 0 {
		a, b := was.names()[0], now.names()[0]
		changed := union(a.minus(b), b.minus(a))
		return (a.foundIn(b) == 1 || b.foundIn(a) == 1) && changed.shared(qualifiers) == 0 && was.ids.equals(now.ids)
	}
	if len(was.names()) > 0 {
		return was.names()[0].foundIn(now.said()) == 1 || was.icon.meaning().equals(now.icon.meaning())
	}
	if len(was.icon) > 0 {
		return was.icon.meaning().foundIn(now.said()) == 1
	}
	return len(was.said()) == 0 && len(now.names()) == 0 || was.said().shared(now.said()) > 0
}

// otherRow vetoes a control that lacks the words that told the original from its twins.
func (o original) otherRow(c candidate, _ []candidate) string {
	if o.templated {
		return ""
	}
	around := c.traits.around()
	for _, other := range o.lookAlikes {
		if !other.isTwinOf(o.own) {
			continue
		}
		if marks := o.own.around().minus(other.around()); len(marks) > 0 && marks.foundIn(around) < 0.5 {
			return fmt.Sprintf("it stands in another row or section than %s did", o)
		}
	}
	return ""
}
