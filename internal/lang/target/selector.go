package target

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Frames are the selectors of the frames to enter, outermost first. A target's within lies inside its frame.
func (t Target) Frames() []string {
	if t.Within == nil {
		return t.Frame
	}
	inner := t.Within.Frames()
	if slices.Equal(inner, t.Frame) {
		return inner
	}
	return slices.Concat(t.Frame, inner)
}

// Playwright is the selector for the target inside its frame. It leaves the target's own nth to the caller,
// who knows whether hidden elements count.
func (t Target) Playwright() string {
	var parts []string
	if t.Within != nil {
		parts = append(parts, t.Within.Playwright())
		if t.Within.Nth != nil {
			parts = append(parts, "visible=true", "nth="+strconv.Itoa(*t.Within.Nth))
		}
	}
	parts = append(parts, t.engine())
	switch {
	case t.IsRegex("has_text"):
		parts = append(parts, "internal:has-text="+jsRegex(t.HasText, t.Exact))
	case t.HasText != "" && t.Exact:
		parts = append(parts, "internal:has-text="+wholeText(t.HasText))
	case t.HasText != "":
		parts = append(parts, "internal:has-text="+jsonvalue.JSON(t.HasText)+"i")
	}
	return strings.Join(parts, " >> ")
}

func (t Target) engine() string {
	mode := "i"
	if t.Exact {
		mode = "s"
	}
	words := func(key, text string, quote func(string) string) string {
		if t.IsRegex(key) {
			return jsRegex(text, t.Exact)
		}
		return quote(text) + mode
	}
	switch {
	case t.Role != "" && t.Name != "":
		return "internal:role=" + roleName(t.Role) + "[name=" + words("name", t.Name, attributeQuote) + "]"
	case t.Role != "":
		return "internal:role=" + roleName(t.Role)
	case t.Label != "":
		return "internal:label=" + words("label", t.Label, jsonQuote)
	case t.Text != "":
		return "internal:text=" + words("text", t.Text, jsonQuote)
	case t.Placeholder != "":
		return "internal:attr=[placeholder=" + words("placeholder", t.Placeholder, attributeQuote) + "]"
	case t.Alt != "":
		return "internal:attr=[alt=" + words("alt", t.Alt, attributeQuote) + "]"
	case t.Title != "":
		return "internal:attr=[title=" + words("title", t.Title, attributeQuote) + "]"
	case t.TestID != "":
		mode = "s"
		return "internal:testid=[data-testid=" + words("test_id", t.TestID, attributeQuote) + "]"
	}
	return t.Selector
}

// roleName keeps a role that came from a value from becoming selector syntax.
func roleName(role string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r
		}
		return '-'
	}, strings.ToLower(role))
}

var attributeEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func jsonQuote(text string) string { return jsonvalue.JSON(text) }

func attributeQuote(text string) string { return `"` + attributeEscapes.Replace(text) + `"` }

// wholeText is a regular expression for exactly these words. Every character
// is written as a number, so that none can end the expression or the selector.
func wholeText(text string) string {
	var pattern strings.Builder
	for i, word := range strings.Fields(text) {
		if i > 0 {
			pattern.WriteString(`\s+`)
		}
		for _, r := range word {
			pattern.WriteString(`\u{` + strconv.FormatInt(int64(r), 16) + `}`)
		}
	}
	return `/^\s*` + pattern.String() + `\s*$/u`
}
