package fingerprint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// How much of its surroundings a control must have kept. Any page may have a Save or a Search; few have an Authorize.
const (
	supportForCommonName = 0.4
	supportForRareName   = 0.15
	// strongSupport makes up for a name or icon that says less than before.
	strongSupport = 0.8
)

// pageFacts are what some vetoes need to know about all the controls of the new page.
type pageFacts struct {
	controls []Control
	// rows has the cells of each row that holds a control. Few heals need it, so it is computed on first use.
	rows func() []set
	// icons has the meaning of each distinct icon, and is computed on first use too.
	icons func() map[string]set
}

func newPageFacts(controls []Control, clean cleaner) pageFacts {
	icons := sync.OnceValue(func() map[string]set {
		meanings := map[string]set{}
		for _, control := range controls {
			if _, known := meanings[control.Icon]; !known {
				meanings[control.Icon] = setOf(plainWords(control.Icon)).iconMeaning()
			}
		}
		return meanings
	})
	return pageFacts{controls: controls, icons: icons, rows: sync.OnceValue(func() []set {
		var rows []set
		lastY := 0
		for _, control := range controls {
			const sameLine = 10 // pixels
			if texts := itemTexts(control); len(texts) > 0 && (len(rows) == 0 || max(control.Y-lastY, lastY-control.Y) > sameLine) {
				rows, lastY = append(rows, cellsOf(clean.texts(texts))), control.Y
			}
		}
		return rows
	})}
}

// rowsWith counts the rows that have all the cells.
func (p pageFacts) rowsWith(cells set) (count int) {
	if p.rows != nil {
		for _, row := range p.rows() {
			count += int(oneIf(cells.within(row)))
		}
	}
	return count
}

// drawsOtherIcons reports whether a control's icon classes are also on other drawings, and so do not say which icon it is.
func (p pageFacts) drawsOtherIcons(c Control) bool {
	return c.Drawing != "" && slices.ContainsFunc(p.controls, func(other Control) bool {
		return other.Icon == c.Icon && other.Drawing != c.Drawing && other.Shape != c.Shape
	})
}

// ownIconWords are the words of a control's icon that no other icon has, so that they do not come from the icon set.
// Without the rest of the page, none is known to be.
func (p pageFacts) ownIconWords(c candidate) set {
	if len(p.controls) == 0 {
		return nil
	}
	words := c.traits.icon.iconMeaning()
	for icon, meaning := range p.icons() {
		if icon != c.control.Icon {
			words = words.minus(meaning)
		}
	}
	return words
}

// neighbours are the words in the names of the controls just before and after one. Version 1 took names only.
func (p pageFacts) neighbours(index int, unnamedToo bool) set {
	const reach = 3 // as in describe.js
	var names []string
	for _, step := range []int{-1, 1} {
		for i, found := index+step, 0; i >= 0 && i < len(p.controls) && found < reach; i += step {
			if control := p.controls[i]; !control.Part {
				if found++; unnamedToo || control.Name != "" {
					names = append(names, cmp.Or(control.Name, control.Caption, control.Icon))
				}
			}
		}
	}
	return neighbourWords(names)
}

func neighbourWords(names []string) set {
	var words set
	for _, name := range names {
		words = append(words, firstWords(3, coreName(name))...)
	}
	return union(words)
}

// otherSurroundings vetoes a control of the same name from another part of the page, or from another page.
func (o original) otherSurroundings(c candidate) string {
	needed := supportForCommonName
	isRare := len(o.own.name.meaning().minus(commonWords).minus(numbersOf(o.Name))) > 0
	if isRare && !c.control.Twin && strings.EqualFold(coreName(o.Name), coreName(c.control.Name)) {
		needed = supportForRareName
	}
	if !o.templated && o.support(c) < needed {
		return fmt.Sprintf("too little around it is as it was around %s", o)
	}
	return ""
}

// otherSubject vetoes a Yes, a Change or a bare switch that looks and stands as the original did, but beside another text.
// Only that text says what it is for, and no redesign explains why it changed.
func (o original) otherSubject(c candidate) string {
	was, now := o.own, c.traits
	saysLittle := len(was.caption)+len(was.icon) == 0 &&
		(len(was.name) == 0 || was.family == Press && was.name.meaning().within(union(commonWords, padding, setOf("x"))))
	if o.templated || !saysLittle || o.sameKey(c) || was.tag != now.tag || !slices.Equal(was.classes, now.classes) || closeness(was, now) < 0.7 {
		return ""
	}
	frame := union(fillers, setOf(c.control.Title), o.page.neighbours(c.index, false))
	if was.heading.equals(now.heading) {
		frame = union(frame, was.heading)
	}
	if before, after := was.near.minus(frame), now.near.minus(frame); before.conflicts(after) && before.likeness(after) < 0.3 {
		return fmt.Sprintf("it stands beside another text than %s did", o)
	}
	return ""
}

