package flowfile

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

var (
	// unfilled is what would be filled in, or refused by validation as an attempt at that.
	unfilled      = lazy.Regexp(`\$\{\{|(\{\{|\$\{)\s*(inputs|secrets|vars|page|loop)\.`)
	plainAddress  = lazy.Regexp(`^(/|https?://\w)([\w./:-]*[\w./-])?$`)
	bareReference = lazy.Regexp(`^(inputs|secrets|vars)\.`)
	// plainExpression is what YAML takes as text, outside braces, if it holds no ": " or " #".
	plainExpression = lazy.Regexp(`^[a-z(].*[^\s:]$`)
)

// Literal gives the template that stands for this very text.
func Literal(text string) string {
	return unfilled().ReplaceAllStringFunc(text, func(opener string) string { return "${{ " + strconv.Quote(opener) + " }}" })
}

// Text writes a text as YAML, so that a step gets these very characters.
func Text(text string) string { return Scalar(Literal(text)) }

// Scalar writes a template as YAML that may stand inside braces too.
func Scalar(template string) string {
	switch {
	case plainAddress().MatchString(template):
		return template
	case bareReference().MatchString(template):
		return strconv.Quote(template)
	case strings.ContainsAny(template, `"\`) && isPrintable(template):
		return singleQuoted(template)
	}
	return target.Scalar(template)
}

// List joins values that are YAML already. A single one stands alone.
func List(values []string) string {
	if len(values) == 1 {
		return values[0]
	}
	return "[" + strings.Join(values, ", ") + "]"
}

// Expression writes an expression as YAML, for a key such as assert or if. It may not stand inside braces.
func Expression(source string) string {
	switch {
	case !isPrintable(source):
		return strconv.Quote(source)
	case plainExpression().MatchString(source) && !strings.Contains(source, ": ") && !strings.Contains(source, " #"):
		return source
	}
	return singleQuoted(source)
}

// Quote gives an expression for this very text.
func Quote(text string) string {
	// Validation takes ${{ }} inside an expression's text for a mistake.
	return strings.ReplaceAll(strconv.Quote(text), "${{", `${" + "{`)
}

// Concat gives an expression for what a template is filled in to.
func Concat(template string) string {
	parts, err := expr.Scan(template)
	if err != nil {
		return Quote(template)
	}
	var terms []string
	text := ""
	for _, part := range parts {
		if literal, err := strconv.Unquote(part.Expr); part.Expr == "" || err == nil {
			text += part.Text + literal
			continue
		}
		if text != "" {
			terms = append(terms, Quote(text))
		}
		if text = ""; !strings.HasPrefix(part.Expr, "secrets.") {
			part.Expr = "string(" + part.Expr + ")"
		}
		terms = append(terms, part.Expr)
	}
	if text != "" || len(terms) == 0 {
		terms = append(terms, Quote(text))
	}
	return strings.Join(terms, " + ")
}

// Relative gives an address as a path where it lies under the base URL.
func Relative(base, address string) string {
	rest, under := strings.CutPrefix(address, base)
	switch {
	case base == "" || !under:
	case rest == "":
		return "/"
	case strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//"):
		return rest
	}
	return address
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) })
}

// comment keeps a text on one line.
func comment(text string) string {
	words := strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) })
	return strings.TrimSpace("# " + strings.Join(words, " "))
}
