package fingerprint

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// How much of its setting a control must have kept. Any page may have a Save or a Search; few have an Authorize.
const (
	supportForCommonName = 0.4
	supportForRareName   = 0.15
)

// otherSetting vetoes a namesake from another part of the page, or from another page.
func (o original) otherSetting(c candidate, page []Control) string {
	needed := supportForCommonName
	isRare := len(o.own.name.meaning().minus(commonWords).minus(numbersOf(o.Name))) > 0
	if isRare && !c.control.Twin && strings.EqualFold(bareName(o.Name), bareName(c.control.Name)) {
		needed = supportForRareName
	}
	if !o.templated && support(o.own, c.traits, neighbours(page, c.index)) < needed {
		return fmt.Sprintf("too little around it is as it was around %s", o)
	}
	return ""
}

// neighbours are the words in the names of the controls just before and after one.
func neighbours(page []Control, index int) set {
	const reach = 3
	var names []string
	for _, control := range slices.Concat(page[max(index-reach, 0):index], page[index+1:min(index+1+reach, len(page))]) {
		names = append(names, control.Name)
	}
	return setOf(names...)
}

// support is how sure it is, from 0 to 1, that two controls stand in the same setting. A redesign changes most
// signs of that, so one strong sign is enough, and a missing one does not count against it.
func support(was, now traits, beside set) float64 {
	near := was.near.meaning()
	attributes := union(was.ids, was.refs).meaning().minus(was.name.meaning())
	doubt := 1.0
	for _, sign := range []float64{
		0.9 * max(near.likeness(now.near.meaning()), near.likeness(beside.meaning())),
		0.6 * was.heading.meaning().overlap(now.heading.meaning()),
		0.4 * was.area.overlap(now.area),
		0.6 * attributes.foundIn(now.said()),
		0.6 * oneIf(was.refs.equals(now.refs) || was.ids.equals(now.ids)),
		0.5 * math.Pow(closeness(was, now), 2),
	} {
		doubt *= 1 - sign
	}
	return 1 - doubt
}

// otherSection vetoes a control under another heading, where the original's heading still stands over others.
func (o original) otherSection(c candidate, page []Control) string {
	heading := o.own.heading
	if o.templated && (!c.control.Row || slices.Contains(c.control.Near, c.control.Heading)) {
		return "" // The heading may be the record's own.
	}
	if len(heading) == 0 || len(c.traits.heading) == 0 || heading.foundIn(setOf(c.control.Heading, c.control.Column, c.control.Title)) == 1 {
		return ""
	}
	last := ""
	for _, control := range page {
		if control.Heading != last && heading.equals(firstWords(maxFewWords, control.Heading)) {
			return fmt.Sprintf("it stands under another heading than %s did", o)
		}
		last = control.Heading
	}
	return ""
}
