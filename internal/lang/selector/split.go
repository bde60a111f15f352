// Package selector knows enough of Playwright's selector syntax to put a value into a selector as text,
// and to tell a selector that can never work from one that may.
package selector

import (
	"regexp"
	"strings"
)

// hole stands where a value goes. It is a noncharacter, so no real selector holds one.
const hole = '\uFDD0'

// stage is one of the parts that >> joins.
type stage struct {
	// prefix is all that stands before the body, such as "text=".
	prefix string
	engine string
	body   string
}

var (
	enginePrefix = regexp.MustCompile(`^\*?([a-zA-Z_0-9+:-]+)\s*=`)
	bareXPath    = regexp.MustCompile(`^(\(*//|\.\.)`)
	plainText    = regexp.MustCompile(`^\s*text\s*=[^"'` + "`]")
)

// split cuts a selector at each >> outside quotes, by Playwright's rules.
func split(selector string) []stage {
	var stages []stage
	var quote byte
	start, quotesAreText := 0, plainText.MatchString(selector)
	for i := 0; i < len(selector); i++ {
		switch c := selector[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'' || c == '`') && !quotesAreText:
			quote = c
		case strings.HasPrefix(selector[i:], ">>"):
			stages = append(stages, readStage(selector[start:i]))
			i++
			start, quotesAreText = i+1, plainText.MatchString(selector[i+1:])
		}
	}
	return append(stages, readStage(selector[start:]))
}

func readStage(text string) stage {
	text = strings.TrimSpace(text)
	if match := enginePrefix.FindStringSubmatch(text); match != nil {
		return stage{prefix: match[0], engine: match[1], body: text[len(match[0]):]}
	}
	switch {
	case isQuoted(text):
		return stage{engine: "text", body: text}
	case bareXPath.MatchString(text):
		return stage{engine: "xpath", body: text}
	}
	return stage{engine: "css", body: text}
}

func isQuoted(text string) bool {
	return len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

func isRegex(text string) bool {
	return strings.HasPrefix(text, "/") && strings.LastIndexByte(text, '/') > 0
}
