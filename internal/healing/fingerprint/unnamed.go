package fingerprint

import (
	"slices"

	"github.com/rpa/rpa/internal/base/lazy"
)

// These checks stand in for the comparison of names where one of the two controls has none.

// sameIcon leaves out the words that an icon set puts on all its icons.
func (o original) sameIcon(c candidate) bool {
	icon := o.own.icon.iconMeaning()
	core := slices.DeleteFunc(slices.Clone(icon), func(word string) bool {
		sharers := 0
		for _, other := range o.lookAlikes {
			if other.icon.iconMeaning().has(word) && !other.icon.iconMeaning().equals(icon) {
				sharers++
			}
		}
		return sharers > 1
	})
	if len(core) == 0 {
		core = icon
	}
	if core.minus(downwards).within(expanders) && (len(c.traits.name) > 0 || o.own.near.overlap(c.traits.near) < 0.5) {
		return false // Every drop-down has this arrow.
	}
	now := c.traits.icon.iconMeaning()
	if len(core.minus(fillers).minus(iconStyles)) == 0 || union(now, c.traits.name.meaning()).minus(icon).shared(union(qualifiers, actions)) > 0 {
		return false
	}
	known := union(o.own.ownWords(), o.own.classes.meaning(), padding, leadingVerbs, screenAreas, genericWords).respelled(iconSynonyms)
	if core.within(now) {
		return !o.page.drawsOtherIcons(c.control) && len(o.page.ownIconWords(c).minus(union(known, fillers))) == 0
	}
	// Elsewhere the icon's word must stand alone: three bars are a Menu, and not the "Account menu".
	places := append(c.traits.names(), c.traits.ids.meaning())
	if !c.control.ShowsText {
		places = append(places, c.traits.command)
	}
	return slices.ContainsFunc(places, func(words set) bool {
		words = words.respelled(iconSynonyms)
		return core.within(words) && words.within(known)
	})
}

func (o original) sameWithoutName(c candidate) bool {
	was, now := o.own, c.traits
	switch {
	case o.Name != "" && c.control.Name != "":
		return o.Name == c.control.Name // Punctuation, such as "?" or "...".
	case was.classes.equals(now.classes) && was.refs.differs(now.refs) && len(was.ids)+len(now.ids) == 0:
		return false // Buttons of one class that send different values.
	case was.shape.equals(now.shape) || o.sameKey(c) || o.sameClass(c):
		return true
	case was.family != Press || now.family != Press:
		return o.sameUnnamedField(c)
	case len(was.icon.minus(fillers)) > 0:
		return o.sameIcon(c) || o.isNamedAfterMarkup(c)
	case len(now.names()) > 0:
		return o.isNamedAfterMarkup(c)
	case len(was.shape) > 0 && len(now.shape) > 0:
		return was.ids.equals(now.ids)
	}
	return was.ids.equals(now.ids) || union(was.classes, was.refs).equals(union(now.classes, now.refs))
}

// isRetitledIcon accepts a whole new tooltip, as in another language, on a control that stands where it stood and shows only an icon.
// Its class or icon must say all that there is to say: "pager-next" or a bold B does, and an arrow or a camera has many uses.
func (o original) isRetitledIcon(c candidate) bool {
	was, now := o.own, c.traits
	if was.family != Press || c.control.ShowsText || o.Cells != "" || now.name.meaning().shared(union(actions, destructive, qualifiers)) > 0 || o.support(c) < strongSupport {
		return false
	}
	if name := was.name.meaning(); name.within(union(directions, windowTools)) {
		isTranslated := latinLetter().MatchString(o.Name) != latinLetter().MatchString(c.control.Name)
		return (name.within(now.classes.meaning()) || isTranslated && name.within(now.icon.iconMeaning())) && was.classes.overlap(now.classes) >= 0.5
	}
	icon := was.icon.iconMeaning()
	return icon.within(formatting) && icon.equals(now.icon.iconMeaning())
}

var latinLetter = lazy.Regexp(`[A-Za-z]`)

