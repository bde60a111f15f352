package fingerprint

// sameClass reports whether an icon has kept a class that says what it does, as "btn-next" does.
func (o original) sameClass(c candidate) bool {
	if c.control.ShowsText {
		return false
	}
	change := o.classChangeTo(c)
	switch {
	case change.nameSaysMore(o):
		return false
	case change.was.conflicts(change.now):
		// Other classes came and went. They may name what it acts on, as in export-pdf and export-csv, unless it can act on one thing only.
		return change.keepsWindowTool() && o.support(c) >= strongSupport
	}
	return change.keepsJob(o.own.column.equals(c.traits.column))
}

// classChange holds the words of two icons' classes and pictures, and of the new one's name.
type classChange struct {
	was, now, kept, added  set
	wasIcon, nowIcon, name set
}

func (o original) classChangeTo(c candidate) classChange {
	was, now := o.own.classes.minus(stateWords).meaning(), c.traits.classes.minus(stateWords).meaning()
	return classChange{
		was: was, now: now, kept: was.minus(was.minus(now)),
		added:   union(now, c.traits.icon.meaning()).minus(union(was, o.own.icon.meaning(), o.own.icon.iconMeaning())),
		wasIcon: o.own.icon.iconMeaning().minus(iconStyles).minus(fillers),
		nowIcon: c.traits.icon.iconMeaning().minus(iconStyles).minus(fillers),
		name:    c.traits.name.meaning(),
	}
}

// nameSaysMore is true where the name gives the class's word an object or another verb: "Close account", "Clear filter".
func (c classChange) nameSaysMore(o original) bool {
	known := union(c.was, o.own.ownWords(), o.own.near.meaning(), padding, leadingVerbs, screenAreas)
	return c.name.minus(directions).shared(c.kept) > 0 && len(c.name.minus(known)) > 0
}

// keepsJob is true where a kept class names an action, and neither the picture nor a new class names another.
func (c classChange) keepsJob(sameColumn bool) bool {
	saysJob := c.kept.shared(classVerbs()) > 0 || sameColumn && c.kept.shared(tableTools) > 0
	isOtherPicture := c.wasIcon.differs(c.nowIcon) && union(c.wasIcon, c.kept.minus(tableTools)).shared(c.nowIcon) == 0
	return saysJob && !isOtherPicture && c.added.shared(union(actions, destructive, qualifiers)) == 0
}

func (c classChange) keepsWindowTool() bool {
	changed := union(c.was.minus(c.now), c.added, c.name.minus(c.was))
	showsTool := func(icon set) bool { return len(icon) == 0 || icon.shared(union(windowTools, screenAreas)) > 0 }
	return c.kept.shared(windowTools) > 0 && changed.shared(union(classVerbs(), widening)) == 0 && showsTool(c.wasIcon) && showsTool(c.nowIcon)
}

// classVerbs leaves out words such as "right", with which a class mostly sets a position.
func classVerbs() set { return union(actions.minus(positions), destructive) }
