package fingerprint

import (
	"math"
	"slices"
)

// traits are what is compared: the same for a fingerprint, a look-alike and a control on the page.
type traits struct {
	family         Family
	tag, inputType string
	at             [2]int

	name, caption                   set
	aliases                         []set
	icon, shape, ids, refs, classes set
	near, heading, area, scope      set
}

const (
	maxNearWords  = 20
	maxScopeWords = 30
	maxFewWords   = 12
)

func traitsOf(c Control) traits {
	t := traits{
		family: c.Family(), tag: c.Tag, inputType: c.Type, at: [2]int{c.X, c.Y},
		name: setOf(bareName(c.Name)), caption: firstWords(maxFewWords, bareName(c.Caption)),
		icon: setOf(plainWords(c.Icon)), ids: setOf(plainWords(c.IDs)), classes: setOf(plainWords(c.Classes)),
		refs: union(firstWords(maxFewWords, c.Refs), numbersOf(c.IDs)),
		near: firstWords(maxNearWords, c.Near...), scope: firstWords(maxScopeWords, c.Scope...),
		heading: firstWords(maxFewWords, c.Column, c.Heading), area: firstWords(maxFewWords, c.Area),
	}
	if c.Shape != "" {
		t.shape = set{hash(c.Shape)}
	}
	for _, alias := range c.Aliases {
		if words := setOf(bareName(alias)); len(words) > 0 && !words.equals(t.name) {
			t.aliases = append(t.aliases, words)
		}
	}
	return t
}

// names are the meanings of all that the control is called, the most telling first.
func (t traits) names() []set {
	var names []set
	for _, name := range slices.Concat([]set{t.name}, t.aliases, []set{t.caption}) {
		if len(name) > 0 {
			names = append(names, name.meaning())
		}
	}
	return names
}

// said is every word that the control has of its own.
func (t traits) said() set {
	return union(union(t.names()...), t.icon.meaning(), t.ids.meaning(), t.refs.meaning())
}

// text is every word that a person sees around the control.
func (t traits) text() set { return union(t.scope, t.near, t.heading, t.caption, union(t.aliases...)) }

// markup is every word that only the page's source shows.
func (t traits) markup() set { return union(t.area, t.ids, t.refs, t.classes, t.icon, t.shape) }

const farAway = 600 // pixels

// score is a weighted mean over the traits that the original has, from 0 to 1.
func score(was, now traits) float64 {
	var sum, total float64
	add := func(weight float64, had set, likeness float64) {
		if len(had) > 0 {
			sum, total = sum+weight*likeness, total+weight
		}
	}
	said := now.said()
	iconWeight := 3.0
	if names := was.names(); len(names) > 0 {
		add(3, names[0], nameLikeness(was, now))
		iconWeight = 0.5
	}
	add(iconWeight, was.icon, max(was.icon.meaning().overlap(now.icon.meaning()), 0.8*was.icon.meaning().foundIn(said)))
	attributes := union(was.ids, was.refs).meaning()
	add(1, attributes, attributes.foundIn(said))
	add(1.5, was.near, was.near.overlap(now.near))
	add(1, was.heading, was.heading.overlap(now.heading))
	add(0.5, was.area, was.area.overlap(now.area))
	add(0.5, was.classes, was.classes.overlap(now.classes))

	add(1, was.scope, was.scope.foundIn(now.text()))

	sum += 0.5*closeness(was, now) + 0.5*oneIf(was.tag == now.tag) + 0.5*oneIf(was.inputType == now.inputType)
	return sum / (total + 1.5)
}

func closeness(was, now traits) float64 {
	return max(0, 1-math.Hypot(float64(was.at[0]-now.at[0]), float64(was.at[1]-now.at[1]))/farAway)
}

func nameLikeness(was, now traits) float64 {
	best := 0.0
	for i, a := range was.names() {
		for j, b := range now.names() {
			if i == 0 || j == 0 {
				best = max(best, a.overlap(b))
			}
		}
	}
	return best
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
