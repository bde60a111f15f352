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

// wasThereBefore vetoes a control that may be one of the original's look-alikes, living on.
func (o original) wasThereBefore(c candidate) string {
	for _, other := range o.lookAlikes {
		switch own, others := calledAlike(o.own, c.traits), calledAlike(other, c.traits); {
		case own == 1 && others < 1:
		case own == others && own > 0 || other.isTwinOf(o.own):
			if !o.toldApart(c, other) {
				return fmt.Sprintf("the page had several of %s, and this may be another of them", o)
			}
		case c.score-score(other, c.traits) < clearly:
			return fmt.Sprintf("it may be another control, which stood on the page with %s", o)
		}
	}
	return ""
}

func calledAlike(was, now traits) float64 {
	if len(was.names()) == 0 {
		return was.icon.meaning().overlap(now.icon.meaning())
	}
	return nameLikeness(was, now)
}

// toldApart reports whether a control has what told the original from a twin, rather than what told the twin from it.
func (o original) toldApart(c candidate, twin traits) bool {
	if o.Cells != "" && len(parseSet(o.Cells).minus(digits)) == 0 {
		return false // The rows were only numbered, and the next one takes the number of one that goes.
	}
	marks, twinMarks := o.own.text().minus(twin.text()), twin.text().minus(o.own.text())
	pro, con := marks.foundIn(c.text), twinMarks.foundIn(c.text)
	if o.Cells != "" && pro == 1 && con == 0 && len(twinMarks) > 0 {
		return true // Its row says so, even where it has taken the twin's place and id.
	}
	lead := c.score - score(twin, c.traits)
	if lead <= 0 {
		return false
	}
	if o.own.scope.equals(c.traits.scope) && !o.own.scope.equals(twin.scope) {
		return true
	}
	if pro >= 0.5 && pro-con >= 0.3 && lead >= clearly/2 {
		return true
	}
	// In a list, markup decides only where the text was the same: ids there often just count the rows.
	inList := o.Cells != "" || o.Listed && len(marks) > 0 && !o.own.near.equals(twin.near)
	return con <= pro && (!inList || pro == 1) && o.markupTells(c, twin)
}

func (o original) markupTells(c candidate, twin traits) bool {
	own, others, found := o.own.markup(), twin.markup(), c.traits.markup()
	pro, con := own.minus(others).foundIn(found), others.minus(own).foundIn(found)
	return pro >= 0.5 && pro-con >= 0.5
}
