package spec

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

var (
	parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// lineParts are a line's indentation with its dashes, its key and its value.
	lineParts = regexp.MustCompile(`^(\s*(?:-\s+)*)(?:([\pL\pN_-]+):\s+)?(.*?)\s*$`)
)

// explainSyntax finds the place and the cause of a syntax error. The parser gives neither: it names no column,
// and often the line where the enclosing list began.
func explainSyntax(src *source, err error) Diagnostic {
	match := parserMessage.FindStringSubmatch(err.Error())
	named, _ := strconv.Atoi(match[1])
	problem := match[2]
	if strings.Contains(problem, "exceeded max depth") {
		return diagnose(src.pos(named, 1, 1), fmt.Sprintf("values are nested more than %d deep", maxNesting), "move inner steps into a file for use")
	}
	line := firstFailingLine(src, named, err)
	for _, suspect := range suspectLines(src, line, named, problem) {
		if d := explainLine(src, suspect); d != nil {
			return *d
		}
	}
	parts := lineParts.FindStringSubmatch(src.line(line))
	indent := len(parts[1]) - len(strings.TrimLeft(parts[1], " \t"))
	message, hint := rewordParser(problem)
	return diagnose(src.span(line, indent, strings.TrimSpace(parts[0])), message, hint)
}

// firstFailingLine is the last line of the shortest start of the file that fails as all of it does.
func firstFailingLine(src *source, from int, whole error) int {
	from = max(1, min(from, len(src.lines)))
	return from + sort.Search(len(src.lines)-from, func(i int) bool {
		_, err := parseDocuments(src.text[:src.starts[from+i]])
		return err != nil && err.Error() == whole.Error()
	})
}

// suspectLines adds the lines where a bracket or a quote may have been opened, or a map in braces goes on.
func suspectLines(src *source, line, named int, problem string) []int {
	const longestMap = 20
	lines := []int{line}
	if strings.Contains(problem, "',' or") {
		for next := line + 1; next < line+longestMap && continuesBraces(src.line(next)); next++ {
			lines = append(lines, next)
		}
		lines = append(append(lines[1:], line), named, named+1)
	}
	for earlier := line - 1; earlier >= max(1, line-longestMap); earlier-- {
		if value := lineParts.FindStringSubmatch(src.line(earlier))[3]; value != "" && strings.Contains(`"'`, value[:1]) {
			if _, closed := closingQuote(value); !closed {
				return append([]int{earlier}, lines...)
			}
		}
	}
	return lines
}

func continuesBraces(line string) bool {
	return strings.HasPrefix(line, " ") && !strings.HasPrefix(strings.TrimSpace(line), "- ") && strings.Contains(line, "${{")
}

func rewordParser(problem string) (message, hint string) {
	has := func(words string) bool { return strings.Contains(problem, words) }
	switch {
	case has("unknown anchor"):
		return "no anchor above has the name of this alias", "define it first with &name, or put text that starts with * in quotes"
	case has("control characters"):
		return "this line holds a control character", `remove it, or write it as an escape inside double quotes, such as "\e"`
	case has("',' or '}'"), has("',' or ']'"), has("node content"):
		return "a { or [ is not closed where it should be", "separate its members with commas, and quote values that hold { } [ ] , ? or #"
	case has("expected ':'"):
		return "a key lacks its colon", "write key: value, with a space after the colon"
	case has("end of stream"), has("document indicator"):
		return "a quote is never closed", "close it"
	case has("expected key"), has("'-' indicator"), has("not allowed in this context"), has("document start"):
		return "this line does not fit the lines above it", "line up the keys of one step, and the dashes of one list; a key ends in a colon and a space"
	}
	return "this is not valid YAML", "put a value with special characters in quotes"
}

// explainLine knows the usual ways in which one line breaks YAML.
func explainLine(src *source, number int) *Diagnostic {
	line := src.line(number)
	parts := lineParts.FindStringSubmatchIndex(line)
	if tab := strings.IndexByte(line[:parts[3]], '\t'); tab >= 0 {
		return new(diagnose(src.span(number, tab, "\t"), "YAML cannot be indented with a tab", "indent with spaces"))
	}
	key, value := "", line[parts[6]:parts[7]]
	if parts[4] >= 0 {
		key = line[parts[4]:parts[5]] + ": "
	}
	if value == "" {
		return nil
	}
	found := explainValue(key, value)
	if found == nil {
		return nil
	}
	return new(diagnose(src.span(number, parts[6]+found.offset, found.text), found.message, found.hint))
}

// trap is a mistake at some text of a line's value.
type trap struct {
	offset        int
	text          string
	message, hint string
}

func explainValue(key, value string) *trap {
	cure := "quote the whole value: " + key + quote(brief(withoutComment(value)))
	switch first := value[0]; {
	case first == '!':
		message, hint := explainTag(value)
		return &trap{0, "!", message, hint}
	case first == '"' || first == '\'':
		return explainQuoted(key, value, cure)
	case first == '{' || first == '[':
		return explainBrackets(value, cure)
	case strings.IndexByte("@`%,", first) >= 0, (first == '>' || first == '|') && len(withoutComment(value)) > len("|2-"),
		first == '*' && !aliasOnly.MatchString(value):
		return &trap{0, value[:1], fmt.Sprintf("a value without quotes cannot start with %c", first), cure}
	case key == "" || first == '#':
		return nil
	case strings.HasPrefix(value, "${{") && strings.HasSuffix(strings.TrimSuffix(value, ","), "}") && parsesAlone(key+value):
		return inBraces("{" + key + value).shifted(-len("{" + key))
	}
	if colon := strings.Index(withoutComment(value)+" ", ": "); colon >= 0 {
		return &trap{colon, ":", `": " inside a value starts a YAML key`, cure}
	}
	return nil
}

