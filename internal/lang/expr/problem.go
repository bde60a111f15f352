package expr

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"

	"github.com/rpa/rpa/internal/base/fault"
)

// syntaxMessages reword expr's syntax errors, which are only strings, for a flow's author. The first match wins.
var syntaxMessages = []struct {
	pattern       *regexp.Regexp
	message, hint string
}{
	{regexp.MustCompile(`^unexpected token EOF|^unexpected end`), "the expression ends too early", "look for a missing value or closing bracket"},
	{regexp.MustCompile(`^unexpected token Operator\("="\)`), "a comparison has two equals signs", "use == or !="},
	{regexp.MustCompile(`^unexpected token Operator\("(contains|startsWith|endsWith|matches)"\)`), "$1 stands between its two values", `write it as in page.url contains "/home"`},
	{regexp.MustCompile(`^unexpected token Identifier\("(?i:(and|or|not|contains|in))"\)`), "operators are written in lower case", ""},
	{regexp.MustCompile(`^unexpected token Identifier\("(is|equals|eq)"\)`), "$1 is not an operator", "use =="},
	{regexp.MustCompile(`^unexpected token Identifier\("(includes|has|contain)"\)`), "$1 is not an operator", "use contains"},
	{regexp.MustCompile(`^unexpected token Identifier\((".*")\)`), "the expression cannot go on with $1", "put text in quotes, and an operator between two values"},
	{regexp.MustCompile(`^unexpected token Operator\("[#.]"\)`), "a selector in an expression needs quotes", `write it as in text("#id")`},
	{regexp.MustCompile(`^unexpected token \w+\((".*")\)`), "the expression cannot go on with $1", ""},
	{regexp.MustCompile(`^invalid char escape`), "this text has a backslash that escapes nothing", "put a pattern in backticks, as in `\\d+`, or double the backslash"},
	{regexp.MustCompile(`^literal not terminated`), "this quote is never closed", "close it on the same line"},
	{regexp.MustCompile(`^unrecognized character: U\+201[89CDE] '(.)'`), "$1 is a typographic quote", `use a straight one: "`},
	{regexp.MustCompile(`^unrecognized character: (U\+\w+)$`), "an expression cannot hold the character $1 outside quotes", ""},
	{regexp.MustCompile(`^unrecognized character: U\+\w+ '(.)'`), "an expression cannot hold $1 outside quotes", ""},
	{regexp.MustCompile(`^expected name`), "a name must follow the dot", `for a name with other characters, write ["the name"]`},
	{regexp.MustCompile(`^compilation failed`), "the expression is too large", "split it over several set steps"},
	{regexp.MustCompile(`^a map key must.*`), "a key must stand here", `write a record as {name: "value"}`},
	{regexp.MustCompile(`^Operator \((.*)\) and coalesce.*`), "$1 and ?? cannot be mixed", "put one of them in parentheses"},
	{regexp.MustCompile(`^invalid number of arguments \(expected (.*), got (.*)\)`), "the number of arguments must be $1, not $2", ""},
	{regexp.MustCompile(`^invalid argument for (\w+)`), "$1 cannot take a value of this kind", ""},
	{regexp.MustCompile(`%!|reflect\.`), "the function cannot take a value of this kind", ""},
	{regexp.MustCompile(`^bad number syntax: (.*)`), "$1 is not a number", "put text in quotes"},
}

func syntaxProblem(source string, err error) *fault.Error {
	problem := &fault.Error{Width: utf8.RuneCountInString(source), Message: err.Error()}
	if located, ok := errors.AsType[*file.Error](err); ok {
		problem.Offset = max(0, min(located.From, problem.Width-1))
		problem.Width, problem.Message = max(1, located.To-located.From), located.Message
	}
	for _, words := range syntaxMessages {
		if match := words.pattern.FindStringSubmatchIndex(problem.Message); match != nil {
			problem.Message, problem.Hint = string(words.pattern.ExpandString(nil, words.message, problem.Message, match)), words.hint
			return problem
		}
	}
	problem.Message = wrongArgument.ReplaceAllString(plainWords(problem.Message), "$3 needs $2 here, not $1")
	return problem
}

var (
	wrongArgument = regexp.MustCompile(`^cannot use (.*) as argument \((.*)\) to call (\w+).*`)
	goTypes       = regexp.MustCompile(`(?:type )?(map\[[\w {}]+\](?:\[\])?(?:interface \{\}|\w+)|\[\d*\](?:interface \{\}|[\w.]+)|interface \{\}|<nil>|` +
		`\*?time\.\w+|\b(?:string|bool|u?int\d*|float\d+|array|nil)\b\(?)`)
	goPhrases = strings.NewReplacer(
		"invalid operation: ", "cannot compute ", "interface conversion: ", "", "reflect: ", "", "runtime error: ", "",
		"builtin ", "", "predicate", "the test", "error parsing regexp: ", "",
	)
)

// plainWords replaces the names of Go's types in a message of expr's.
func plainWords(message string) string {
	return goTypes.ReplaceAllStringFunc(goPhrases.Replace(message), func(name string) string {
		switch name = strings.TrimPrefix(name, "type "); {
		case strings.HasSuffix(name, "("):
			return name
		case strings.HasPrefix(name, "map"):
			return string(Record)
		case strings.HasPrefix(name, "["), name == "array":
			return string(List)
		case strings.HasPrefix(name, "interface"):
			return "a value"
		}
		kinds := map[string]Kind{"string": Text, "bool": Boolean, "nil": Null, "<nil>": Null, "time.Time": Date, "time.Duration": Span, "*time.Location": "a time zone"}
		if kind, ok := kinds[name]; ok {
			return string(kind)
		}
		return string(Number)
	})
}
