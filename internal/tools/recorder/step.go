package recorder

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/target"
)

const longestAssertedText = 120

// step is one line of the flow.
type step struct {
	verb string
	// text is the verb's one value: what was typed or pressed, an address, or a tab.
	text    string
	element *named
	report  *report
	// opensChooser marks a click whose only job was to open a file chooser.
	opensChooser bool
	// merged marks a click that stands for a double or triple one.
	merged bool
}

func (s *step) isSecret() bool { return s.verb == "fill" && s.report.Secret && s.text != "" }

// isOnOption reports a double click on a list box's option. A single click is recorded as select.
func (s *step) isOnOption() bool { return s.verb == "click" && s.report.Element.Tag == "option" }

// supersedes reports whether the step makes the one before it needless.
func (s *step) supersedes(earlier *step) bool {
	if s.verb == "upload" && earlier.opensChooser {
		return true
	}
	if s.isOnOption() {
		return earlier.verb == "select" && slices.Equal(earlier.report.Texts, []string{s.report.Element.Name})
	}
	if earlier.element == nil || s.element == nil || earlier.element.id != s.element.id {
		return false
	}
	switch s.verb {
	case "fill":
		return earlier.verb == "fill" || earlier.verb == "click"
	case "click":
		return earlier.verb == "click" && s.report.Count > 1 && s.report.Count == earlier.report.Count+1 && s.report.Element.Role != "button"
	}
	return s.verb == "select" && earlier.verb == "select"
}

func redactorOf(steps []*step) *secret.Redactor {
	redactor := &secret.Redactor{}
	for _, step := range steps {
		if step.isSecret() {
			redactor.Add(step.text)
		}
	}
	return redactor
}

// withSecretsNamed replaces a password inside other typed text, such as admin in admin@example.com, with its expression.
func withSecretsNamed(text string, secrets map[string]string, redactor *secret.Redactor) string {
	written, from := "", 0
	for _, span := range redactor.Spans(text) {
		if name := secrets[text[span.From:span.To]]; name != "" {
			written += literal(redactor.Text(text[from:span.From])) + "${{ secrets." + name + " }}"
			from = span.To
		}
	}
	return written + literal(redactor.Text(text[from:]))
}

// line writes the step as YAML. Secrets maps each secret text to its name.
func (s *step) line(base string, secrets map[string]string, redactor *secret.Redactor) string {
	value := func(text string) string {
		if name, isSecret := secrets[text]; isSecret {
			return scalar("${{ secrets." + name + " }}")
		}
		return scalar(withSecretsNamed(text, secrets, redactor))
	}
	switch s.verb {
	case "back", "forward", "reload":
		return s.verb
	case "goto":
		return "goto: " + value(relativeTo(base, s.text))
	case "tab":
		return "tab: " + s.text
	case "dialog":
		if len(s.report.Texts) > 0 {
			return "dialog: {accept: " + value(s.report.Texts[0]) + "}"
		}
		return "dialog: " + map[bool]string{true: "accept", false: "dismiss"}[s.report.Checked]
	}
	if s.element == nil {
		return "press: " + scalar(s.text)
	}
	located := s.element.target.MapText(func(_, text string) string { return redactor.Text(text) })
	remark := ""
	if s.element.seen == nil {
		remark = " # a guess: the element was gone before this target could be tried"
	} else if located.Nth != nil {
		remark = " # only its position tells it from others"
	}
	if s.verb == "assert" {
		return "assert: " + expressionScalar(s.assertion(located, redactor)) + remark
	}
	describe := located.Describe
	located.Describe = ""
	pairs := append(located.Pairs(), s.fields(value)...)
	return fmt.Sprintf("%s: {%s, describe: %s}%s", s.verb, strings.Join(pairs, ", "), target.Scalar(describe), remark)
}

func (s *step) fields(value func(string) string) []string {
	list := func(texts []string) string {
		written := make([]string, len(texts))
		for i, text := range texts {
			written[i] = value(text)
		}
		if len(written) == 1 {
			return written[0]
		}
		return "[" + strings.Join(written, ", ") + "]"
	}
	var fields []string
	switch s.verb {
	case "fill":
		fields = append(fields, "value: "+value(s.text))
	case "press":
		fields = append(fields, "key: "+scalar(s.text))
	case "select":
		fields = append(fields, "option: "+list(s.report.Texts))
	case "upload":
		fields = append(fields, "files: "+list(s.report.Texts))
	case "click":
		if s.report.Button != "" {
			fields = append(fields, "button: "+scalar(s.report.Button))
		}
		if s.merged || s.isOnOption() {
			fields = append(fields, "count: "+strconv.Itoa(s.report.Count))
		}
		if len(s.report.Modifiers) > 0 {
			fields = append(fields, "modifiers: "+list(s.report.Modifiers))
		}
		if at := s.report.Position; at != nil {
			fields = append(fields, fmt.Sprintf("position: {x: %g, y: %g}", at.X, at.Y))
		}
	}
	return fields
}

func (s *step) assertion(located target.Target, redactor *secret.Redactor) string {
	subject, read, text := targetExpression(located), s.report.Read, s.text
	switch {
	case read == "checked" && s.report.Checked:
		return "checked(" + subject + ")"
	case read == "checked":
		return "not checked(" + subject + ")"
	case read != "text" && read != "value" && read != "selected", redactor.Text(text) != text:
		return "visible(" + subject + ")"
	case read == "text" && (text == "" || text == located.Name+located.Text):
		return "visible(" + subject + ")"
	case read == "text" && len([]rune(text)) > longestAssertedText:
		return fmt.Sprintf("text(%s) startsWith %q", subject, string([]rune(text)[:longestAssertedText]))
	}
	return fmt.Sprintf("%s(%s) == %q", read, subject, text)
}

func targetExpression(t target.Target) string {
	var pairs []string
	within, frames := t.Within, t.Frame
	t.Within, t.Frame, t.Describe = nil, nil, ""
	t.MapText(func(key, text string) string {
		pairs = append(pairs, fmt.Sprintf("%s: %q", key, text))
		return text
	})
	if t.Exact {
		pairs = append(pairs, "exact: true")
	}
	if t.Nth != nil {
		pairs = append(pairs, fmt.Sprint("nth: ", *t.Nth))
	}
	if within != nil {
		pairs = append(pairs, "within: "+targetExpression(*within))
	}
	if len(frames) > 0 {
		quoted := make([]string, len(frames))
		for i, frame := range frames {
			quoted[i] = strconv.Quote(frame)
		}
		pairs = append(pairs, "frame: ["+strings.Join(quoted, ", ")+"]")
	}
	if len(pairs) == 1 && t.Selector != "" {
		return strconv.Quote(t.Selector)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func expressionScalar(expression string) string {
	if strings.Contains(expression, ": ") || strings.Contains(expression, " #") {
		return "'" + strings.ReplaceAll(expression, "'", "''") + "'"
	}
	return expression
}

var plainPath = regexp.MustCompile(`^/[\w./-]*$`)

func scalar(text string) string {
	if plainPath.MatchString(text) {
		return text
	}
	return target.Scalar(text)
}

func relativeTo(base, address string) string {
	rest, under := strings.CutPrefix(address, base)
	switch {
	case under && rest == "":
		return "/"
	case under && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//"):
		return rest
	}
	return address
}
