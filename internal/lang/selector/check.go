package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
)

// ErrProse is the cause of a Check error for words that were probably meant as the element's text.
// That error has no hint, because only the caller knows how the target should be written.
var ErrProse = errors.New("reads as words, but a string here is a selector")

var engines = []string{"css", "xpath", "text", "role", "id", "data-testid", "data-test-id", "data-test", "nth", "visible"}

// targetKeys are what people write before an = when they mean a key of a target.
var targetKeys = []string{"label", "placeholder", "alt", "title", "test_id", "name"}

// Check looks for what is certainly wrong with a selector. The texts of its values are not looked at.
func Check(pieces []Piece) *fault.Error {
	var template strings.Builder
	for _, piece := range pieces {
		if piece.Value {
			template.WriteRune(hole)
		} else {
			template.WriteString(piece.Text)
		}
	}
	text := strings.TrimSpace(template.String())
	if text == string(hole) {
		return &fault.Error{
			Message: "a value cannot be a whole selector, because it always stays text",
			Hint:    `say what the value is, as in {text: "${{ ... }}"} or "#${{ ... }}"`,
		}
	}
	stages := split(text)
	for _, s := range stages {
		if mistake := s.check(); mistake != nil {
			if len(stages) > 1 && errors.Is(mistake, ErrProse) {
				return fault.Failed("%s", mistake.Message) // One part of a chain is not a whole target.
			}
			return mistake
		}
	}
	return nil
}

func (s stage) check() *fault.Error {
	engine := strings.TrimSuffix(s.engine, ":light")
	switch {
	case strings.TrimSpace(s.body) == "":
		return &fault.Error{Message: "the selector has an empty part", Hint: "put a selector on both sides of each >>, and a value after each ="}
	case engine == "css":
		return checkCSS(s.body)
	case engine == "xpath":
		return checkBrackets(xpathStringOrHole.ReplaceAllString(s.body, "x"))
	case engine == "role":
		if strings.Contains(s.body, "=/") {
			return nil // A regular expression may hold any bracket.
		}
		return checkBrackets(cssQuoted.ReplaceAllString(s.body, "x"))
	case slices.Contains(targetKeys, engine):
		mistake := &fault.Error{Message: fmt.Sprintf("selectors have no %s= form", engine), Hint: fmt.Sprintf("write {%s: %s}", engine, unhole(s.body))}
		if engine == "name" {
			mistake.Hint = fmt.Sprintf(`for the attribute, write "[name=%s]"`, unhole(s.body))
		}
		return mistake
	case !slices.Contains(engines, engine) && !strings.HasPrefix(engine, "internal:") && engine != "aria-ref":
		return &fault.Error{Message: fmt.Sprintf("selectors have no %s= form", engine), Hint: suggest.Hint(engine, engines, "before an = may stand")}
	}
	return nil
}

var (
	cssQuoted   = regexp.MustCompile(`(?s)\\[0-9a-fA-F]{1,6} ?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
	cssBrackets = regexp.MustCompile(`\[[^\]]*\]`)
	onlyWords   = regexp.MustCompile(`^[^#\[\]:>*+~=@/\\]*$`)
	classDot    = regexp.MustCompile(`\.[\pL_` + string(hole) + `-]`)
	digitFirst  = regexp.MustCompile(`[#.]\d[\w-]*`)
	jQueryOnly  = regexp.MustCompile(`:(contains|eq|first|last)(\(|$|[^\w-])`)

	playwrightCall = regexp.MustCompile(`^(?:page\.)?(getBy\w+|get_by_\w+|locator)\(`)
)

func checkCSS(body string) *fault.Error {
	if call := playwrightCall.FindStringSubmatch(body); call != nil {
		return &fault.Error{Message: call[1] + " is Playwright's code, not a selector", Hint: "write a selector alone, or a map such as {role: button, name: Save} or {label: Email}"}
	}
	if first, _ := utf8.DecodeRuneInString(body); strings.ContainsRune("“”„‘’", first) {
		return &fault.Error{Message: fmt.Sprintf("%c is a typographic quote", first), Hint: `use a straight one: "`}
	}
	if isProse(body) {
		return fault.Failed("%q %w", unhole(body), ErrProse)
	}
	if strings.HasPrefix(body, "/") || strings.HasPrefix(body, "./") {
		return &fault.Error{Message: "only an XPath that starts with // is known as one", Hint: "write xpath=" + unhole(body)}
	}
	bare := cssQuoted.ReplaceAllString(body, "x")
	if mistake := checkBrackets(bare); mistake != nil {
		return mistake
	}
	if strings.Contains(bare, "[@") {
		return &fault.Error{Message: "[@...] is XPath, but this selector is CSS", Hint: "drop the @, or start the selector with //"}
	}
	bare = strings.TrimSpace(cssBrackets.ReplaceAllString(bare, "[]"))
	if name := digitFirst.FindString(bare); name != "" {
		fix := map[byte]string{'#': "id=", '.': "class~="}[name[0]]
		return &fault.Error{Message: fmt.Sprintf("in CSS, %s cannot start with a digit", name), Hint: fmt.Sprintf("write [%s'%s']", fix, name[1:])}
	}
	if match := jQueryOnly.FindStringSubmatch(bare); match != nil {
		fix := "use nth in a target: {selector: ..., nth: 0}"
		if match[1] == "contains" {
			fix = "use :has-text(...)"
		}
		return &fault.Error{Message: fmt.Sprintf(":%s is jQuery's, and no part of CSS", match[1]), Hint: fix}
	}
	if last := bare[len(bare)-1:]; strings.Contains(">+~,.#:", last) {
		return &fault.Error{Message: fmt.Sprintf("the selector ends in %q", last), Hint: "finish it, or drop that character"}
	}
	return nil
}

// isProse tells words from a CSS selector that holds only element names, such as "nav a".
func isProse(body string) bool {
	if !onlyWords.MatchString(strings.TrimSuffix(body, ":")) || classDot.MatchString(body) {
		return false
	}
	for word := range strings.FieldsFuncSeq(body, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		if !isElement(word) && !strings.ContainsRune(word, hole) {
			return true
		}
	}
	return false
}

func checkBrackets(bare string) *fault.Error {
	const opening, closing = "([", ")]"
	var open []byte
	for _, c := range []byte(bare) {
		switch {
		case c == '"' || c == '\'':
			return &fault.Error{Message: fmt.Sprintf("the selector has a %c that is never closed", c), Hint: "close the quote"}
		case strings.IndexByte(opening, c) >= 0:
			open = append(open, closing[strings.IndexByte(opening, c)])
		case strings.IndexByte(closing, c) >= 0:
			if len(open) == 0 || open[len(open)-1] != c {
				return &fault.Error{Message: fmt.Sprintf("the selector has a %c that closes nothing", c), Hint: "check its brackets"}
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return &fault.Error{Message: fmt.Sprintf("the selector lacks a %c", open[len(open)-1]), Hint: "check its brackets"}
	}
	return nil
}

func unhole(text string) string { return strings.ReplaceAll(text, string(hole), "${{ ... }}") }
