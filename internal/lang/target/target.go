// Package target is the way a flow names an element, and its translation to a Playwright selector.
package target

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Target has at most one of Selector, Role, Label, Text, Placeholder, TestID, Alt and Title.
// Its YAML form is the one that flows use.
type Target struct {
	Selector    string   `yaml:"selector,omitempty"`
	Role        string   `yaml:"role,omitempty"`
	Name        string   `yaml:"name,omitempty"`
	Label       string   `yaml:"label,omitempty"`
	Text        string   `yaml:"text,omitempty"`
	Placeholder string   `yaml:"placeholder,omitempty"`
	TestID      string   `yaml:"test_id,omitempty"`
	Alt         string   `yaml:"alt,omitempty"`
	Title       string   `yaml:"title,omitempty"`
	Exact       bool     `yaml:"exact,omitempty"`
	HasText     string   `yaml:"has_text,omitempty"`
	Nth         *int     `yaml:"nth,omitempty"`
	Within      *Target  `yaml:"within,omitempty"`
	Frame       []string `yaml:"frame,omitempty"`
	Describe    string   `yaml:"describe,omitempty"`
	// Regex lists the keys whose text is a regular expression. Lock files never hold one.
	Regex []string `yaml:"-"`
}

// Locates reports whether the target has a locator, and not only words for the model.
func (t Target) Locates() bool {
	return t.Selector+t.Role+t.Label+t.Text+t.Placeholder+t.TestID+t.Alt+t.Title != ""
}

// OwnWords joins the words that name the element itself, without has_text and within.
func (t Target) OwnWords() string {
	return t.Name + t.Label + t.Text + t.Placeholder + t.Alt + t.Title
}

// MapText returns a copy in which change has rewritten each non-empty text. Key is the text's key in a flow,
// which is "regex" for a regular expression.
func (t Target) MapText(change func(key, text string) string) Target {
	for _, field := range t.textFields() {
		if t.IsRegex(field.key) {
			*field.text = change("regex", *field.text)
		} else if *field.text != "" {
			*field.text = change(field.key, *field.text)
		}
	}
	if t.Frame != nil {
		frames := make([]string, len(t.Frame))
		for i, frame := range t.Frame {
			frames[i] = change("frame", frame)
		}
		t.Frame = frames
	}
	if t.Within != nil {
		t.Within = new(t.Within.MapText(change))
	}
	return t
}

// WithoutRegex returns a copy in which the target's own regular expressions are empty, for code that compares words.
func (t Target) WithoutRegex() Target {
	for _, field := range t.textFields() {
		if t.IsRegex(field.key) {
			*field.text = ""
		}
	}
	t.Regex = nil
	return t
}

type textField struct {
	key  string
	text *string
}

func (t *Target) textFields() []textField {
	return []textField{
		{"selector", &t.Selector}, {"role", &t.Role}, {"name", &t.Name}, {"label", &t.Label},
		{"text", &t.Text}, {"placeholder", &t.Placeholder}, {"test_id", &t.TestID}, {"alt", &t.Alt},
		{"title", &t.Title}, {"has_text", &t.HasText}, {"describe", &t.Describe},
	}
}

// String is the target as one line of YAML that can be pasted into a flow.
func (t Target) String() string {
	pairs := t.Pairs()
	if len(pairs) == 1 && t.Selector != "" {
		return jsonvalue.JSON(t.Selector)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

// Pairs are the target's keys as "key: value", each safe inside YAML's braces.
func (t Target) Pairs() []string {
	var pairs []string
	for _, field := range t.textFields() {
		if t.IsRegex(field.key) {
			pairs = append(pairs, field.key+": {regex: "+singleQuoted(*field.text)+"}")
		} else if *field.text != "" && field.key != "describe" {
			pairs = append(pairs, field.key+": "+Scalar(*field.text))
		}
	}
	if t.Exact {
		pairs = append(pairs, "exact: true")
	}
	if t.Nth != nil {
		pairs = append(pairs, "nth: "+strconv.Itoa(*t.Nth))
	}
	if t.Within != nil {
		pairs = append(pairs, "within: "+t.Within.String())
	}
	if len(t.Frame) > 0 {
		frames := make([]string, len(t.Frame))
		for i, frame := range t.Frame {
			frames[i] = Scalar(frame)
		}
		list := strings.Join(frames, ", ")
		if len(frames) > 1 {
			list = "[" + list + "]"
		}
		pairs = append(pairs, "frame: "+list)
	}
	if t.Describe != "" {
		pairs = append(pairs, "describe: "+Scalar(t.Describe))
	}
	return pairs
}

var (
	plainScalar = regexp.MustCompile(`^\pL([\pL\pM\pN _./()-]*[\pL\pM\pN.)])?$`)
	yamlKeyword = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

// Scalar writes text as a YAML scalar that reads back the same, inside braces too.
func Scalar(text string) string {
	if plainScalar.MatchString(text) && !yamlKeyword.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
