package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

// CheckPointed checks the element that the model pointed at, and returns why it must not be acted on, or "".
// A rename passes. The fingerprint may be nil. Wanted are the step's own words for the element: the texts of its
// locator, and its describe.
func CheckPointed(f *Fingerprint, wanted []string, described Description, run Run) string {
	var places []string
	if f != nil {
		places = f.Values
	}
	if value, lacks := run.missing(described.Control, places); lacks {
		return fmt.Sprintf("it does not bear %q", value)
	}
	for _, words := range wanted {
		if reason := againstWords(words, described.Control); reason != "" {
			return reason
		}
	}
	if f == nil {
		return againstRowWords(wanted, described.Control)
	}
	o := f.original(run)
	c := o.candidate(o.comparable(described))
	if otherNumbers(o.Name, c.control.Name) {
		return fmt.Sprintf("it has another number than %s", o)
	}
	return cmp.Or(o.otherMeaning(c), o.onlyHolder(c), o.otherRow(c), o.otherRecord(c), o.isLookAlike(c))
}

// location is the part of a description that says where a control is: "… at the top right", "… next to Cancel".
var location = lazy.Regexp(`(?i)\s((in|on|at|of|from) (the|a|an)|next to|left of|right of|beside|near|under|below|above|inside)\s.*`)

func againstWords(words string, c Control) string {
	what := location().ReplaceAllString(words, "")
	if otherNumbers(what, c.Name) {
		return fmt.Sprintf("it has another number than %q", words)
	}
	return contradiction(what, c.words(), strconv.Quote(words))
}

// properWord finds the words that may name a record: those with a capital letter, and numbers.
var properWord = lazy.Regexp(`\p{Lu}[\pL\pM]+|\d{2,}`)

// againstRowWords vetoes one of several like controls whose row lacks the record that the step names.
func againstRowWords(wanted []string, c Control) string {
	if !c.Twin && !c.Row {
		return ""
	}
	words := strings.Join(properWord().FindAllString(strings.Join(wanted, " "), -1), " ")
	record := setOf(words).minus(fillers).meaning().minus(commonWords).minus(padding).minus(setOf(c.Name).meaning())
	around := setOf(slices.Concat([]string{c.Name, c.Caption, c.Heading, c.Column, c.IDs, c.Refs, c.Area}, c.Aliases)...)
	around = union(around, setOf(c.Near...), setOf(c.Scope...)).meaning()
	if len(record) > 0 && (record.foundIn(around) <= 0.5 || len(numbersOf(words).minus(around)) > 0) {
		return fmt.Sprintf("its row does not show what the step names: %s", words)
	}
	return ""
}

// isLookAlike vetoes a control that is clearly one of those that stood beside the original.
func (o original) isLookAlike(c candidate) string {
	text := c.text()
	for _, other := range o.lookAlikes {
		lead := score(other, c.traits) - c.score
		pro := o.own.text().minus(other.text()).foundIn(text)
		con := other.text().minus(o.own.text()).foundIn(text)
		if lead >= minLead || other.isTwinOf(o.own) && lead > 0 && con > pro {
			return fmt.Sprintf("it is another control, which stood on the page with %s", o)
		}
	}
	return ""
}
