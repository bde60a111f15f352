package fingerprint

import "fmt"

// wasThereBefore vetoes a control that may be one of the original's look-alikes, living on.
func (o original) wasThereBefore(c candidate) string {
	for _, other := range o.lookAlikes {
		switch own, others := calledAlike(o.own, c.traits), calledAlike(other, c.traits); {
		case own == 1 && others < 1: // The name alone tells them apart.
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
	if o.own.near.equals(twin.near) && !o.own.near.equals(c.traits.near) {
		return false // They shared one text, and a part of it has gone.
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
