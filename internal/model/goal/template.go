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

// A shorter value may be part of some word by chance.
const shortestDistinctive = 4

// template writes each value that the text holds, whole, as its expression.
func (sv *saver) template(text string) string {
	parts := sv.partsOf(text)
	written := ""
	for _, part := range parts {
		if part.Expr == "" {
			written += sv.fixed(part.Text)
			continue
		}
		twins := slices.ContainsFunc(sv.words.values, func(other expr.Part) bool { return other.Text == part.Text && other.Expr != part.Expr })
		if twins || hasWords(sv.words.literal, part.Text) {
			sv.refuse("the value of " + placeholder(part.Expr) + " stands in the goal twice, so it is not clear which was used")
		}
		written += placeholder(part.Expr)
	}
	return written
}

// partsOf cuts the values out of a text, the longest first.
func (sv *saver) partsOf(text string) []expr.Part {
	var longest expr.Part
	for _, value := range sv.words.values {
		if len(value.Text) > len(longest.Text) && len(placesOf(text, value.Text)) > 0 {
			longest = value
		}
	}
	if longest.Text == "" {
		return []expr.Part{{Text: text}}
	}
	at := placesOf(text, longest.Text)[0]
	return slices.Concat(sv.partsOf(text[:at]), []expr.Part{longest}, sv.partsOf(text[at+len(longest.Text):]))
}

// fixed checks a text that is saved as it is, and so must not depend on this run.
func (sv *saver) fixed(text string) string {
	if strings.Contains(text, "${{") || strings.Contains(text, secret.Mask) || sv.goalStep.Run.Redactor.Text(text) != text {
		sv.refuse("a step would hold a secret, or text that reads as an expression")
	}
	for _, value := range sv.words.values {
		distinctive := len(value.Text) >= shortestDistinctive || strings.ContainsFunc(value.Text, unicode.IsDigit)
		if hasWords(text, value.Text) || distinctive && secret.Contains(fold(text), fold(value.Text)) {
			sv.refuse("the value of " + placeholder(value.Expr) + " shows up in part, or in another form")
		}
	}
	return text
}

func (sv *saver) holdsValue(text string) bool { return len(sv.partsOf(text)) > 1 }

// typedTemplate is for typed text, all of which has to come from the goal.
func (sv *saver) typedTemplate(text string) string {
	for _, part := range sv.partsOf(text) {
		if words := strings.TrimSpace(part.Text); part.Expr == "" && words != "" && len(placesOf(sv.words.literal, words)) == 0 {
			sv.refuse("it typed what is neither an input, a secret nor words from the goal")
		}
	}
	return sv.template(text)
}

// targetTemplate leaves a field's own label as it is: the 2 of "Address line 2" is not the quantity that was typed.
func (sv *saver) targetTemplate(locator target.Target, isField bool) target.Target {
	within := locator.Within
	locator.Within = nil
	locator = locator.MapText(func(key, text string) string {
		switch {
		case key == "role":
			return text
		case isField || key == "frame" || key == "selector" && !strings.Contains(text, ":text-is("):
			return sv.fixed(text)
		}
		return sv.template(text)
	})
	if within != nil {
		locator.Within = new(sv.targetTemplate(*within, false))
	}
	if locator.Nth != nil {
		sv.refuse("an element could be named only by its position")
	}
	return locator
}

// confirmingTemplate refuses a number that the goal did not give: the next order will have another.
func (sv *saver) confirmingTemplate(text string) string {
	for _, part := range sv.partsOf(text) {
		for word := range strings.FieldsSeq(part.Text) {
			if part.Expr == "" && strings.ContainsFunc(word, unicode.IsDigit) && !hasWords(sv.words.literal, strings.TrimFunc(word, unicode.IsPunct)) {
				sv.refuse("its confirming text holds a number that may differ next time; an until would do instead")
			}
		}
	}
	return sv.template(text)
}
