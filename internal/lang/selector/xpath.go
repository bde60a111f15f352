package selector

import (
	"regexp"
	"strings"
)

var (
	xpathStringOrHole = regexp.MustCompile(`"[^"]*"|'[^']*'|` + string(hole))
	xpathPiece        = regexp.MustCompile(`"|\\|[^"\\]+`)
	xpathNumber       = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
)

// xpath rewrites each string that holds a value. A value outside any string becomes a number or a string of its own.
func (f *filler) xpath(body string) string {
	var out strings.Builder
	done := 0
	for _, span := range xpathStringOrHole.FindAllStringIndex(body, -1) {
		out.WriteString(body[done:span[0]])
		out.WriteString(f.xpathToken(body[span[0]:span[1]], body[:span[0]]))
		done = span[1]
	}
	return out.String() + body[done:]
}

func (f *filler) xpathToken(token, before string) string {
	if !strings.ContainsRune(token, hole) {
		return token
	}
	if token != string(hole) {
		return xpathString(f.raw(token[1 : len(token)-1]))
	}
	value := f.next()
	switch {
	case xpathNumber.MatchString(value):
		return value
	case strings.HasSuffix(strings.TrimSpace(before), "["):
		// A string as a whole predicate is true of every element.
		return f.refuse(value)
	}
	return xpathString(value)
}

// raw fills a text in which a backslash means nothing.
func (f *filler) raw(text string) string {
	pieces := strings.Split(text, string(hole))
	for i := range pieces[:len(pieces)-1] {
		pieces[i] += f.next()
	}
	return strings.Join(pieces, "")
}

// xpathString writes any text in XPath 1.0, which has no escapes.
func xpathString(text string) string {
	if !strings.ContainsAny(text, `"\`) {
		return `"` + text + `"`
	}
	pieces := xpathPiece.FindAllString(text, -1)
	for i, piece := range pieces {
		switch piece {
		case `"`:
			pieces[i] = `'"'`
		case `\`:
			// Playwright would take a backslash before the closing quote for an escape.
			pieces[i] = `substring("\ ", 1, 1)`
		default:
			pieces[i] = `"` + piece + `"`
		}
	}
	return `concat("", ` + strings.Join(pieces, ", ") + ")"
}
