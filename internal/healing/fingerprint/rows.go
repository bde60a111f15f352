package fingerprint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

// A card with more texts than this is a section of the page, whose texts a redesign is free to change.
const maxCardCells = 10

// cellsOf hashes each whole text of the control's row or card, so that "Ann" is not found in "Ann Lee".
func cellsOf(texts []string) set {
	var cells set
	for _, text := range texts {
		if words := split(bareName(text)); len(words) > 0 {
			cells = append(cells, hash(strings.Join(words, " ")))
		}
	}
	return union(cells)
}

func itemTexts(c Control) []string {
	switch {
	case c.Row:
		return c.Near
	case c.Listed && len(c.Scope) <= maxCardCells:
		return c.Scope
	}
	return nil
}

// timeOfDay finds a clock time or a date, and age a time that is counted from now.
var (
	timeOfDay = lazy.Regexp(`(?i)\d:\d\d|\b\d{1,4}[-./]\d\d?[-./]\d{1,4}\b|\d[月日]|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d`)
	age       = lazy.Regexp(`(?i)\b(ago|just now|yesterday|today)\b|^(vor|il y a|hace|há) \S+ \S+$|назад$|[秒钟分时間天日]前$`)
)

// A longer text with a time in it is a message, not a timestamp.
const maxTimeWords = 8

func isTime(text string) bool {
	return (timeOfDay().MatchString(text) || age().MatchString(text)) && len(split(text)) <= maxTimeWords
}

// splitCells separates the cells that hold a time from the others.
func splitCells(texts []string) (steady, times set) {
	steady = cellsOf(slices.DeleteFunc(slices.Clone(texts), isTime))
	return steady, cellsOf(texts).minus(steady)
}

// identifyingCells are the texts that say which row a control is in: all but those that each twin in another row has too.
// Times are among them, and are also returned alone if the rest tell the row from all others.
func identifyingCells(control Control, others []Control) (cells, times set) {
	all, own := cellsOf(itemTexts(control)), traitsOf(control)
	steady, times := splitCells(itemTexts(control))
	hasTwin := false
	for _, other := range others {
		inSameRow := control.Row && slices.Equal(control.Near, other.Near) && control.Y == other.Y
		if inSameRow || !traitsOf(other).isTwinOf(own) {
			continue
		}
		theirs := cellsOf(slices.Concat(other.Near, other.Scope))
		hasTwin, cells = true, union(cells, all.minus(theirs))
		if itemTexts(other) != nil && len(steady.minus(theirs)) == 0 {
			times = nil
		}
	}
	if !hasTwin {
		cells = all
	}
	if len(steady) == 0 {
		return cells, nil
	}
	return cells, times.minus(times.minus(cells))
}

// otherRow vetoes a control whose row has lost a text of the original's and has a new one instead. Two orders may
// differ in their number alone, so no share of equal texts makes up for that.
func (o original) otherRow(c candidate) string {
	if c.control.Row && c.control.Column != "" && !o.Listed && len(o.own.name) > 0 && len(c.traits.name) == 0 {
		return fmt.Sprintf("it stands in a row of a table, and %s did not", o)
	}
	cells := parseSet(o.Cells)
	kept := cells.shared(cellsAround(c.control))
	if o.templated || kept == len(cells) || o.sameLink(c) || o.onlyTimesChanged(c) {
		return ""
	}
	known := union(o.own.text(), o.own.name)
	isNew := func(text string) bool {
		return !cells.has(cellsOf([]string{text}).String()) && setOf(bareName(text)).foundIn(known) < 1
	}
	if kept == 0 || slices.ContainsFunc(itemTexts(c.control), isNew) {
		return fmt.Sprintf("it stands in another row than %s did", o)
	}
	return ""
}

func cellsAround(c Control) set {
	return cellsOf(slices.Concat(c.Near, c.Scope, c.Holder, []string{c.Name, c.Caption}))
}

// onlyTimesChanged reports whether a row is the original's with a new time in it. The time may be what identifies the
// row, as in a list of appointments, so the page must show otherwise: it is an age, or the other rows have new times too.
func (o original) onlyTimesChanged(c candidate) bool {
	steady := parseSet(o.Cells).minus(parseSet(o.Times))
	if o.Times == "" || !steady.within(cellsAround(c.control)) || o.page.rowsWith(steady) > 1 {
		return false
	}
	return slices.ContainsFunc(itemTexts(c.control), age().MatchString) || slices.ContainsFunc(o.LookAlikes, func(other LookAlike) bool {
		cells, times := parseSet(other.Cells), parseSet(other.Times)
		return !steady.within(cells) && len(times) > 0 && o.page.rowsWith(cells) == 1 && o.page.rowsWith(union(cells, times)) == 0
	})
}

// sameLink reports whether a link's own name and address say what it is, whatever its row holds.
func (o original) sameLink(c candidate) bool {
	return o.Role == "link" && !o.hasTwin() && !c.control.Twin && o.own.refs.equals(c.traits.refs)
}

func (o original) hasTwin() bool { return slices.ContainsFunc(o.lookAlikes, o.own.isTwinOf) }

// otherRecord vetoes the same control for another record: a link to order 1002 for one to order 1001, or the
// day "6" whose tooltip gives another month. The tooltip of a pager's "6" may be reworded.
func (o original) otherRecord(c candidate) string {
	if o.templated {
		return ""
	}
	if o.otherMonth(c) {
		return fmt.Sprintf("it stands in another month than %s did", o)
	}
	gained := firstWords(maxFewWords, c.control.Refs).minus(o.own.refs)
	renumbered := len(o.own.refs.minus(c.traits.refs)) > 0 && len(gained) > 0 &&
		len(gained.minus(setOf(longNumber().FindAllString(c.control.Refs, -1)...))) == 0
	redated := len(o.own.aliases) > 0 && len(numbersOf(strings.Join(c.control.Aliases, " "))) > 0 &&
		!slices.ContainsFunc(c.traits.aliases, func(alias set) bool { return slices.ContainsFunc(o.own.aliases, alias.equals) })
	was, now := union(union(o.own.aliases...), o.own.refs), union(union(c.traits.aliases...), c.traits.refs)
	isPage := pageWord.within(union(o.own.aliases...)) && pageWord.within(union(c.traits.aliases...))
	isPageSize := o.isNamedByNumber() && (was.shared(pageSizeWords) > 0) != (now.shared(pageSizeWords) > 0)
	if renumbered || redated && !isPage || isPageSize {
		return fmt.Sprintf("it carries another number than %s did", o)
	}
	return ""
}

// otherMonth reports whether a day of a calendar stands under another month, which is its heading.
func (o original) otherMonth(c candidate) bool {
	return !o.Outdated() && o.isNamedByNumber() && year().MatchString(c.control.Heading) &&
		o.own.heading.minus(o.own.column).conflicts(c.traits.heading.minus(c.traits.column))
}

var year = lazy.Regexp(`\b(19|20)\d\d\b`)

// A pager's "10" is a page, or how many rows a page shows.
var (
	pageWord      = setOf("page")
	pageSizeWords = setOf("per size limit")
)

// Single digits mostly count a control's place among its siblings.
var (
	longNumber = lazy.Regexp(`\d{2,}`)
	digits     = setOf("0 1 2 3 4 5 6 7 8 9")
)