var (
	aliasOnly       = regexp.MustCompile(`^\*[\w-]+\s*(#.*)?$`)
	trailingComment = regexp.MustCompile(`\s+#\s[^"']*$`)
	// flowValue is a key inside {} and its value, where that has no quotes or brackets around it.
	flowValue = regexp.MustCompile(`^[{,]\s*([\w-]+):\s+([^\s"'{\[])`)
)

func withoutComment(value string) string { return trailingComment.ReplaceAllString(value, "") }

func parsesAlone(text string) bool {
	_, err := parseDocuments(text)
	return err == nil
}

func (t *trap) shifted(by int) *trap {
	if t != nil {
		t.offset = max(0, t.offset+by)
	}
	return t
}

func explainQuoted(key, value, cure string) *trap {
	length, closed := closingQuote(value)
	rest := strings.TrimSpace(value[length:])
	switch {
	case !closed:
		return &trap{0, value[:1], "this quote is never closed", "close it at the end of the value"}
	case !parsesAlone(value[:length]):
		return badEscape(key, value[:length])
	case rest != "" && rest[0] != '#' && rest[0] != ':' && rest[0] != ',' && rest[0] != '}':
		return &trap{len(value) - len(rest), rest, "the value ends at its closing quote, but the line goes on", cure}
	}
	return nil
}

func badEscape(key, quoted string) *trap {
	at := strings.IndexByte(quoted, '\\')
	if at < 0 || quoted[0] != '"' {
		return nil
	}
	return &trap{at, `\`, "inside double quotes, a backslash starts a YAML escape", "use single quotes: " + key + quote(brief(quoted[1:len(quoted)-1]))}
}

func explainBrackets(value, cure string) *trap {
	length, closed := closingBracket(value)
	rest := strings.TrimSpace(value[length:])
	if value[0] == '[' && closed && (rest != "" && rest[0] != '#' || strings.Contains(value, "=")) && !strings.Contains(value, "${{") {
		return &trap{0, "[", "[ starts a YAML list", cure}
	}
	if found := inBraces(value); found != nil {
		return found
	}
	if template := strings.Index(value, "${{"); template >= 0 && closed && !parsesAlone(value) {
		return &trap{template, "${{", "inside [] or {}, the braces of ${{ }} are YAML's own", `quote the value: "${{ ... }}"`}
	}
	if !closed {
		return &trap{0, value[:1], fmt.Sprintf("this %c is never closed", value[0]), "close it at the end of the value"}
	}
	return nil
}

// inBraces looks for a value inside {} that needs quotes.
func inBraces(text string) *trap {
	for i := 0; i < min(len(text), maxSnippetBytes); i++ {
		if (text[i] == '"' || text[i] == '\'') && i > 0 && text[i-1] == ' ' {
			length, closed := closingQuote(text[i:])
			if closed && !parsesAlone(text[i:i+length]) {
				return badEscape("", text[i:i+length]).shifted(i)
			}
			i += length - 1
		} else if match := flowValue.FindStringSubmatchIndex(text[i:]); match != nil {
			if found := explainFlowValue(text[i+match[2]:i+match[3]], flowScalar(text[i+match[4]:])); found != nil {
				return found.shifted(i + match[4])
			}
		}
	}
	return nil
}

// flowScalar is what the author meant as one value inside {}: up to the next key, or the brace that closes the map.
func flowScalar(text string) string {
	depth := 0
	for i, c := range text {
		switch {
		case c == '{' || c == '[' || c == '(':
			depth++
		case depth > 0 && (c == '}' || c == ']' || c == ')'):
			depth--
		case depth == 0 && (c == '}' || c == ',' && wordsUpToNextKey(text[i:min(len(text), i+100)]) == ""):
			return strings.TrimSpace(text[:i])
		}
	}
	return strings.TrimSuffix(text, ",")
}

func explainFlowValue(key, value string) *trap {
	cure := fmt.Sprintf("quote the value: %s: %s", key, quote(brief(value)))
	switch special := strings.IndexAny(value, "?[]{}"); {
	case value == "":
		return nil
	case strings.Contains(value, "${{"):
		return &trap{0, value, "inside {}, the braces of ${{ }} are YAML's own", cure}
	case strings.Contains(" "+value, " #"):
		return &trap{0, value, `" #" starts a YAML comment, which hides the closing }`, cure}
	case special >= 0:
		return &trap{0, value, fmt.Sprintf("inside {}, a value with %c needs quotes", value[special]), cure}
	case strings.Contains(value, ": "):
		return &trap{0, value, `": " inside a value starts a YAML key`, cure + ", or put a comma before the next key"}
	case strings.IndexByte("@`%*!>|", value[0]) >= 0 && !aliasOnly.MatchString(value):
		return &trap{0, value, fmt.Sprintf("a value without quotes cannot start with %c", value[0]), cure}
	}
	return nil
}
