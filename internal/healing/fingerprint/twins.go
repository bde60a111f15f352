package fingerprint

import (
	"fmt"
	"slices"
)

// wasThereBefore vetoes a control that may be one of the look-alikes that stood on the old page with the original.
func (o original) wasThereBefore(c candidate) string {
	another := fmt.Sprintf("it may be another control, which stood on the page with %s", o)
	if o.isNameOfLookAlike(c.traits.name) {
		return another
	}
	own := calledAlike(o.own, c.traits)
	for _, other := range o.lookAlikes {
		switch others := calledAlike(other, c.traits); {
		case own == 1 && others < 1: // The name alone tells them apart.
		case own == others && own > 0 || other.isTwinOf(o.own):
			if !o.toldApart(c, other) {
				return fmt.Sprintf("the page had several of %s, and this may be another of them", o)
			}
		case c.score-score(other, c.traits) < minLead && !o.labelsOrLooksTell(c, other):
			return another
		}
	}
	return ""
}

// isNameOfLookAlike reports whether a name was that of a look-alike, and not the original's.
func (o original) isNameOfLookAlike(name set) bool {
	name = name.meaning()
	return !slices.ContainsFunc(o.own.names(), name.equals) &&
		slices.ContainsFunc(o.lookAlikes, func(other traits) bool { return other.name.meaning().equals(name) })
}

func calledAlike(was, now traits) float64 {
	if len(was.names()) == 0 {
		icon := was.icon.iconMeaning()
		namedAfterID := now.name.meaning().minus(leadingVerbs).within(was.ids.meaning())
		return max(icon.overlap(now.icon.iconMeaning()), oneIf(icon.equals(now.command) || namedAfterID))
	}
	return nameLikeness(was, now)
}

// A vote says which of two controls on the old page a control on the new page agrees with.
type vote int

const (
	undecided vote = iota
	forOriginal
	forOther // It outranks forOriginal when votes are combined with max.
)

// compare votes on one trait, in which the original and the other control must differ for it to count.
func compare(own, other, found set) vote {
	marks, otherMarks := own.minus(other), other.minus(own)
	switch {
	case len(marks)+len(otherMarks) == 0:
		return undecided
	case found.equals(own) || marks.within(found) && otherMarks.shared(found) == 0:
		return forOriginal
	case found.equals(other) || otherMarks.within(found) && marks.shared(found) == 0:
		return forOther
	}
	return undecided
}

// labelsVote compares what identifies a control on its own: the dialog, the column, the caption and the id.
func (o original) labelsVote(c candidate, other traits) vote {
	own, now := o.own, c.traits
	dialog := undecided
	if own.inDialog != other.inDialog {
		if dialog = forOther; own.inDialog == now.inDialog {
			dialog = forOriginal
		}
	}
	// A caption may have become a label. If that is neither's caption, this is a third field with the same placeholder.
	label := now.caption
	if len(label) == 0 && !now.name.equals(own.name) {
		label = now.name
	}
	caption := compare(own.caption, other.caption, label)
	if len(own.column) > 0 {
		caption = undecided // In a grid, the text before a field is only another cell.
	} else if own.caption.differs(other.caption) && len(now.caption) == 0 && len(label) > 0 && label.overlap(own.caption) <= 0.5 && label.overlap(own.name) <= 0.5 {
		caption = forOther
	}
	return max(dialog, caption, compare(own.column, other.column, now.column), compare(own.keys, other.keys, now.keys))
}

// labelsOrLooksTell adds the icon, and a class that says what the control does, as "spinner-decrease" does.
func (o original) labelsOrLooksTell(c candidate, other traits) bool {
	if v := o.labelsVote(c, other); v != undecided {
		return v == forOriginal
	}
	icon := o.own.icon.iconMeaning()
	if !c.control.ShowsText && icon.equals(c.traits.icon.iconMeaning()) && !icon.within(other.icon.iconMeaning()) {
		return true
	}
	return o.sameClass(c) && o.classesVote(c, other) == forOriginal
}

// toldApart reports whether a control has what told the original from a twin, rather than what told the twin from it.
func (o original) toldApart(c candidate, twin traits) bool {
	// A pager or calendar has several numbers in a row, and a numbered row has one.
	isPaging := len(parseSet(o.Cells)) > 1 && (o.isNamedByNumber() || o.own.name.meaning().within(directions))
	if o.Cells != "" && len(parseSet(o.Cells).minus(digits)) == 0 && !isPaging {
		return false // The rows were only numbered, and the next one takes the number of one that goes.
	}
	if v := o.labelsVote(c, twin); v != undecided {
		return v == forOriginal
	}
	if o.onlyTimesChanged(c) && !o.own.near.equals(twin.near) {
		return true
	}
	text := c.text()
	marks, twinMarks := o.own.text().minus(twin.text()), twin.text().minus(o.own.text())
	pro, con := marks.foundIn(text), twinMarks.foundIn(text)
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
	if o.Cells == "" && con <= pro && o.own.heading.equals(c.traits.heading) && o.own.heading.differs(twin.heading) {
		return true
	}
	if pro >= 0.5 && pro-con >= 0.3 && lead >= minLead/2 {
		return true
	}
	if o.own.near.equals(twin.near) && !o.own.near.equals(c.traits.near) && twin.sameMarkup(o.own) {
		return false // They shared one text, and a part of it has gone.
	}
	// In a list, markup decides only where the text was the same: ids there often just count the rows.
	inList := o.Cells != "" || o.Listed && len(marks) > 0 && !o.own.near.equals(twin.near)
	if inList {
		return con <= pro && (pro == 1 || o.own.near.equals(twin.near)) && o.markupTells(c, twin)
	}
	return (con <= pro || con-pro < 0.3 && !twin.sameMarkup(o.own)) && o.markupTells(c, twin)
}

// sameMarkup ignores refs, which hold the numbers of ids.
func (t traits) sameMarkup(other traits) bool {
	return slices.Equal(union(t.ids, t.classes.minus(stateWords), t.icon, t.shape), union(other.ids, other.classes.minus(stateWords), other.icon, other.shape))
}

func (o original) markupTells(c candidate, twin traits) bool {
	own, others, found := o.own.markup().minus(stateWords), twin.markup().minus(stateWords), c.traits.markup()
	pro, con := own.minus(others).foundIn(found), others.minus(own).foundIn(found)
	return pro >= 0.5 && pro-con >= 0.5 || forOriginal == max(
		o.classesVote(c, twin), compare(o.own.ids, twin.ids, c.traits.ids), compare(o.own.shape, twin.shape, c.traits.shape))
}

func (o original) classesVote(c candidate, other traits) vote {
	return compare(o.own.classes.minus(stateWords), other.classes.minus(stateWords), c.traits.classes.minus(stateWords))
}