// support is how sure it is, from 0 to 1, that a control has the original's surroundings. A redesign changes most
// signs of that, so one strong sign is enough, and a missing one does not count against it.
func (o original) support(c candidate) float64 {
	was, now := o.own, c.traits
	near, neighbours := was.near.meaning(), o.page.neighbours(c.index, !o.Outdated()).meaning()
	attributes := union(was.ids, was.refs).meaning().minus(was.name.meaning())
	doubt := 1.0
	for _, sign := range []float64{
		0.9 * max(near.likeness(now.near.meaning()), near.likeness(neighbours), 0.8*parseSet(o.Neighbours).meaning().likeness(neighbours)),
		0.6 * was.heading.meaning().overlap(now.heading.meaning()),
		0.4 * was.area.overlap(now.area),
		0.6 * attributes.foundIn(now.ownWords()),
		0.6 * oneIf(was.refs.equals(now.refs) || was.ids.equals(now.ids) || o.sameKey(c)),
		0.5 * math.Pow(closeness(was, now), 2),
	} {
		doubt *= 1 - sign
	}
	return 1 - doubt
}

// otherSection vetoes a control under another heading, if the original's heading still stands over other controls.
func (o original) otherSection(c candidate) string {
	heading := o.own.heading
	if o.templated && (!c.control.Row || slices.Contains(c.control.Near, c.control.Heading)) {
		return "" // The heading may be the record's own.
	}
	if len(heading) == 0 || len(c.traits.heading) == 0 || heading.within(setOf(c.control.Heading, c.control.Column, c.control.Title)) {
		return ""
	}
	last := ""
	for _, control := range o.page.controls {
		if control.Heading != last && heading.equals(firstWords(maxFewWords, control.Heading)) {
			return fmt.Sprintf("it stands under another heading than %s did", o)
		}
		last = control.Heading
	}
	return ""
}

// otherDialog vetoes a control on the other side of a dialog's edge, or in another dialog. Not every dialog is
// recognised as one, so a heading with the dialog's title counts too, and so does the very same text around the control if it has none.
func (o original) otherDialog(c candidate) string {
	const fewWords = 4
	was, now := o.own, c.traits
	isUntitled := len(was.dialog)+len(now.dialog) == 0
	switch {
	case o.Outdated() || was.inDialog != now.inDialog && (o.sameKey(c) || isUntitled && len(was.near) >= fewWords && was.near.equals(now.near)):
	case was.inDialog && !now.inDialog && !was.dialog.within(union(now.heading, now.near)):
		return fmt.Sprintf("it is outside the dialog that held %s", o)
	case !was.inDialog && now.inDialog && !now.dialog.within(union(was.heading, was.near)):
		return fmt.Sprintf("it is in a dialog, and %s was not", o)
	case was.family == Press && !o.templated && was.dialog.meaning().conflicts(now.dialog.meaning()):
		return fmt.Sprintf("it is in another dialog than %s was", o)
	}
	return ""
}

// otherColumn vetoes a control under another column header, unless its name is enough to identify it.
// It also vetoes a table's header or a row's button for a tab or a toolbar's button of that name.
func (o original) otherColumn(c candidate) string {
	name := o.own.name.meaning()
	if c.control.Column != "" && o.Column == "" && !o.Listed && len(name) > 0 && o.own.family == Press && !o.sameKey(c) {
		return fmt.Sprintf("it stands in a table, and %s did not", o)
	}
	namedByColumn := len(name) == 0 || name.within(commonWords) || o.own.family != Press && !name.equals(c.traits.name.meaning()) ||
		slices.ContainsFunc(o.lookAlikes, func(other traits) bool { return other.isTwinOf(o.own) && other.column.differs(o.own.column) })
	if namedByColumn && o.own.column.meaning().conflicts(c.traits.column.meaning()) && !o.sameKey(c) {
		return fmt.Sprintf("it stands in another column than %s did", o)
	}
	return ""
}
