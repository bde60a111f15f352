package recorder

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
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
	// onto is where a drag ends.
	onto *named
	// count is how many clicks a click stands for.
	count int
	// opensChooser marks a click whose only job was to open a file chooser.
	opensChooser bool
	// files is nil until an upload's files have been copied.
	files *[]string
}

func (s *step) isSecret() bool { return s.verb == "fill" && s.report.Secret && s.text != "" }

// missing names the action if the step cannot repeat it.
func (s *step) missing() string {
	switch {
	case s.verb == "missing":
		return s.text
	case s.verb == "upload" && s.files == nil:
		return fmt.Sprintf("the upload of %q, of which no copy could be kept", s.report.Texts)
	}
	for _, element := range []*named{s.element, s.onto} {
		// A bare tag would match whatever is there.
		if element != nil && element.isGuess() && element.target.OwnWords() == "" && !strings.HasPrefix(element.target.Selector, "[") {
			return fmt.Sprintf("a %s step on a <%s> that was gone before it could be named", s.verb, element.target.Selector)
		}
	}
	return ""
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
	if what := s.missing(); what != "" {
		return flowfile.Missing(secrets.Redactor.Text(what) + " was not recorded")
	}
	if s.element == nil {
		return flowfile.Step{Line: s.line(base, secrets)}
	}
	redact := func(_, text string) string { return secrets.Redactor.Text(text) }
	located := s.element.target.MapText(redact)
	written := flowfile.Action(s.verb, located, s.fields(secrets.Text)...)
	if s.verb == "assert" {
		written.Line = "assert: " + flowfile.Expression(s.assertion(located, &secrets.Redactor))
	}
	if s.verb == "drag" {
		ends := []string{"from: " + flowfile.Target(located), "to: " + flowfile.Target(s.onto.target.MapText(redact))}
		written.Line = "drag:"
		for _, key := range slices.Concat(ends[:1], point("from_position", s.report.Position), ends[1:], point("to_position", s.report.ToPosition)) {
			written.Keys = append(written.Keys, "  "+key)
		}
	}
	if s.element.isGuess() || s.onto != nil && s.onto.isGuess() {
		written.Comment = "a guess: the element went or changed before this target could be tried"
	} else if located.Nth != nil || s.onto != nil && s.onto.target.Nth != nil {
		written.Comment = "only its position tells it from others"
	}
	return written
}

// line writes a step that has no target.
func (s *step) line(base string, secrets *flowfile.Secrets) string {
	switch s.verb {
	case "goto":
		return "goto: " + secrets.Text(flowfile.Relative(base, s.text))
	case "wait":
		return "wait: {idle: true}"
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
	case "fill", "type":
		fields = append(fields, "value: "+value(s.text))
	case "press":
		fields = append(fields, "key: "+flowfile.Text(s.text))
	case "select":
		fields = append(fields, "option: "+list(s.report.Texts))
	case "upload":
		fields = append(fields, "files: "+list(*s.files))
	case "scroll":
		fields = point("position", s.report.Position)
	case "click":
		if s.report.Button != "" {
			fields = append(fields, "button: "+flowfile.Text(s.report.Button))
		}
		if s.count > 1 {
			fields = append(fields, "count: "+strconv.Itoa(s.count))
		}
		if len(s.report.Modifiers) > 0 {
			fields = append(fields, "modifiers: "+list(s.report.Modifiers))
		}
		fields = append(fields, point("position", s.report.Position)...)
	}
	return fields
}

func point(key string, at *browser.Point) []string {
	if at == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s: {x: %.0f, y: %.0f}", key, at.X, at.Y)}
}

func (s *step) assertion(located target.Target, redactor *secret.Redactor) string {
	subject, read, text := flowfile.TargetExpression(located), s.report.Read, s.text
	switch {
	case read == "checked" && s.report.Checked:
		return "checked(" + subject + ")"
	case read == "checked":
		return "not checked(" + subject + ")"
	case read == "slider":
		return fmt.Sprintf(`attr(%s, "aria-valuenow") == %s`, subject, flowfile.Quote(text))
	case read == "editor" && redactor.Text(text) == text:
		return editorCheck(located, s.report)
	case read != "text" && read != "value" && read != "selected", redactor.Text(text) != text:
		return "visible(" + subject + ")"
	case read == "text" && (text == "" || text == located.Name+located.Text):
		return "visible(" + subject + ")"
	case read == "text" && len([]rune(text)) > longestAssertedText:
		return fmt.Sprintf("text(%s) startsWith %s", subject, flowfile.Quote(string([]rune(text)[:longestAssertedText])))
	}
	return fmt.Sprintf("%s(%s) == %s", read, subject, flowfile.Quote(text))
}

// editorCheck compares an editor's text, and that of each of its paragraphs and formatted parts, or else its lines of code.
func editorCheck(editor target.Target, content *report) string {
	check := fmt.Sprintf("text(%s) == %s", flowfile.TargetExpression(editor), flowfile.Quote(content.Text))
	if content.Selector == "" {
		return check
	}
	parts := target.Target{Selector: content.Selector, Within: &editor, Frame: editor.Frame}
	editor.Frame, editor.Describe = nil, ""
	texts := make([]string, len(content.Texts))
	for i, text := range content.Texts {
		texts[i] = flowfile.Quote(text)
	}
	got, want := "texts("+flowfile.TargetExpression(parts)+")", "["+strings.Join(texts, ", ")+"]"
	switch {
	case content.Unordered:
		return fmt.Sprintf("sort(%s) == sort(%s)", got, want)
	case content.Code:
		return got + " == " + want
	}
	return fmt.Sprintf("%s and %s == %s", check, got, want)
}
