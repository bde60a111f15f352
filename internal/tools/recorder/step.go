package recorder

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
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

// secretsOf gives the passwords of the steps. Only those of the finished ones are looked for inside other text.
func secretsOf(steps []*step, finished int) *flowfile.Secrets {
	secrets := &flowfile.Secrets{}
	for i, step := range steps {
		if step.isSecret() && i < finished {
			secrets.Add(step.text)
		} else if step.isSecret() {
			secrets.Name(step.text)
		}
	}
	return secrets
}

func (s *step) written(base string, secrets *flowfile.Secrets) flowfile.Step {
	if s.element == nil {
		return flowfile.Step{Line: s.line(base, secrets)}
	}
	located := s.element.target.MapText(func(_, text string) string { return secrets.Redactor.Text(text) })
	written := flowfile.Action(s.verb, located, s.fields(secrets.Text)...)
	if s.verb == "assert" {
		written.Line = "assert: " + flowfile.Expression(s.assertion(located, &secrets.Redactor))
	}
	if s.element.seen == nil {
		written.Comment = "a guess: the element was gone before this target could be tried"
	} else if located.Nth != nil {
		written.Comment = "only its position tells it from others"
	}
	return written
}

// line writes a step that has no target.
func (s *step) line(base string, secrets *flowfile.Secrets) string {
	switch s.verb {
	case "goto":
		return "goto: " + secrets.Text(flowfile.Relative(base, s.text))
	case "tab":
		return "tab: " + s.text
	case "dialog":
		if len(s.report.Texts) > 0 {
			return "dialog: {accept: " + secrets.Text(s.report.Texts[0]) + "}"
		}
		return "dialog: " + map[bool]string{true: "accept", false: "dismiss"}[s.report.Checked]
	case "press":
		return "press: " + flowfile.Text(s.text)
	}
	return s.verb
}

func (s *step) fields(value func(string) string) []string {
	list := func(texts []string) string {
		written := make([]string, len(texts))
		for i, text := range texts {
			written[i] = value(text)
		}
		return flowfile.List(written)
	}
	var fields []string
	switch s.verb {
	case "fill":
		fields = append(fields, "value: "+value(s.text))
	case "press":
		fields = append(fields, "key: "+flowfile.Text(s.text))
	case "select":
		fields = append(fields, "option: "+list(s.report.Texts))
	case "upload":
		fields = append(fields, "files: "+list(s.report.Texts))
	case "click":
		if s.report.Button != "" {
			fields = append(fields, "button: "+flowfile.Text(s.report.Button))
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
	subject, read, text := flowfile.TargetExpression(located), s.report.Read, s.text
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
		return fmt.Sprintf("text(%s) startsWith %s", subject, flowfile.Quote(string([]rune(text)[:longestAssertedText])))
	}
	return fmt.Sprintf("%s(%s) == %s", read, subject, flowfile.Quote(text))
}
