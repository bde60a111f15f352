package selector

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
)

// Piece is a part of a selector: the author's own syntax, or a value that must stay text.
type Piece struct {
	Text  string
	Value bool
}

// Fill joins the pieces, with each value escaped for the place where it stands.
func Fill(pieces []Piece) (string, error) {
	var template strings.Builder
	f := filler{}
	for _, piece := range pieces {
		if piece.Value {
			template.WriteRune(hole)
			f.values = append(f.values, piece.Text)
		} else {
			template.WriteString(strings.ReplaceAll(piece.Text, string(hole), "\uFFFD"))
		}
	}
	if len(f.values) == 0 {
		return template.String(), nil
	}
	stages := split(template.String())
	filled := make([]string, len(stages))
	for i, s := range stages {
		filled[i] = f.stage(s)
	}
	if f.err != nil {
		return "", f.err
	}
	return strings.Join(filled, " >> "), nil
}

// filler hands out the values in order, and keeps the first refusal.
type filler struct {
	values []string
	err    error
}

func (f *filler) next() string {
	value := f.values[0]
	f.values = f.values[1:]
	return value
}

func (f *filler) refuse(value string) string {
	if f.err == nil {
		f.err = fault.Failed("the value %q cannot stand at its place in the selector", value).
			WithHint("put it inside quotes there, or use a target such as {text: ...} or {label: ...}")
	}
	return ""
}

func (f *filler) stage(s stage) string {
	if !strings.ContainsRune(s.body, hole) {
		return s.prefix + s.body
	}
	capture := ""
	if strings.HasPrefix(s.prefix, "*") {
		capture = "*"
	}
	switch s.engine {
	case "css", "css:light":
		return s.prefix + f.scan(s.body, f.inCSS)
	case "xpath", "xpath:light":
		return s.prefix + f.xpath(s.body)
	case "role", "internal:role", "internal:attr", "internal:testid":
		return s.prefix + f.scan(s.body, f.inAttributes)
	case "id", "data-testid", "data-test-id", "data-test":
		// These engines have no quoting of their own.
		return capture + "css=[" + s.engine + `="` + cssString(f.each(s.body, asIs)) + `"]`
	case "text", "text:light", "internal:text", "internal:has-text", "internal:has-not-text", "internal:label":
		return f.text(s, capture)
	}
	return s.prefix + f.each(s.body, f.word)
}

func (f *filler) text(s stage, capture string) string {
	switch {
	case isRegex(s.body):
		return s.prefix + f.each(s.body, regexText)
	case strings.HasPrefix(s.engine, "internal:") && strings.HasPrefix(s.body, `"`):
		return s.prefix + f.each(s.body, jsonString)
	case isQuoted(s.body):
		return s.prefix + f.each(s.body, backslashed.Replace)
	}
	// Unquoted text has no escapes, so it becomes the quoted form that matches in the same way.
	engine := "internal:text"
	if strings.HasPrefix(s.engine, "internal:") {
		engine = s.engine
	}
	words := f.each(s.body, asIs)
	if strings.TrimSpace(words) == "" {
		return f.refuse(words)
	}
	return capture + engine + `="` + jsonString(words) + `"i`
}

// each fills every hole of a body in the same way.
func (f *filler) each(body string, escape func(string) string) string {
	return f.scan(body, func(value string, _ position) string { return escape(value) })
}

// position is the place of a hole.
type position struct {
	before, after string
	// opened is the index in before of the quote or slash that is still open, or -1.
	opened int
}

func (f *filler) scan(body string, escape func(value string, at position) string) string {
	var out strings.Builder
	opened, escaped := -1, false
	for i, c := range body {
		switch {
		case c == hole:
			value := f.next()
			if escaped {
				// The author's backslash would cancel the first escape of the value.
				f.refuse(value)
			}
			out.WriteString(escape(value, position{before: body[:i], after: body[i+len(string(hole)):], opened: opened}))
			continue
		case escaped:
			escaped = false
		case c == '\\':
			escaped = true
		case opened >= 0:
			if c == rune(body[opened]) {
				opened = -1
			}
		case c == '"' || c == '\'' || c == '/' && strings.HasSuffix(body[:i], "="):
			opened = i
		}
		out.WriteRune(c)
	}
	return out.String()
}

var (
	wholeNumber = regexp.MustCompile(`^-?\d+$`)
	plainWord   = regexp.MustCompile(`^[\pL\pN_-]+$`)
	inNth       = regexp.MustCompile(`:nth-[a-z-]+\([^()]*$|:nth-match\(.*,\s*$`)
	backslashed = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`)
)

func (f *filler) inCSS(value string, at position) string {
	switch {
	case at.opened >= 0 && strings.HasSuffix(strings.TrimSpace(at.before[:at.opened]), ":text-matches("):
		return cssString(regexText(value))
	case at.opened >= 0:
		return cssString(value)
	case at.isWholeArgument():
		return `"` + cssString(value) + `"`
	case inNth.MatchString(at.before) && wholeNumber.MatchString(value):
		return value
	}
	continues := at.before != "" && (isNameByte(at.before[len(at.before)-1]) && !strings.HasSuffix(at.before, string(hole)))
	if value == "" && !continues || strings.HasSuffix(at.before, ":") {
		return f.refuse(value)
	}
	return cssName(value, continues)
}

// isWholeArgument reports whether the hole is all of an attribute's value, or of a text pseudo-class's argument.
func (at position) isWholeArgument() bool {
	before, after := strings.TrimSpace(at.before), strings.TrimSpace(at.after)
	if strings.HasSuffix(before, "=") {
		return strings.HasPrefix(after, "]")
	}
	return strings.HasPrefix(after, ")") && (strings.HasSuffix(before, "text(") || strings.HasSuffix(before, "text-is("))
}

func (f *filler) inAttributes(value string, at position) string {
	switch {
	case at.opened >= 0 && at.before[at.opened] == '/':
		return regexText(value)
	case at.opened >= 0:
		return backslashed.Replace(value)
	case at.isWholeArgument() && strings.HasSuffix(at.before, "name="):
		return `"` + backslashed.Replace(value) + `"`
	}
	return f.word(value)
}

// word admits only what is no syntax anywhere, for places that have no way to escape.
func (f *filler) word(value string) string {
	if !plainWord.MatchString(value) {
		return f.refuse(value)
	}
	return value
}

func asIs(value string) string { return value }

func isNameByte(c byte) bool { return c == '-' || c == '_' || c >= 0x80 || isAlphanumeric(rune(c)) }

func isAlphanumeric(c rune) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// cssName escapes a value as an identifier, or as the rest of one.
func cssName(value string, continues bool) string {
	var out strings.Builder
	for i, c := range value {
		cannotStart := i == 0 && !continues && (c == '-' || c >= '0' && c <= '9')
		if !cannotStart && (isAlphanumeric(c) || c == '-' || c == '_') {
			out.WriteRune(c)
		} else {
			fmt.Fprintf(&out, `\%x `, c)
		}
	}
	return out.String()
}

func cssString(value string) string {
	var out strings.Builder
	for _, c := range value {
		if c < ' ' || c == '"' || c == '\'' || c == '\\' {
			fmt.Fprintf(&out, `\%x `, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// regexText escapes a value for a JavaScript regular expression, leaving no quote, slash or > for the selector's parser.
func regexText(value string) string {
	var out strings.Builder
	for _, c := range value {
		if c < 0x80 && c != ' ' && !isAlphanumeric(c) || c == '\u2028' || c == '\u2029' {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

func jsonString(value string) string {
	quoted, _ := json.Marshal(value) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}
