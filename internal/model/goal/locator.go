package goal

import (
	"context"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/lang/target"
)

func (r *recorder) locatorFor(ctx context.Context, element *browser.Element, verb string) (target.Target, bool) {
	// Words match by part, and on another day Delete may be gone and Delete account be there.
	rules := locatorgen.Rules{Redactor: r.run.Run.Redactor, Vouched: []string{r.words.text, r.row}, Hidden: verb == "upload", Whole: true}
	locator, err := locatorgen.For(ctx, element, rules)
	words := locator.OwnWords()
	if err != nil || locator.Exact || words == "" {
		return locator, err == nil
	}
	exact := locator
	exact.Exact = true
	// A derived label lacks its colon or star.
	if exact.Label = element.Name; locator.Label != "" && r.finds(ctx, exact, element) {
		return exact, true
	}
	// What is left has a count or is cut short. That will not do for a value: PO-100 is part of PO-1004.
	return locator, !r.holdsValue(words)
}

func (r *recorder) finds(ctx context.Context, locator target.Target, element *browser.Element) bool {
	found, err := r.run.Page.Find(ctx, locator, browser.Query{})
	return err == nil && found.Count == 1 && found.Elements[0].Is(element)
}

// anchored ties a locator to the row that was meant. Today's only Cancel button is tomorrow another order's.
func (r *recorder) anchored(ctx context.Context, element *browser.Element, locator target.Target, facts elementFacts) (target.Target, bool) {
	key := r.rowKey(element, facts.RowText)
	if key == "" {
		return locator, true
	}
	rows := []target.Target{{Selector: facts.RowKind + ":has(:text-is(" + jsonvalue.JSON(key) + "))"}}
	// Part of a text is good enough only for words that never change: PO-100 is part of PO-1004.
	if !r.holdsValue(key) {
		rows = append(rows, target.Target{Selector: facts.RowKind, HasText: key})
	}
	for _, row := range rows {
		inRow := target.Target{Role: element.Role, Name: element.Name, Exact: true, Within: &row, Frame: locator.Frames()}
		if facts.RowKind != "" && inRow.Role != "" && inRow.Name != "" && r.finds(ctx, inRow, element) {
			return inRow, true
		}
	}
	return locator, locator.Within != nil && !r.holdsValue(key) && hasWords(locator.String(), key)
}

// rowKey is the words of the goal that pick the element's row, or else the model's, or nothing.
func (r *recorder) rowKey(element *browser.Element, rowText string) string {
	var keys []string
	for _, value := range r.words.values {
		keys = append(keys, value.Text)
	}
	keys = append(keys, r.row)
	for i, word := range strings.Fields(r.words.literal) {
		word = strings.TrimFunc(word, unicode.IsPunct)
		if strings.ContainsFunc(word, unicode.IsDigit) || i > 0 && strings.ContainsFunc(word, unicode.IsUpper) {
			keys = append(keys, word)
		}
	}
	for _, key := range keys {
		if hasWords(rowText, key) && !hasWords(element.Name, key) || key != "" && key == r.row {
			return key
		}
	}
	return ""
}
