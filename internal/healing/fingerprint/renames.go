package fingerprint

import (
	"fmt"
	"slices"
	"strings"
)

// otherWords vetoes any change of name that the page does not vouch for. Real renames are left to the model.
func (o original) otherWords(c candidate) string {
	var alike bool
	switch was, now := o.own.names(), c.traits.names(); {
	case o.isNamedByValue():
		alike = len(c.traits.name) == 0 && strings.Contains(c.control.Name, blank)
	case len(was) > 0 && len(now) > 0:
		alike = o.sameName(c, was[0], now[0])
	case len(was) > 0:
		alike = was[0].foundIn(c.traits.said()) == 1 || o.sameIcon(c) || o.sameField(c)
	default:
		alike = o.sameWithoutName(c)
	}
	if alike {
		return ""
	}
	return fmt.Sprintf("it says something else than %s", o)
}

// isNamedByValue reports whether the run's value was all of the original's name.
func (o original) isNamedByValue() bool {
	return len(o.own.name) == 0 && strings.Contains(o.Name, blank)
}

func (o original) sameName(c candidate, was, now set) bool {
	lost, gained := was.minus(now), now.minus(was)
	switch {
	case len(lost)+len(gained) == 0:
		return true
	case o.sameOption(c):
		return true
	case was.shared(now) > 0 && o.qualifies(c, union(lost, gained)):
		return false
	case nameLikeness(o.own, c.traits) == 1 || o.sameField(c):
		return true
	}
	if was.shared(now) == 0 || len(gained.minus(o.mayGain())) > 0 {
		return false
	}
	return len(lost.minus(padding).minus(c.traits.said())) == 0 || o.isShortened(c, lost)
}

// mayGain are the words that add nothing new to the original's name: padding, and those that it had elsewhere.
func (o original) mayGain() set {
	words := o.own.said()
	if !words.has(deletion) {
		words = union(words, padding)
	}
	if o.own.family != Press {
		words = union(words, o.own.heading.meaning())
	}
	return words
}

// isShortened reports whether a control in the same setting only says less, as "Sort" does for "Sort contents".
// In a list it would be other data: Ann is not Ann Lee.
func (o original) isShortened(c candidate, lost set) bool {
	return !o.Listed && c.traits.name.foundIn(o.own.name) == 1 && len(lost) <= len(c.traits.name) &&
		lost.shared(actions) == 0 && support(o.own, c.traits, nil) >= supportForShorterName
}

const supportForShorterName = 0.8

// qualifies reports whether words that a name gained or lost change what the control does.
func (o original) qualifies(c candidate, changed set) bool {
	return changed.shared(union(qualifiers, numbersOf(o.Name), numbersOf(c.control.Name))) > 0
}

// sameField reports whether a field has kept an id that says what it is for, as name="email" does.
func (o original) sameField(c candidate) bool {
	id := o.own.ids.meaning()
	return o.own.family != Press && id.equals(c.traits.ids.meaning()) && id.foundIn(union(o.own.names()...)) == 1
}

// sameOption reports whether a radio button or checkbox still sends the same value under the same name.
func (o original) sameOption(c candidate) bool {
	return (o.own.family == Radio || o.own.family == Checkbox) && len(plainWords(c.control.Refs)) > len("yes") &&
		o.own.ids.equals(c.traits.ids) && o.own.refs.equals(c.traits.refs) && o.own.near.equals(c.traits.near)
}

// sameIcon leaves out the words that an icon set puts on all its icons.
func (o original) sameIcon(c candidate) bool {
	icon := o.own.icon.meaning()
	core := slices.DeleteFunc(slices.Clone(icon), func(word string) bool {
		sharers := 0
		for _, other := range o.lookAlikes {
			if other.icon.meaning().has(word) && !other.icon.meaning().equals(icon) {
				sharers++
			}
		}
		return sharers > 1
	})
	if len(core) == 0 {
		core = icon
	}
	gained := union(c.traits.icon, c.traits.name).meaning().minus(icon)
	return core.foundIn(c.traits.said()) == 1 && gained.shared(union(qualifiers, actions)) == 0
}

func (o original) sameWithoutName(c candidate) bool {
	was, now := o.own, c.traits
	switch {
	case o.Name != "" && c.control.Name != "":
		return o.Name == c.control.Name // Punctuation, such as "?" or "...".
	case was.shape.equals(now.shape):
		return true
	case len(was.icon.minus(fillers)) > 0:
		return o.sameIcon(c)
	case len(now.names()) > 0:
		return now.names()[0].foundIn(union(was.markup().meaning(), was.near, was.heading)) == 1 && was.family != Press ||
			now.names()[0].foundIn(union(was.said(), was.classes.meaning())) == 1
	case len(was.shape) > 0 && len(now.shape) > 0:
		return was.ids.equals(now.ids)
	}
	return was.family != Press && (len(was.ids) == 0 || len(now.ids) == 0 || was.ids.overlap(now.ids) > 0.5) ||
		was.ids.equals(now.ids) || union(was.classes, was.refs).equals(union(now.classes, now.refs))
}
