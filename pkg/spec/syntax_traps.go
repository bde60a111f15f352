package spec

import (
	"fmt"
	"regexp"
	"strings"
)

// trap is a common YAML mistake, with its position inside a line's value.
type trap struct {
	offset        int
	text          string
	message, hint string
}

func explainValue(key, value string) *trap {
	fix := "quote the whole value: " + key + quote(shorten(withoutComment(value)))
	switch first := value[0]; {
	case first == '!':
		message, hint := explainTag(value)
		return &trap{0, "!", message, hint}
	case first == '"' || first == '\'':
		return explainQuoted(key, value, fix)
	case first == '{' || first == '[':
		return explainBrackets(value, fix)
	case strings.IndexByte("@`%,", first) >= 0, (first == '>' || first == '|') && len(withoutComment(value)) > len("|2-"),
		first == '*' && !aliasOnly.MatchString(value):
		return &trap{0, value[:1], fmt.Sprintf("a value without quotes cannot start with %c", first), fix}
	case key == "" || first == '#':
		return nil
	case strings.HasPrefix(value, "${{") && strings.HasSuffix(strings.TrimSuffix(value, ","), "}") && parsesAlone(key+value):
		return inBraces("{" + key + value).shifted(-len("{" + key))
	}
	if colon := strings.Index(withoutComment(value)+" ", ": "); colon >= 0 {
		return &trap{colon, ":", `": " inside a value starts a YAML key`, fix}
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

func explainQuoted(key, value, fix string) *trap {
	length, closed := closingQuote(value)
	rest := strings.TrimSpace(value[length:])
	switch {
	case !closed:
		return &trap{0, value[:1], "this quote is never closed", "close it at the end of the value"}
	case !parsesAlone(value[:length]):
		return badEscape(key, value[:length])
	case rest != "" && rest[0] != '#' && rest[0] != ':' && rest[0] != ',' && rest[0] != '}':
		return &trap{len(value) - len(rest), rest, "the value ends at its closing quote, but the line goes on", fix}
	}
	return nil
}

func badEscape(key, quoted string) *trap {
	at := strings.IndexByte(quoted, '\\')
	if at < 0 || quoted[0] != '"' {
		return nil
	}
	return &trap{at, `\`, "inside double quotes, a backslash starts a YAML escape", "use single quotes: " + key + quote(shorten(quoted[1:len(quoted)-1]))}
}

func explainBrackets(value, fix string) *trap {
	length, closed := closingBracket(value)
	rest := strings.TrimSpace(value[length:])
	if value[0] == '[' && closed && (rest != "" && rest[0] != '#' || strings.Contains(value, "=")) && !strings.Contains(value, "${{") {
		return &trap{0, "[", "[ starts a YAML list", fix}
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
	fix := fmt.Sprintf("quote the value: %s: %s", key, quote(shorten(value)))
	switch special := strings.IndexAny(value, "?[]{}"); {
	case value == "":
		return nil
	case strings.Contains(value, "${{"):
		return &trap{0, value, "inside {}, the braces of ${{ }} are YAML's own", fix}
	case strings.Contains(" "+value, " #"):
		return &trap{0, value, `" #" starts a YAML comment, which hides the closing }`, fix}
	case special >= 0:
		return &trap{0, value, fmt.Sprintf("inside {}, a value with %c needs quotes", value[special]), fix}
	case strings.Contains(value, ": "):
		return &trap{0, value, `": " inside a value starts a YAML key`, fix + ", or put a comma before the next key"}
	case strings.IndexByte("@`%*!>|", value[0]) >= 0 && !aliasOnly.MatchString(value):
		return &trap{0, value, fmt.Sprintf("a value without quotes cannot start with %c", value[0]), fix}
	}
	return nil
}
