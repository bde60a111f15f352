package healreview

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"
)

// encodingOf is the encoding that reads a flow's bytes and writes them back with the same byte order mark.
func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte{0xEF, 0xBB, 0xBF}):
		return utf.UTF8BOM
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}):
		return utf.UTF16(utf.LittleEndian, utf.UseBOM)
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}):
		return utf.UTF16(utf.BigEndian, utf.UseBOM)
	}
	return encoding.Nop
}

// lineBreaks are the characters that end a line for the YAML parser.
const lineBreaks = "\r\n\u0085\u2028\u2029"

// source finds the bytes of parsed nodes, for which the parser gives a start and no end.
type source struct {
	text       string
	lineStarts []int
}

func newSource(text string) source {
	s := source{text: text, lineStarts: []int{0}}
	for at := s.lineEnd(0); at < len(text); at = s.lineEnd(at) {
		at += len(s.breakAt(at))
		s.lineStarts = append(s.lineStarts, at)
	}
	return s
}

func (s source) lineEnd(from int) int {
	if length := strings.IndexAny(s.text[from:], lineBreaks); length >= 0 {
		return from + length
	}
	return len(s.text)
}

// breakAt is the line break that stands at a line's end, and empty at the end of the text.
func (s source) breakAt(at int) string {
	if strings.HasPrefix(s.text[at:], "\r\n") {
		return "\r\n"
	}
	_, size := utf8.DecodeRuneInString(s.text[at:])
	return s.text[at : at+size]
}

// newLine starts a line in the column of a key, with the line break that the text has before that key.
func (s source) newLine(key *yaml.Node) string {
	return s.breakAt(s.lineEnd(s.lineStarts[max(key.Line-2, 0)])) + strings.Repeat(" ", key.Column-1)
}

func (s source) start(node *yaml.Node) int {
	at := s.lineStarts[node.Line-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		at += size
	}
	return at
}

func (s source) end(node *yaml.Node) int {
	start := s.start(node)
	switch {
	case node.Kind == yaml.AliasNode:
		return start + len("*") + len(node.Value)
	case node.Kind == yaml.ScalarNode:
		return s.scalarEnd(node, start)
	case len(node.Content) == 0:
		return s.skip(start+1, "") + 1
	}
	end := s.end(node.Content[len(node.Content)-1])
	if node.Style&yaml.FlowStyle != 0 {
		end = s.skip(end, ",") + 1
	}
	return min(end, len(s.text))
}

func (s source) scalarEnd(node *yaml.Node, start int) int {
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return s.quotedEnd(start, `\\`, `\"`)
	case node.Style&yaml.SingleQuotedStyle != 0:
		return s.quotedEnd(start, `''`)
	case isBlockScalar(node):
		start = s.lineEnd(start)
	}
	// Folding changes only white space, so the value's other characters are those of the text.
	at := start
	for _, character := range node.Value {
		if !unicode.IsSpace(character) {
			at += strings.IndexRune(s.text[at:], character) + utf8.RuneLen(character)
		}
	}
	return at
}

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (s source) quotedEnd(start int, escapes ...string) int {
	for at := start + 1; at < len(s.text); at++ {
		escaped := false
		for _, escape := range escapes {
			escaped = escaped || strings.HasPrefix(s.text[at:], escape)
		}
		if escaped {
			at++
		} else if s.text[at] == s.text[start] {
			return at + 1
		}
	}
	return len(s.text)
}

// skip passes white space, comments and the given characters.
func (s source) skip(at int, also string) int {
	for at < len(s.text) {
		character, size := utf8.DecodeRuneInString(s.text[at:])
		switch {
		case character == '#':
			at = s.lineEnd(at)
		case unicode.IsSpace(character) || strings.ContainsRune(also, character):
			at += size
		default:
			return at
		}
	}
	return at
}

// skipBlanks passes spaces and tabs.
func (s source) skipBlanks(at int) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], " \t"))
}

// headerComment is the comment beside a block scalar's | or >, with the spaces before it.
func (s source) headerComment(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode || !isBlockScalar(node) {
		return ""
	}
	start := s.start(node)
	return strings.TrimLeft(s.text[start:s.lineEnd(start)], "|>+-0123456789")
}
