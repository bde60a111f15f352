package locate

import (
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
)

var (
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	// position is an nth, a structural pseudo-class or an XPath index.
	position         = lazy.Regexp(`\bnth=|:(nth|first|last)-|\[\s*(\d+|last\(\)|position\(\)|\$\{\{)`)
	computedPosition = lazy.Regexp(`(\bnth=|:nth-[a-z-]+\([^)]*|\[)\s*\$\{\{`)
	// matchedText is the words of text=… or :has-text("…") at the end of a selector.
	matchedText = lazy.Regexp(`(?:(?:^|>>)\s*text=["']?([^"'>]+)["']?|:(?:has-)?text\(["']([^"']+)["']\))\s*$`)
	// naming is what a page's author chose in a selector: an id, a class, a quoted text or an attribute's value.
	naming    = lazy.Regexp(`"[^"]*"|'[^']*'|[#.][\pL_][\pL\pN_-]*|(?:^|\s)(?:text|id|data-[\w-]+)=[^>"']+|=[^\]\["'=>]+\]`)
	separator = lazy.Regexp(`[^\pL\pM\pN]+`)
	camelCase = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	realWord  = lazy.Regexp(`\pL{3}|\p{Lo}`)
	rowFilter = lazy.Regexp(`:has|contains\(|\d\d`)
)

func anySelector(t target.Target, test func(selector string) bool) bool {
	return test(t.Selector) || t.Within != nil && anySelector(*t.Within, test)
}

func isPositional(t target.Target) bool {
	return t.Nth != nil || position().MatchString(quoted().ReplaceAllString(t.Selector, "")) || t.Within != nil && isPositional(*t.Within)
}

func hasComputedPosition(t target.Target) bool { return anySelector(t, computedPosition().MatchString) }

// namesRecord reports whether a locator picks its element by a row's words or number.
func namesRecord(t target.Target) bool {
	return anySelector(t, rowFilter().MatchString) || t.Within != nil && t.Within.HasText+t.Within.Name+t.Within.Text != ""
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// matchedTexts are the words that a locator looks for in its own element.
func matchedTexts(t target.Target) []string {
	texts := nonEmpty(t.Name, t.Label, t.Text, t.Placeholder, t.Alt, t.Title, t.HasText)
	if found := matchedText().FindStringSubmatch(t.Selector); found != nil {
		texts = append(texts, strings.TrimSpace(found[1]+found[2]))
	}
	return texts
}

// spelledOut turns #saveButton into "save button".
func spelledOut(name string) string {
	return strings.TrimSpace(separator().ReplaceAllString(camelCase().ReplaceAllStringFunc(name, func(pair string) string {
		return strings.ToLower(camelCase().ReplaceAllString(pair, "$1 $2"))
	}), " "))
}

// locatorWords are all that a locator says of its element and of what holds it.
func locatorWords(t target.Target) []string {
	words := nonEmpty(t.Name, t.Label, t.Text, t.Placeholder, t.Alt, t.Title, t.HasText, spelledOut(t.TestID))
	for _, name := range naming().FindAllString(t.Selector, -1) {
		if _, value, found := strings.Cut(name, "="); found {
			name = value
		}
		words = append(words, nonEmpty(spelledOut(name))...)
	}
	if t.Within != nil {
		words = append(words, locatorWords(*t.Within)...)
	}
	return words
}

// hasWords is true of #login-button, and not of div > :nth-child(3).
func hasWords(t target.Target) bool {
	return len(matchedTexts(t)) > 0 || slices.ContainsFunc(locatorWords(t), realWord().MatchString)
}

// tellsApart reports whether the step has a word that stands around a control and is no part of its name.
func tellsApart(stepWords []string, name string, around []string) bool {
	split := func(texts ...string) []string {
		return strings.Fields(strings.ToLower(spelledOut(strings.Join(texts, " "))))
	}
	own, near := split(name), split(around...)
	return slices.ContainsFunc(split(stepWords...), func(word string) bool { return slices.Contains(near, word) && !slices.Contains(own, word) })
}
