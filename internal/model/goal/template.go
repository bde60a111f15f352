package goal

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

// Turning this run's values back into the ${{ }} that they came from.

// A shorter value is part of some word by chance.
const shortestTrace = 4

// template writes each value that the text holds, whole, as its expression.
func (r *recorder) template(text string) string {
	parts := r.partsOf(text)
	written := ""
	for _, part := range parts {
		if part.Expr == "" {
			written += r.fixed(part.Text)
			continue
		}
		twins := slices.ContainsFunc(r.words.values, func(other expr.Part) bool { return other.Text == part.Text && other.Expr != part.Expr })
		if twins || hasWords(r.words.literal, part.Text) {
			r.veto("the value of " + placeholder(part.Expr) + " stands in the goal twice, so it is not clear which was used")
		}
		written += placeholder(part.Expr)
	}
	return written
}

// partsOf cuts the values out of a text, the longest first.
func (r *recorder) partsOf(text string) []expr.Part {
	var longest expr.Part
	for _, value := range r.words.values {
		if len(value.Text) > len(longest.Text) && len(placesOf(text, value.Text)) > 0 {
			longest = value
		}
	}
	if longest.Text == "" {
		return []expr.Part{{Text: text}}
	}
	at := placesOf(text, longest.Text)[0]
	return slices.Concat(r.partsOf(text[:at]), []expr.Part{longest}, r.partsOf(text[at+len(longest.Text):]))
}

// fixed passes a text that is recorded as it is, and so must not depend on this run.
func (r *recorder) fixed(text string) string {
	if strings.Contains(text, "${{") || strings.Contains(text, secret.Mask) || r.run.Run.Redactor.Text(text) != text {
		r.veto("a step would hold a secret, or text that reads as an expression")
	}
	for _, value := range r.words.values {
		telling := len(value.Text) >= shortestTrace || strings.ContainsFunc(value.Text, unicode.IsDigit)
		if hasWords(text, value.Text) || telling && secret.Contains(fold(text), fold(value.Text)) {
			r.veto("the value of " + placeholder(value.Expr) + " shows up in part, or in another form")
		}
	}
	return text
}

func (r *recorder) holdsValue(text string) bool { return len(r.partsOf(text)) > 1 }

// typedTemplate is for typed text, all of which has to come from the goal.
func (r *recorder) typedTemplate(text string) string {
	for _, part := range r.partsOf(text) {
		if words := strings.TrimSpace(part.Text); part.Expr == "" && words != "" && len(placesOf(r.words.literal, words)) == 0 {
			r.veto("it typed what is neither an input, a secret nor words from the goal")
		}
	}
	return r.template(text)
}

// targetTemplate leaves a field's own label as it is: the 2 of "Address line 2" is not the quantity that was typed.
func (r *recorder) targetTemplate(locator target.Target, isField bool) target.Target {
	within := locator.Within
	locator.Within = nil
	locator = locator.MapText(func(key, text string) string {
		switch {
		case key == "role":
			return text
		case isField || key == "frame" || key == "selector" && !strings.Contains(text, ":text-is("):
			return r.fixed(text)
		}
		return r.template(text)
	})
	if within != nil {
		locator.Within = new(r.targetTemplate(*within, false))
	}
	if locator.Nth != nil {
		r.veto("an element could be named only by its position")
	}
	return locator
}

// confirmingTemplate refuses a number that the goal did not give: the next order will have another.
func (r *recorder) confirmingTemplate(text string) string {
	for _, part := range r.partsOf(text) {
		for word := range strings.FieldsSeq(part.Text) {
			if part.Expr == "" && strings.ContainsFunc(word, unicode.IsDigit) && !hasWords(r.words.literal, strings.TrimFunc(word, unicode.IsPunct)) {
				r.veto("its confirming text holds a number that may differ next time; an until would do instead")
			}
		}
	}
	return r.template(text)
}