// isNamedAfterMarkup reports whether the name that an icon has gained only spells out what its markup said before.
func (o original) isNamedAfterMarkup(c candidate) bool {
	markup := union(o.own.ownWords(), o.own.classes.meaning())
	return slices.ContainsFunc(c.traits.names(), func(name set) bool {
		return name.minus(union(padding, leadingVerbs, screenAreas).minus(markup)).within(markup)
	})
}

// inSamePlace reports whether a field with no caption stands where the original did, among the very same words.
func (o original) inSamePlace(c candidate) bool {
	was, now := o.own, c.traits
	return was.family != Press && len(now.caption) == 0 && was.near.equals(now.near) && was.inputType == now.inputType &&
		closeness(was, now) > 0.9 && !was.ids.conflicts(now.ids)
}

// inSameCell reports whether a field that has lost its name stands under the same column header, at the same place.
func (o original) inSameCell(c candidate) bool {
	was, now := o.own, c.traits
	return was.family != Press && was.column.equals(now.column) && was.inputType == now.inputType && closeness(was, now) > 0.98
}

// isClockForCross tells the icon "time" from "times", which split does not.
func (o original) isClockForCross(c candidate) bool {
	return clockIcon().MatchString(c.control.Icon) && !setOf("time").within(union(o.own.name, o.own.icon)) && setOf("close").within(o.own.ownWords())
}

var clockIcon = lazy.Regexp(`\btime\b`)

// hasOwnCaption is false where the text before a field is only its section's heading.
func (t traits) hasOwnCaption() bool { return len(t.caption) > 0 && !t.caption.equals(t.heading) }

// isOtherField reports whether a field with no name has an id that has nothing to do with the original's, as "discount" has with "qty".
func (o original) isOtherField(c candidate) bool {
	was, now := o.own, c.traits
	isSaid := was.hasOwnCaption() && len(was.column) == 0
	return was.family != Press && len(now.name) == 0 && !isSaid && len(was.keys) > 0 && len(now.keys) > 0 &&
		now.ids.meaning().shared(was.ownWords()) == 0
}

// isOnlyEditor reports whether both pages have one rich-text editor, which had no name. The text before it is mostly its toolbar's.
func (o original) isOnlyEditor(c candidate) bool {
	isEditor := func(family Family, tag string) bool { return family == Text && tag != "input" && tag != "textarea" }
	hadLabel := len(o.own.name) > 0 || o.own.hasOwnCaption()
	if hadLabel || !isEditor(o.own.family, o.Tag) || !isEditor(c.traits.family, c.traits.tag) || !o.own.heading.equals(c.traits.heading) {
		return false
	}
	if len(c.traits.name) > 0 && c.traits.name.shared(editorWords) == 0 || c.control.Role != o.Role {
		return false
	}
	editors := 0
	for _, control := range o.page.controls {
		editors += int(oneIf(isEditor(control.Family(), control.Tag)))
	}
	return editors == 1 && !slices.ContainsFunc(o.lookAlikes, func(other traits) bool { return isEditor(other.family, other.tag) })
}

// sameUnnamedField accepts a field that had no name if its new name, or else its id, holds nothing new.
func (o original) sameUnnamedField(c candidate) bool {
	was, now := o.own, c.traits
	if was.family != now.family && !setOf(c.control.Role).within(union(was.classes, was.icon)) && !setOf(o.Role).within(now.classes) {
		return false
	}
	if names := now.names(); len(names) > 0 {
		const cellWidth = 60 // pixels
		sameColumn := was.column.equals(now.column) || len(was.column) == 0 && max(was.at[0]-now.at[0], now.at[0]-was.at[0]) < cellWidth
		inSameRow := o.Cells != "" && !o.Outdated() && sameColumn && !was.ids.conflicts(now.ids)
		return inSameRow || o.inSamePlace(c) || names[0].minus(fieldWords).within(union(was.markup(), was.near, was.heading).meaning())
	}
	return len(was.ids) == 0 || len(now.ids) == 0 || was.ids.overlap(now.ids) > 0.5
}
