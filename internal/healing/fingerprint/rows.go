package fingerprint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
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

// ownCells are the texts that say which row a control is in: all but those that each of its twins has too.
func ownCells(control Control, others []Control, run Run) set {
	if len(run.values()) > 0 {
		return nil
	}
	cells, own := cellsOf(itemTexts(control)), traitsOf(control)
	var marks set
	hasTwin := false
	for _, other := range others {
		if other = run.clean(other); other.Family() == own.family && traitsOf(other).isTwinOf(own) {
			hasTwin = true
			marks = union(marks, cells.minus(cellsOf(slices.Concat(other.Near, other.Scope))))
		}
	}
	if hasTwin {
		return marks
	}
	return cells
}

// otherRow vetoes a control whose row has lost a text of the original's and has a new one instead. Two orders may
// differ in their number alone, so no share of equal texts makes up for that.
func (o original) otherRow(c candidate) string {
	cells := parseSet(o.Cells)
	around := slices.Concat(c.control.Near, c.control.Scope, []string{c.control.Name, c.control.Caption})
	kept := cells.shared(cellsOf(around))
	if o.templated || kept == len(cells) || o.sameLink(c) {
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

// sameLink reports whether a link's own name and address say what it is, whatever its row holds.
func (o original) sameLink(c candidate) bool {
	return o.Role == "link" && !o.hasTwin() && !c.control.Twin && o.own.refs.equals(c.traits.refs)
}

func (o original) hasTwin() bool { return slices.ContainsFunc(o.lookAlikes, o.own.isTwinOf) }

// otherRecord vetoes the same control for another record: a link to order 1002 for one to order 1001, or the
// day "6" whose tooltip gives another month.
func (o original) otherRecord(c candidate) string {
	if o.templated {
		return ""
	}
	gained := firstWords(maxFewWords, c.control.Refs).minus(o.own.refs)
	renumbered := len(o.own.refs.minus(c.traits.refs)) > 0 && len(gained) > 0 &&
		len(gained.minus(setOf(longNumber.FindAllString(c.control.Refs, -1)...))) == 0
	redated := len(o.own.aliases) > 0 && len(numbersOf(strings.Join(c.control.Aliases, " "))) > 0 &&
		!slices.ContainsFunc(c.traits.aliases, func(alias set) bool { return slices.ContainsFunc(o.own.aliases, alias.equals) })
	if renumbered || redated {
		return fmt.Sprintf("it carries another number than %s did", o)
	}
	return ""
}

// Single digits mostly count a control's place among its siblings.
var (
	longNumber = regexp.MustCompile(`\d{2,}`)
	digits     = setOf("0 1 2 3 4 5 6 7 8 9")
)
