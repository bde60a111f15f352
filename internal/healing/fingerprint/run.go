package fingerprint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/lazy"
)

// Run is what the running step knows and a fingerprint must not hold. The zero Run has nothing to hide.
type Run struct {
	// Values are what the ${{ }} of a templated locator gave, in the locator's order. Only a control that shows
	// them all can be healed to.
	Values []string
	// Redact replaces the secrets in a text. It may be nil.
	Redact func(string) string
}

// blank replaces a value that was taken out. split finds no word in it.
const blank = "…"

func (r Run) values() []string {
	return slices.DeleteFunc(slices.Clone(r.Values), func(value string) bool { return len(split(value)) == 0 })
}

// A longer name is stored hashed: it is content rather than a label, and the page script may have cut it in the
// middle of a secret, which Redact would then not know.
const maxReadableName = 99

// A cleaner takes secrets and the run's values out of a page's texts.
type cleaner struct {
	redact   func(string) string
	patterns []*regexp.Regexp
}

func (r Run) cleaner() cleaner { return cleaner{r.Redact, r.patterns()} }

func (k cleaner) text(text string) string {
	if k.redact != nil && text != "" {
		text = k.redact(text)
	}
	for _, pattern := range k.patterns {
		text = pattern.ReplaceAllString(text, "${1}"+blank+"${2}")
	}
	return text
}

func (k cleaner) texts(texts []string) []string {
	cleaned := slices.Clone(texts)
	for i, text := range cleaned {
		cleaned[i] = k.text(text)
	}
	return cleaned
}

func (k cleaner) control(c Control) Control {
	if utf8.RuneCountInString(c.Name) > maxReadableName {
		c.Name, c.Aliases = "", append([]string{c.Name}, c.Aliases...)
	}
	for _, text := range []*string{&c.Name, &c.MainText, &c.Caption, &c.Icon, &c.IDs, &c.Refs, &c.Classes, &c.Heading, &c.Title, &c.AnyHeading, &c.Dialog, &c.Column, &c.Area} {
		*text = k.text(*text)
	}
	for _, texts := range []*[]string{&c.Aliases, &c.Keys, &c.Holder, &c.Near, &c.Scope} {
		*texts = k.texts(*texts)
	}
	return c
}

var wordRun = lazy.Regexp(`[\pL\pM\pN]+`)

// patterns match each value in any case and with any punctuation, as an id spells it. A short value must stand alone.
func (r Run) patterns() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, value := range r.values() {
		body := strings.Join(wordRun().FindAllString(value, maxWords), `[^\pL\pN]*`)
		switch {
		case body == "":
		case isShort(value) && isNumber(body):
			patterns = append(patterns, regexp.MustCompile(`(^|\PN)`+body+`($|\PN)`))
		case isShort(value) && len(value) == utf8.RuneCountInString(value):
			patterns = append(patterns, regexp.MustCompile(`(?i)(^|\PL)`+body+`($|\PL)`))
		default:
			patterns = append(patterns, regexp.MustCompile(`(?i)()`+body+`()`))
		}
	}
	return patterns
}

// A short value, such as 7, may match unrelated text by chance.
func isShort(value string) bool { return utf8.RuneCountInString(value) < 4 }

// Where a control shows a value. asCell, followed by a position, is a text near the control that equals the value.
const (
	asName       = "name"
	inName       = "in-name"
	asCell       = "cell-"
	inNear       = "in-near"
	inAttributes = "in-attributes"
	nowhere      = "nowhere"
)

func (r Run) places(c Control) []string {
	var places []string
	for _, value := range r.values() {
		places = append(places, append(placesOf(value, c), nowhere)[0])
	}
	return places
}

// placesOf lists where a control shows a value as whole words, the most reliable place first.
func placesOf(value string, c Control) []string {
	wanted := spelled(value)
	var places []string
	note := func(place string, whole bool, texts ...string) {
		if slices.ContainsFunc(texts, func(text string) bool {
			text = spelled(text)
			return text == wanted || !whole && strings.Contains(text, wanted)
		}) {
			places = append(places, place)
		}
	}
	names := append([]string{c.Name}, c.Aliases...)
	note(asName, true, names...)
	note(inName, false, names...)
	around := c.Near
	if len(c.Scope) > 0 {
		around = c.Scope
	}
	for i, text := range around {
		note(asCell+strconv.Itoa(i+1), true, text)
	}
	note(inNear, false, strings.Join(around, " "), c.Caption)
	note(inAttributes, false, c.IDs, c.Refs, c.Area)
	return places
}

func spelled(text string) string { return " " + strings.Join(split(strings.ToLower(text)), " ") + " " }

// missing returns a value that the control does not show, or not in the way that the original showed its own.
func (r Run) missing(c Control, before []string) (string, bool) {
	for i, value := range r.values() {
		was := nowhere
		if i < len(before) {
			was = before[i]
		}
		if !slices.ContainsFunc(placesOf(value, c), func(now string) bool { return standsFor(was, now, value) }) {
			return value, true
		}
	}
	return "", false
}

// standsFor keeps "Ann Lee" from passing for "Ann", and a quantity of 7 for order 7.
func standsFor(was, now, value string) bool {
	isWhole := func(place string) bool { return place == asName || strings.HasPrefix(place, asCell) }
	switch {
	case was == nowhere || was == now:
		return true
	case isShort(value):
		return false
	}
	return isWhole(now) || !isWhole(was)
}
