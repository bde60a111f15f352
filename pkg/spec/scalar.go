package spec

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// scalarStyle is how a scalar was typed.
type scalarStyle uint8

const (
	plain scalarStyle = iota
	singleQuoted
	doubleQuoted
	block
)

func styleOf(node *yaml.Node) scalarStyle {
	switch {
	case node.Style&yaml.SingleQuotedStyle != 0:
		return singleQuoted
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return doubleQuoted
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return block
	}
	return plain
}

var decimalDigits = regexp.MustCompile(`^[-+]?\d+$`)

// typeScalar reads 010 as ten, as YAML 1.2 does. What no number can hold exactly stays text.
func typeScalar(node *yaml.Node) (Kind, any) {
	switch node.ShortTag() {
	case "!!null":
		return KindNull, nil
	case "!!bool":
		return KindBoolean, strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		var real float64
		if whole, err := strconv.Atoi(node.Value); err == nil {
			return KindNumber, whole
		} else if decimalDigits.MatchString(node.Value) || node.Decode(&real) != nil || math.IsNaN(real) || math.IsInf(real, 0) {
			return KindText, nil
		}
		if real == math.Trunc(real) && math.Abs(real) <= min(1<<53, math.MaxInt) {
			return KindNumber, int(real)
		}
		return KindNumber, real
	}
	return KindText, nil
}

// spelledWidth is how many characters of rest, the line from a node's start on, belong to the node.
func spelledWidth(node *yaml.Node, rest string) int {
	const longestUnderline = 200
	switch {
	case node.Kind == yaml.ScalarNode && styleOf(node) == plain && strings.HasPrefix(rest, node.Value):
		return utf8.RuneCountInString(node.Value)
	case node.Kind == yaml.ScalarNode && (styleOf(node) == singleQuoted || styleOf(node) == doubleQuoted):
		rest = rest[:quotedLength(rest)]
	case node.Kind != yaml.ScalarNode:
		rest = rest[:min(len(rest), longestUnderline)]
		if node.Style&yaml.FlowStyle != 0 {
			rest = rest[:bracketedLength(rest)]
		}
	}
	return utf8.RuneCountInString(strings.TrimRight(rest, " \t"))
}

// quotedLength is the length of the quoted scalar that text starts with, or all of it where the quote stays open.
func quotedLength(text string) int {
	length, _ := closingQuote(text)
	return length
}

func closingQuote(text string) (length int, closed bool) {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1, true
		}
	}
	return len(text), false
}

// bracketedLength is the length of the {} or [] that text starts with, or all of it where that stays open.
func bracketedLength(text string) int {
	length, _ := closingBracket(text)
	return length
}

func closingBracket(text string) (length int, closed bool) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			if i > 0 && strings.IndexByte(" [{,:", text[i-1]) >= 0 {
				i += quotedLength(text[i:]) - 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

// within is the source position of some characters of a scalar's Text. Quoting, escapes and folding change a text's length
// but not the order of its visible characters, so it is those that are counted.
func (v *Value) within(offset, width int) Pos {
	before, inside := 0, 0
	for i, c := range []rune(v.Text) {
		switch {
		case unicode.IsSpace(c):
		case i < offset:
			before++
		case i < offset+width:
			inside++
		}
	}
	found := v.Pos
	v.eachVisible(func(index, line, col, size int) bool {
		if index <= before {
			found = v.Pos.src.pos(line, col, size)
		} else if line == found.Line {
			found.Width = col + size - found.Col
		}
		return index+1 < before+max(inside, 1)
	})
	return found
}

// eachVisible gives the place in the source of each character of Text that is not white space.
func (v *Value) eachVisible(visit func(index, line, col, size int) bool) {
	src, line, col := v.Pos.src, v.Pos.Line, v.Pos.Col
	if v.style == block {
		line, col = line+1, 1
	} else if v.style != plain {
		col++
	}
	for index := 0; line <= len(src.lines); line, col = line+1, 1 {
		for rest := src.from(line, col); rest != ""; {
			c, length := v.style.next(rest)
			size := utf8.RuneCountInString(rest[:length])
			if !unicode.IsSpace(c) {
				if !visit(index, line, col, size) {
					return
				}
				index++
			}
			rest, col = rest[length:], col+size
		}
	}
}

// next reads one character, or the escape that stands for one.
func (s scalarStyle) next(text string) (c rune, length int) {
	switch {
	case s == singleQuoted && strings.HasPrefix(text, "''"):
		return '\'', 2
	case s == doubleQuoted && text[0] == '\\':
		if c, _, tail, err := strconv.UnquoteChar(text, '"'); err == nil {
			return c, len(text) - len(tail)
		}
		return ' ', 1
	}
	return utf8.DecodeRuneInString(text)
}

// quote writes text as a YAML scalar, for a hint that can be pasted.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}

// shorten cuts an author's text for a message.
func shorten(text string) string {
	const longest = 100
	line, _, cut := strings.Cut(text, "\n")
	if offset := len(line); offset > longest {
		line, cut = strings.ToValidUTF8(line[:longest], ""), true
	}
	if cut {
		return line + "..."
	}
	return line
}
