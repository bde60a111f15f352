package locatorgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

const (
	longestWords = 60
	// Shorter data would match unrelated text by chance.
	shortestPrivate = 3
)

// writer turns a page's texts into locator texts. Until withExpressions, a value is written as ${{ vars.vN }}, which env fills in.
type writer struct {
	Rules
	values      []expr.Part
	env         *expr.Env
	authorWords []string
}

var (
	placeholder = lazy.Regexp(`\$\{\{ vars\.v(\d+) \}\}`)
	word        = lazy.Regexp(`[\pL\pM]+|\pN+`)
	count       = lazy.Regexp(`\s*\(\d+\+?\)$`)
)

func placeholderOf(i int) string { return fmt.Sprintf("${{ vars.v%d }}", i) }

func wordsOf(text string) []string { return word().FindAllString(strings.ToLower(text), -1) }

func newWriter(rules Rules) *writer {
	w := &writer{Rules: rules, env: &expr.Env{Vars: map[string]any{}}, authorWords: wordsOf(strings.Join(rules.AuthorWords, " "))}
	for _, value := range rules.Values {
		value.Text = strings.TrimSpace(value.Text)
		twin := func(other expr.Part) bool {
			return other.Expr != value.Expr && strings.TrimSpace(other.Text) == value.Text
		}
		switch {
		case value.Text == "" || slices.ContainsFunc(w.values, func(other expr.Part) bool { return other.Expr == value.Expr }):
		case slices.ContainsFunc(rules.Values, twin) && !rules.AllValues:
			w.Private = append(slices.Clip(w.Private), value.Text)
		default:
			w.values = append(w.values, value)
		}
	}
	// The longest first, so that a value inside another does not break it up.
	slices.SortStableFunc(w.values, func(a, b expr.Part) int { return len(b.Text) - len(a.Text) })
	for i, value := range w.values {
		w.env.Vars["v"+strconv.Itoa(i)] = value.Text
	}
	return w
}

// findWhole is where a value stands in a text in any letter case, and is no part of a longer word or number.
func findWhole(text, value string) []int {
	joins := func(a, b rune) bool {
		cased := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }
		return cased(a) && cased(b) || unicode.IsDigit(a) && unicode.IsDigit(b)
	}
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(value))
	if err != nil {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(value)
	last, _ := utf8.DecodeLastRuneInString(value)
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		if !joins(before, first) && !joins(last, after) {
			return at
		}
	}
	return nil
}

// template puts placeholders for the values, and reports whether the rest may stand in a locator.
func (w *writer) template(text string) (string, bool) {
	if text == "" || strings.Contains(text, "${{") {
		return "", false
	}
	templated := w.withPlaceholders(text, 0)
	literal := placeholder().ReplaceAllString(templated, "\n")
	isPrivate := func(data string) bool {
		return utf8.RuneCountInString(data) >= shortestPrivate && findWhole(literal, data) != nil && !w.authorWrote(data)
	}
	secret := w.Redactor != nil && len(w.Redactor.Spans(literal)) > 0
	return templated, !secret && !slices.ContainsFunc(w.Private, isPrivate)
}

func (w *writer) withPlaceholders(text string, from int) string {
	for i := from; i < len(w.values); i++ {
		if at := findWhole(text, w.values[i].Text); at != nil {
			return w.withPlaceholders(text[:at[0]], i+1) + placeholderOf(i) + w.withPlaceholders(text[at[1]:], i)
		}
	}
	return text
}

func (w *writer) withExpressions(t target.Target) target.Target {
	return t.MapText(func(_, text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(found string) string {
			i, _ := strconv.Atoi(placeholder().FindStringSubmatch(found)[1])
			return "${{ " + w.values[i].Expr + " }}"
		})
	})
}

func (w *writer) holdsValues(t target.Target) bool {
	written := t.String()
	for i := range w.values {
		if !strings.Contains(written, placeholderOf(i)) {
			return false
		}
	}
	return true
}

// authorWrote reports whether the author wrote all the words of a text.
func (w *writer) authorWrote(text string) bool {
	words := wordsOf(text)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(w.authorWords, word) })
}

func (w *writer) mayQuote(text string) bool { return w.AnyText || w.authorWrote(text) }

type wording struct {
	text  string
	exact bool
}

// wordings are the ways to match an element's own text. Peers are the names of the elements like it.
func (w *writer) wordings(text string, peers []string) []wording {
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Co, r) })
	templated, ok := w.template(text)
	holes := placeholder().FindAllString(templated, -1)
	switch {
	case len(holes) == 0 && !ok:
		return nil
	case len(holes) == 0:
		return []wording{{text: shorten(count().ReplaceAllString(text, ""))}}
	case ok && w.fitsOtherRows(templated, peers):
		return []wording{{templated, true}, {templated, false}}
	}
	return []wording{{text: holes[0]}}
}

// fitsOtherRows reports whether the words around a value are the page's own, as in "Edit …", and not more of this row's data.
func (w *writer) fitsOtherRows(templated string, peers []string) bool {
	rest := wordsOf(placeholder().ReplaceAllString(templated, " "))
	common := slices.Concat(w.authorWords, wordsOf(strings.Join(peers, " ")))
	leads := len(rest) == 1 && !strings.HasPrefix(templated, "${{")
	return leads || !slices.ContainsFunc(rest, func(word string) bool { return !slices.Contains(common, word) })
}

// shorten keeps the first words of a long text, which match it as well.
func shorten(text string) string {
	runes := []rune(text)
	if len(runes) <= longestWords {
		return text
	}
	text = string(runes[:longestWords])
	if space := strings.LastIndexByte(text, ' '); space > 0 {
		return text[:space]
	}
	return text
}

// valueFilters are CSS for an element that shows the values. A whole cell is matched whole, so that order 7 is not order 17.
func (w *writer) valueFilters(texts []string) string {
	filters := ""
	for i, value := range w.values {
		if slices.Contains(texts, value.Text) {
			filters += ":has(:text-is(" + quote(placeholderOf(i)) + "))"
		} else if findWhole(strings.Join(texts, " "), value.Text) != nil {
			filters += ":has-text(" + quote(placeholderOf(i)) + ")"
		}
	}
	return filters
}

// rowWords are as much of a row's text as may name the row: all of it, or a piece that has one of the author's words.
func (w *writer) rowWords(text string) (string, bool) {
	if _, ok := w.template(text); !ok {
		return "", false
	}
	if w.mayQuote(text) {
		return shorten(text), true
	}
	for piece := range strings.FieldsSeq(text) {
		numbers := digits().FindAllString(piece, -1)
		if utf8.RuneCountInString(piece) >= shortestPrivate && (w.authorWrote(piece) || w.authorWrote(strings.Join(numbers, " "))) {
			return piece, true
		}
	}
	return "", false
}
