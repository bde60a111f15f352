package fingerprint

import (
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
)

// textWords name the text of a control in a selector.
var textWords = setOf("text label title name caption content inner wrapper span")

// boxWords name a checkbox or radio button that a page draws itself, and helpWords something else in its label.
var (
	boxWords  = setOf("checkbox check checkmark radio box toggle switch slider indicator option choice input item control")
	helpWords = union(destructive, setOf("help info tooltip link"))
)

// asVersion1 gives a control the shape and heading that version 1 would have stored for it.
func (o original) asVersion1(c Control) Control {
	c.Drawing = c.Shape
	if c.AnyHeading != "" && o.own.heading.within(setOf(c.AnyHeading, c.Column)) {
		c.Heading = c.AnyHeading
	}
	return c
}

// CheckOutdatedPart returns why a control must not stand in for the author's element, or "". A fingerprint of version 1
// describes the whole control even if the step acted on a part of it. The step's locator gives that away when it asks
// for something that the control did not have.
func (f Fingerprint) CheckOutdatedPart(locator target.Target, now Control) string {
	was := f.traits()
	// A locator by role or label finds only whole controls, and a control that shows no text is all one icon.
	if !f.Outdated() || locator.Role != "" || locator.Label != "" || !locator.Locates() || now.Part ||
		was.family == Press && !now.ShowsText || was.family != Press && was.family != Checkbox && was.family != Radio ||
		was.name.shared(setOf(now.Name)) == 0 && len(was.name) > 0 {
		return ""
	}
	tag, asked := lastElementOf(locator)
	if f.mayHaveBeenPart(tag, plainWords(asked), traitsOf(now)) {
		return fmt.Sprintf("the step may have acted on a part of %s, and a lock of version 1 does not say which", f)
	}
	return ""
}

func (f Fingerprint) mayHaveBeenPart(tag, words string, now traits) bool {
	was, asked := f.traits(), setOf(words).meaning()
	name, attributes := was.name.meaning(), union(was.ids, was.classes, was.refs, union(was.aliases...), setOf(f.Type, f.Role)).meaning()
	foreign := asked.minus(union(name, attributes))
	isButton := f.Role == "button" || f.Role == "link"
	switch {
	case was.family != Press:
		// The fingerprint has the field. The locator may name its label or the box drawn for it, but nothing else in the label.
		if tag == "input" || tag == "label" {
			return false
		}
		noun := lastOf(words, union(foreign, boxWords)) // "rating-item" is an item, and "item-pin" is a pin.
		return tag != "" && len(asked) == 0 || foreign.shared(helpWords) > 0 || len(noun.minus(union(textWords, boxWords))) > 0
	case tag == f.Tag && (tag == "a" || tag == "button" || tag == "input"):
		return false // These cannot stand inside themselves.
	case len(foreign) == 0 && (tag == f.Tag || tag == "" && len(asked) > 0):
		// A locator by text must ask for the start of it: "Delete" is a part of "Invoice March Delete".
		return asked.shared(attributes) == 0 && asked.shared(union(actions, destructive)) > 0 && len(name) > len(asked) && !isButton
	case foreign.shared(union(actions, destructive, expanders)) > 0:
		return true
	case foreign.within(textWords) || isButton && name.within(asked):
		return false
	case tag == "" && len(asked) == 0:
		return f.Icon != "" && (!isButton || was.icon.meaning().minus(name).shared(union(destructive, expanders)) > 0)
	}
	return !isButton || len(was.icon)+len(now.icon)+len(now.shape) > 0 || len(name) > 2
}

// lastOf is the last word of a text that is among some words, if there is one.
func lastOf(text string, among set) (last set) {
	for _, word := range split(text) {
		if hashed := setOf(word).meaning(); hashed.within(among) {
			last = hashed
		}
	}
	return last
}

var (
	// A filter says nothing about the element's own tag and attributes.
	filter    = lazy.Regexp(`:(has|not|nth-[a-z-]+)\((?:[^()]|\([^()]*\))*\)|>>\s*(nth|visible)=\S+|\$\{\{.*?\}\}`)
	textOnly  = lazy.Regexp(`(?:^|>>)\s*(?:text|id|data-[\w-]+)=([^>]*)$`)
	lastPiece = lazy.Regexp(`(?:\[(?:"[^"]*"|'[^']*'|[^\]])*\]|\([^)]*\)|[^\s>+~/\[(])+$`)
	tagName   = lazy.Regexp(`^[a-zA-Z][\w-]*`)
	hrefTest  = lazy.Regexp(`\[@?href\b`)
	// What is left after the names of attributes, pseudo-classes and XPath functions are the author's own words.
	syntax = lazy.Regexp(`\[@?[\w-]+(\(\))?[~|^$*]?[=\](]|:[\w-]+|@[\w-]+`)
)

// lastElementOf gives what a locator asks of the element that it matches: of ".row span.close", "span" and ".close".
func lastElementOf(t target.Target) (tag, asked string) {
	asked = strings.Join([]string{t.Text, t.TestID, t.Title, t.Alt, t.Placeholder}, " ")
	selector := strings.TrimSpace(filter().ReplaceAllString(t.Selector, ""))
	if text := textOnly().FindStringSubmatch(selector); text != nil {
		return "", asked + " " + text[1]
	}
	last := lastPiece().FindString(selector)
	tag = tagName().FindString(last)
	asked += " " + syntax().ReplaceAllString(last[len(tag):], " ")
	if tag == "" && hrefTest().MatchString(last) {
		tag = "a"
	}
	return strings.ToLower(tag), asked
}
