package conformance

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

// awkward values are syntax somewhere. None is part of another, so each must match exactly its own element.
var awkward = []string{
	`say "hi"`, `it's`, `both " and '`, `a >> b`, `ends in \`, `\"], b, [x="`, "two\nlines", `${{ 1 }}`, `.*`, `/x|y/i`, `9 (lives) [x]`, "back`tick", `日本語 é😀`, `-5`,
}

// TestValuesStayTextInChromium checks the escaping against Playwright's own parsers. Each selector goes on after
// its value, so a quote that was left open would show.
func TestValuesStayTextInChromium(t *testing.T) {
	t.Parallel()
	templates := []string{
		`#§`, `p[title="§"]`, `p[title='§']`, `[title=§]`, `p:has-text("§")`, `p:text-is(§)`, `p:text-matches("^§$")`,
		`text=§`, `text="§"`, `'§'`, `text=/^§$/`, `id=§`, `data-testid=§`, `role=button[name="§"]`, `role=button[name=/^§$/]`,
		`//p[@title="§"]`, `xpath=//p[@title='§']`, `//p[@title=§]`, `body >> internal:text="§"s`,
	}
	var page strings.Builder
	for i, value := range awkward {
		fmt.Fprintf(&page, `<p role=button id="%[1]s" title="%[1]s" data-testid="%[1]s" data-n=%d>%[1]s</p>`, html.EscapeString(value), i)
	}
	flow := "steps:\n"
	for _, template := range templates {
		for i, value := range awkward {
			if strings.Contains(value, "\n") && strings.Contains(template, "^") {
				continue // The page's text has its white space folded, or not, by the engine.
			}
			before, after, _ := strings.Cut(template, "§")
			filled, err := selector.Fill([]selector.Piece{{Text: before}, {Text: value, Value: true}, {Text: after + " >> visible=true"}})
			if err != nil {
				t.Fatal(template, value, err)
			}
			// The selector goes in as base64, so that the flow's own quoting plays no part.
			expression := fmt.Sprintf(`attr(fromBase64("%s"), "data-n") == "%d"`, base64.StdEncoding.EncodeToString([]byte(filled)), i)
			flow += fmt.Sprintf("  - {assert: {that: '%s', message: %q}}\n", expression, fmt.Sprint(template, " with value ", i))
		}
	}
	flowtest.Run(t, flowtest.Serve(t, flowtest.Pages{"/": page.String()}), strings.Replace(flow, "\n", "\n  - goto: /\n", 1)).Passes()
}
