package recorder

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// mergedWith gives one step that does the work of the step before and this one, or nil.
// It names the element as it was before anything was done to it.
func (s *step) mergedWith(earlier *step) *step {
	if s.element == nil || earlier.element == nil {
		return nil
	}
	same, merged := s.element.id == earlier.element.id, *s
	merged.element = earlier.element
	switch verbs := earlier.verb + " " + s.verb; {
	case verbs == "click click" && s.report.Again:
		merged.report = earlier.report
	case verbs == "select click" && s.report.Element.Tag == "option" && slices.Equal(earlier.report.Texts, []string{s.report.Element.Name}):
		// The first half of a double click on an option selects it.
		return s
	case verbs == "click upload" && earlier.opensChooser:
	case !same:
		return nil
	case verbs == "click hover", verbs == "hover hover":
		// The pointer is there already.
		return earlier
	case verbs == "type type":
		merged.text = earlier.text + s.text
	case verbs == "type press" && s.text == "Backspace":
		// After any other character an editor may undo its own formatting instead.
		last, size := utf8.DecodeLastRuneInString(earlier.text)
		if size == len(earlier.text) || !unicode.IsLetter(last) && !unicode.IsDigit(last) {
			return nil
		}
		merged = *earlier
		merged.text = earlier.text[:len(earlier.text)-size]
	case verbs != "fill fill" && verbs != "click fill" && verbs != "select select":
		return nil
	}
	return &merged
}
