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
	// oddSpace is a no-break space where YAML needs a real one: in the indentation, or after a dash or the first key.
	oddSpace = regexp.MustCompile("^[ -]*(?:[\\w-]+:)?(\u00a0)")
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
	if line > 1 && oddSpace.MatchString(src.line(line-1)) {
		return []int{line - 1}
	}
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
	if strings.HasPrefix(line, "```") {
		return new(diagnose(src.span(number, 0, line), "this line is a Markdown code fence, not YAML", "remove it, and the one at the end"))
	}
	if strings.HasPrefix(line, "<<<<<<< ") {
		return new(diagnose(src.span(number, 0, line), "a merge conflict starts here", "keep one side, and remove the lines of <, = and >"))
	}
	if d := explainOddSpace(src, number); d != nil {
		return d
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

func explainOddSpace(src *source, number int) *Diagnostic {
	line := src.line(number)
	if space := oddSpace.FindStringSubmatchIndex(line); space != nil {
		at := src.span(number, space[2], line[space[2]:space[3]])
		return new(diagnose(at, "this is a no-break space, which YAML takes for a letter", "type an ordinary space; text copied from a web page often has these"))
	}
	return nil
}
