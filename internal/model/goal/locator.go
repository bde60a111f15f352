package goal

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/lang/target"
)

// locatorFor gives a locator that will mean the same element on another day, or false.
func (sv *saver) locatorFor(ctx context.Context, element *browser.Element, verb string, facts elementFacts) (target.Target, bool) {
	// Words match by part, and on another day Delete may be gone and Delete account be there.
	rules := locatorgen.Rules{Redactor: sv.goalStep.Run.Redactor, AuthorWords: []string{sv.words.text, sv.row}, Hidden: verb == "upload", Whole: true}
	derived, err := locatorgen.For(ctx, element, rules)
	if err != nil {
		return derived, false
	}
	own, usable := sv.strictest(ctx, element, derived, facts)
	key := sv.rowKey(element, facts.RowText)
	if key == "" || usable && hasWords(own.OwnWords(), key) {
		return own, usable
	}
	if inRow, found := sv.firstThatFinds(ctx, element, sv.inRow(element, derived, key, facts.RowKind)); found {
		return inRow, true
	}
	return own, usable && own.Within != nil && !sv.holdsValue(key) && hasWords(own.String(), key)
}

// strictest improves on a derived locator that rests on a position, on part of a name, or on a field's content.
func (sv *saver) strictest(ctx context.Context, element *browser.Element, derived target.Target, facts elementFacts) (target.Target, bool) {
	words, byContent := derived.OwnWords(), facts.Text == "" && derived.Text+derived.HasText != ""
	sound := derived.Nth == nil && !byContent
	byTagOrClass := derived.Selector == element.Tag || strings.HasPrefix(derived.Selector, element.Tag+".")
	// A calendar's day shows 15 in every month, and its aria-label has the date.
	betterLabel := derived.Text != "" && element.Name != "" && fold(element.Name) != fold(facts.Text)
	if sound && !betterLabel && (derived.Exact || words+derived.HasText == "" && !byTagOrClass) {
		return derived, true
	}
	var candidates []target.Target
	// A derived label lacks its colon or star.
	if sound && derived.Label != "" || betterLabel {
		candidates = append(candidates, target.Target{Label: element.Name, Exact: true, Within: derived.Within, Frame: derived.Frame})
	}
	if facts.Text != "" && (!sound || derived.HasText != "") {
		candidates = append(candidates, target.Target{Text: facts.Text, Exact: true, Frame: derived.Frames()})
	}
	for _, selector := range facts.Selectors {
		candidates = append(candidates, target.Target{Selector: selector, Frame: derived.Frames()})
	}
	if better, found := sv.firstThatFinds(ctx, element, candidates); found {
		return better, true
	}
	// What is left has a count or is cut short, and a replay checks the rest of the name. That will not do for a value.
	return derived, sound && (derived.Exact || !sv.holdsValue(words))
}

// inRow gives locators that are tied to the row that was meant. Today's only Cancel button is tomorrow another order's.
func (sv *saver) inRow(element *browser.Element, derived target.Target, key, rowKind string) (candidates []target.Target) {
	if rowKind == "" {
		return nil
	}
	rows := []target.Target{{Selector: rowKind + ":has(:text-is(" + jsonvalue.JSON(key) + "))"}}
	// Part of a text is good enough only for words that never change: PO-100 is part of PO-1004.
	if byPart := (target.Target{Role: rowRoles[rowKind], HasText: key}); !sv.holdsValue(key) {
		if rows = append(rows, byPart); element.Name == "" {
			slices.Reverse(rows)
		}
	}
	inner := []target.Target{{Role: element.Role, Name: element.Name, Exact: element.Name != ""}}
	if derived.Selector != "" || derived.Exact {
		derived.Nth, derived.Within = nil, nil
		inner = append(inner, derived)
	}
	frames := derived.Frames()
	for _, own := range slices.DeleteFunc(inner, func(own target.Target) bool { return !own.Locates() }) {
		for _, row := range rows {
			own.Within, own.Frame = &row, frames
			candidates = append(candidates, own)
		}
	}
	// The element may be the row itself.
	for _, row := range rows {
		row.Frame = frames
		candidates = append(candidates, row)
	}
	return candidates
}

var rowRoles = map[string]string{"tr": "row", "[role=row]": "row", "li": "listitem", "[role=listitem]": "listitem", "article": "article"}

func (sv *saver) firstThatFinds(ctx context.Context, element *browser.Element, candidates []target.Target) (target.Target, bool) {
	for _, candidate := range candidates {
		found, err := sv.goalStep.Page.Find(ctx, candidate, browser.Query{})
		if err == nil && found.Count == 1 && found.Elements[0].Is(element) {
			return candidate, true
		}
	}
	return target.Target{}, false
}

var quotedPhrase = regexp.MustCompile(`"([^"\n]+)"|“([^”\n]+)”`)

// rowKey is the words of the goal that pick the element's row, or else the model's, or nothing.
func (sv *saver) rowKey(element *browser.Element, rowText string) string {
	var keys []string
	for _, value := range sv.words.values {
		keys = append(keys, value.Text)
	}
	keys = append(keys, sv.row)
	for _, match := range quotedPhrase.FindAllStringSubmatch(sv.words.literal, -1) {
		keys = append(keys, match[1]+match[2])
	}
	if hasWords(sv.words.literal, rowText) {
		keys = append(keys, rowText)
	}
	for i, word := range strings.Fields(sv.words.literal) {
		word = strings.TrimFunc(word, unicode.IsPunct)
		if strings.ContainsFunc(word, unicode.IsDigit) || i > 0 && strings.ContainsFunc(word, unicode.IsUpper) {
			keys = append(keys, word)
		}
	}
	for _, key := range keys {
		if hasWords(rowText, key) && (!hasWords(element.Name, key) || slices.Contains([]string{"row", "listitem"}, element.Role)) || key != "" && key == sv.row {
			return key
		}
	}
	return ""
}
