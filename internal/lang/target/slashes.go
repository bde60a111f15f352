package target

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
)

// Other tools write a regular expression as /^Error/i. Here that is literal text, so a check that it is absent would
// always pass. This file tells such text from words that really have slashes, such as /home/.

var (
	slashed = regexp.MustCompile(`^/(.+)/([dgimsuy]{0,4})$`)
	// regexSyntax is what no path or sentence holds.
	regexSyntax = regexp.MustCompile(`^\^|[^\\/]\$$|\\[dswbDSW.]|[^/]\.[*+]|^\.[*+].`)
	innerSlash  = regexp.MustCompile(`[^\\]/`)
	lowerPath   = regexp.MustCompile(`^[a-z0-9._~/-]+$`)
	// quotedWords are the places where a selector takes words in quotes.
	quotedWords = regexp.MustCompile(`(?:text\(|text-is\(|\btext=|role=\w+\[name=)\s*(?:"(/[^"]+)"|'(/[^']+)')`)
)

// HasRegexSyntax reports whether a text stands between slashes and holds an anchor, a wildcard or an escape.
func HasRegexSyntax(text string) bool {
	match := slashed.FindStringSubmatch(strings.TrimSpace(text))
	return match != nil && regexSyntax.MatchString(match[1])
}

// isRegexLiteral reports whether a text can only be meant as a regular expression between slashes.
func isRegexLiteral(text string) bool {
	match := slashed.FindStringSubmatch(strings.TrimSpace(text))
	return HasRegexSyntax(text) || match != nil && slices.Contains([]string{"i", "gi", "ig"}, match[2]) && !innerSlash.MatchString(match[1])
}

// CheckWords refuses the text under a key where its author wrote a regular expression that would be taken literally.
func CheckWords(key, text string) *fault.Error {
	if key == "selector" {
		for _, match := range quotedWords.FindAllStringSubmatch(text, -1) {
			if err := CheckWords("has_text", match[1]+match[2]); err != nil {
				return err
			}
		}
	}
	if !slices.Contains(WordKeys, key) || !isRegexLiteral(text) {
		return nil
	}
	return Guess{Key: key, Words: text}.Fault()
}

// Guess is a target as it would be if some words between slashes were meant as a regular expression.
type Guess struct {
	Target     Target
	Key, Words string
}

// Guesses has one entry for each such text of the target and of its within.
func (t Target) Guesses() []Guess {
	var guesses []Guess
	for i, field := range t.textFields() {
		match := slashed.FindStringSubmatch(strings.TrimSpace(*field.text))
		if match == nil || !slices.Contains(WordKeys, field.key) || t.IsRegex(field.key) || CheckPattern(withoutSlashes(match[0])) != nil {
			continue
		}
		guess := Guess{Target: t, Key: field.key, Words: *field.text}
		guess.Target.Regex, guess.Target.Exact = append(slices.Clip(t.Regex), field.key), false
		*guess.Target.textFields()[i].text = withoutSlashes(match[0])
		guesses = append(guesses, guess)
	}
	if t.Within != nil {
		for _, guess := range t.Within.Guesses() {
			outer := t
			outer.Within = new(guess.Target)
			guess.Target = outer
			guesses = append(guesses, guess)
		}
	}
	return guesses
}

// LikePath reports whether the words read as well as a path, such as /home/ or /Users/ada/.
func (g Guess) LikePath() bool {
	return lowerPath.MatchString(g.Words) || innerSlash.MatchString(strings.TrimRight(g.Words, "/dgimsuy"))
}

// Fault explains the mistake, and shows the target key as it should be written.
func (g Guess) Fault() *fault.Error {
	return fault.Failed("%s looks like a regular expression, but is matched as literal text", strings.TrimSpace(g.Words)).
		WithHint("write %s: {regex: %s}", g.Key, singleQuoted(withoutSlashes(g.Words)))
}

// withoutSlashes turns /^Error/i into (?i)^Error.
func withoutSlashes(text string) string {
	text = strings.TrimSpace(text)
	end := strings.LastIndexByte(text, '/')
	if strings.Contains(text[end:], "i") {
		return "(?i)" + text[1:end]
	}
	return text[1:end]
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
