package fingerprint

import (
	"math"
	"slices"
	"strings"
)

// traits are what is compared: the same for a fingerprint, a look-alike and a control on the page.
type traits struct {
	family         Family
	tag, inputType string
	at             [2]int
	inDialog       bool

	name, mainText, caption               set
	aliases                               []set
	icon, shape, ids, keys, refs, classes set
	// command is what refs say besides the name, as data-command="bold" does. Only a control on the page has it.
	command set
	// heading includes the words of column.
	near, heading, column, dialog, area, scope set
}

const (
	maxNearWords  = 20
	maxScopeWords = 30
	maxFewWords   = 12
)

func traitsOf(c Control) traits {
	t := traits{
		family: c.Family(), tag: c.Tag, inputType: c.Type, at: [2]int{c.X, c.Y}, inDialog: c.InDialog,
		name: setOf(coreName(c.Name)), mainText: setOf(coreName(c.mainText())), caption: firstWords(maxFewWords, coreName(c.Caption)),
		icon: setOf(plainWords(c.Icon)), ids: setOf(plainWords(c.IDs)), classes: setOf(plainWords(c.Classes)),
		keys: keysOf(c), refs: union(firstWords(maxFewWords, c.Refs), numbersOf(c.IDs)),
		near: firstWords(maxNearWords, c.Near...), scope: firstWords(maxScopeWords, c.Scope...),
		heading: firstWords(maxFewWords, c.Column, c.Heading), column: firstWords(maxFewWords, c.Column),
		dialog: firstWords(maxFewWords, c.Dialog), area: firstWords(maxFewWords, c.Area),
	}
	t.command = firstWords(maxFewWords, coreName(c.Refs)).minus(t.name).minus(commandFillers).meaning()
	if c.Drawing != "" {
		t.shape = set{hash(c.Drawing)}
	}
	for _, alias := range c.Aliases {
		if words := setOf(coreName(alias)); len(words) > 0 && !words.equals(t.name) {
			t.aliases = append(t.aliases, words)
		}
	}
	return t
}

// keysOf hashes each whole id or name. One with a digit is left out: it is mostly generated, and passes to another
// element when the page changes.
func keysOf(c Control) set {
	var keys set
	for _, key := range c.Keys {
		if words := split(key); len(words) > 0 && !slices.ContainsFunc(words, isNumber) {
			keys = append(keys, hash(strings.Join(words, " ")))
		}
	}
	return union(keys)
}

// names are the meanings of all the control's names, the best first.
func (t traits) names() []set {
	var names []set
	for _, name := range slices.Concat([]set{t.name}, t.aliases, []set{t.caption}) {
		if len(name) > 0 {
			names = append(names, name.meaning())
		}
	}
	return names
}

// ownWords are the words of the control's names, icon and attributes.
func (t traits) ownWords() set {
	return union(union(t.names()...), t.icon.iconMeaning(), t.ids.meaning(), t.refs.meaning())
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
	words, icon := now.ownWords(), was.icon.iconMeaning()
	// A control with no name is known by its icon, or by its class if no icons can be compared.
	iconWeight, classWeight := 3.0, 0.5
	if names := was.names(); len(names) > 0 {
		spelledByIcon := len(now.names()) == 0 && names[0].respelled(iconSynonyms).equals(now.icon.iconMeaning())
		add(3, names[0], max(nameLikeness(was, now), 0.8*oneIf(spelledByIcon)))
		iconWeight = 0.5
	} else if was.family == Press && (len(icon) == 0 || len(now.icon.minus(fillers))+len(now.name) == 0 && icon.shared(words) == 0) {
		iconWeight, classWeight = 0.5, 2
	}
	namedAfterClass := 0.8 * oneIf(len(was.name) == 0 && now.name.meaning().within(was.classes.meaning()))
	add(iconWeight, icon, max(icon.overlap(now.icon.iconMeaning()), 0.8*icon.foundIn(words), namedAfterClass, oneIf(was.shape.equals(now.shape))))
	attributes := union(was.ids, was.refs).meaning()
	add(1, attributes, max(attributes.foundIn(words), oneIf(was.keys.shared(now.keys) > 0)))
	add(1.5, was.near, was.near.overlap(now.near))
	add(1, was.heading, was.heading.overlap(now.heading))
	add(0.5, was.area, was.area.overlap(now.area))
	add(classWeight, was.classes, max(was.classes.overlap(now.classes), namedAfterClass))
	add(1, was.scope, was.scope.foundIn(now.text()))

	sum += 0.5*closeness(was, now) + 0.5*oneIf(was.tag == now.tag) + 0.5*oneIf(was.inputType == now.inputType)
	return sum / (total + 1.5)
}

func closeness(was, now traits) float64 {
	return max(0, 1-math.Hypot(float64(was.at[0]-now.at[0]), float64(was.at[1]-now.at[1]))/farAway)
}

// nameLikeness compares each control's best name with all the names of the other.
func nameLikeness(was, now traits) float64 {
	best, names := 0.0, now.names()
	if len(names) == 0 && was.name.equals(now.icon) {
		return 1 // An icon font draws its pictures from words.
	}
	for i, a := range was.names() {
		for j, b := range names {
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
