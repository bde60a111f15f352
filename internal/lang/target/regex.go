package target

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/fault"
)

// WordKeys are the keys whose value is either words or {regex: pattern}.
var WordKeys = []string{"name", "label", "text", "placeholder", "test_id", "alt", "title", "has_text"}

// IsRegex reports whether the text under a key is a pattern and not words.
func (t Target) IsRegex(key string) bool { return slices.Contains(t.Regex, key) }

// A pattern with a slash before its ^ or after its $ can never match.
var anchorInsideSlashes = regexp.MustCompile(`^/\^.*/[a-z]*$|^/.*[^\\]\$/[a-z]*$`)

// CheckPattern says why a text is not a regular expression in RE2 syntax, or gives nil.
func CheckPattern(pattern string) *fault.Error {
	_, err := regexp.Compile(pattern)
	broken, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok && anchorInsideSlashes.MatchString(pattern) && !strings.Contains(pattern, "|"):
		return slashesInPattern(pattern)
	case !ok:
		return nil
	case slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(look string) bool { return strings.Contains(pattern, look) }):
		return fault.Failed("patterns cannot look ahead or behind").WithHint("match the surroundings too, and put a group around the part to keep")
	}
	return fault.Failed("the pattern is not a regular expression: %s", broken.Code).WithHint("put a backslash before a sign that stands for itself")
}

// CheckRegex is CheckPattern for the value of a target's regex.
func CheckRegex(pattern string) *fault.Error {
	if isRegexLiteral(pattern) {
		return slashesInPattern(pattern)
	}
	return CheckPattern(pattern)
}

func slashesInPattern(pattern string) *fault.Error {
	return fault.Failed("a regular expression has no slashes around it here").WithHint("write %s", singleQuoted(withoutSlashes(pattern)))
}

// Playwright tests a regular expression against an element's raw text. These make it match as if that text were
// trimmed and each run of white space were one space.
const (
	jsStart = `^[\s\p{Cf}]*(?![\s\p{Cf}])`
	jsEnd   = `(?:^|(?<![\s\p{Cf}]))[\s\p{Cf}]*$`
	jsSpace = `\s+(?!\s)`
)

// jsRegex translates a checked RE2 pattern into a JavaScript literal. Every character other than a letter or a digit
// is written as a number, so that none can end the literal or the selector.
func jsRegex(pattern string, whole bool) string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "/(/u" // Invalid in JavaScript too, so that the search fails instead of finding nothing.
	}
	if whole {
		return "/" + jsStart + jsNode(tree) + jsEnd + "/u"
	}
	return "/" + jsNode(tree) + "/u"
}

// jsNode gives one node in a form that can stand beside any other.
func jsNode(node *syntax.Regexp) string {
	var parts []string
	for _, sub := range node.Sub {
		parts = append(parts, jsNode(sub))
	}
	switch node.Op {
	case syntax.OpLiteral:
		return jsLiteral(node.Rune, node.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return jsClass(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return `(?:` + jsSpace + `|\S)`
	case syntax.OpBeginLine, syntax.OpBeginText:
		return jsStart
	case syntax.OpEndLine, syntax.OpEndText:
		return jsEnd
	case syntax.OpWordBoundary:
		return `\b`
	case syntax.OpNoWordBoundary:
		return `\B`
	case syntax.OpNoMatch:
		return `(?!)`
	case syntax.OpConcat:
		return strings.Join(parts, "")
	}
	group := "(?:" + strings.Join(parts, "|") + ")"
	switch {
	case node.Op == syntax.OpRepeat && node.Max < 0:
		return fmt.Sprintf("%s{%d,}", group, node.Min)
	case node.Op == syntax.OpRepeat:
		return fmt.Sprintf("%s{%d,%d}", group, node.Min, node.Max)
	}
	return group + map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[node.Op]
}

func jsLiteral(runes []rune, anyCase bool) string {
	var out strings.Builder
	for i, r := range runes {
		switch {
		case unicode.IsSpace(r) && i > 0 && unicode.IsSpace(runes[i-1]):
		case unicode.IsSpace(r):
			out.WriteString(jsSpace)
		case anyCase:
			out.WriteString("[" + jsRune(r))
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				out.WriteString(jsRune(other))
			}
			out.WriteString("]")
		default:
			out.WriteString(jsRune(r))
		}
	}
	return out.String()
}

// jsClass takes pairs of a range's first and last character.
func jsClass(ranges []rune) string {
	var members strings.Builder
	space := ""
	for pair := range slices.Chunk(ranges, 2) {
		members.WriteString(jsRune(pair[0]) + "-" + jsRune(pair[1]))
		if pair[0] <= ' ' && ' ' <= pair[1] {
			space = jsSpace + "|"
		}
	}
	return `(?:` + space + `(?!\s)[` + members.String() + `])`
}

func jsRune(r rune) string {
	if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	return fmt.Sprintf(`\u{%x}`, r)
}
