package selector_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

// pieces puts a value where each § stands.
func pieces(template, value string) []selector.Piece {
	var all []selector.Piece
	for i, text := range strings.Split(template, "§") {
		if i > 0 {
			all = append(all, selector.Piece{Text: value, Value: true})
		}
		all = append(all, selector.Piece{Text: text})
	}
	return all
}

// awkward values are syntax somewhere. None is part of another, so each must match exactly its own element.
var awkward = []string{
	`say "hi"`, `it's`, `both " and '`, `a >> b`, `ends in \`, `\"], b, [x="`, "two\nlines", `${{ 1 }}`, `.*`, `/x|y/i`, `9 (lives) [x]`, "back`tick", `日本語 é😀`, `-5`,
}

// TestValuesStayTextInChromium holds the escaping against Playwright's own parsers. Each selector goes on after
// its value, so a quote that was left open would show.
func TestValuesStayTextInChromium(t *testing.T) {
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
			filled, err := selector.Fill(pieces(template+" >> visible=true", value))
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

func TestNumbersStayNumbers(t *testing.T) {
	for template, want := range map[string]string{
		`li:nth-child(§)`: `li:nth-child(2)`, `li >> nth=§`: `li >> nth=2`, `//li[§]`: `//li[2]`, `:nth-match(li, §)`: `:nth-match(li, 2)`,
		`#row-§`: `#row-2`, `#§`: `#\32 `, `h§`: `h2`, `role=heading[level=§]`: `role=heading[level=2]`,
	} {
		if have, err := selector.Fill(pieces(template, "2")); have != want {
			t.Errorf("%s gives %s, %v; want %s", template, have, err, want)
		}
	}
}

func TestAValueThatCannotStayTextIsRefused(t *testing.T) {
	for template, value := range map[string]string{
		`li >> nth=§`: "0 >> a", `//li[§]`: "last()", `role=§`: "button[name=x]", `div §`: "", `text=§`: " ", `a:§`: "hover", `[a="\§"]`: `"`,
	} {
		if have, err := selector.Fill(pieces(template, value)); err == nil {
			t.Errorf("%s with %q gives %s", template, value, have)
		}
	}
}

func TestCheckLetsRealSelectorsPass(t *testing.T) {
	for _, text := range []string{
		"*", "h1, h2", "svg path", "my-app > my-row", "A", `#a\:b`, `.w-1\/2`, `#\31 23`, `.md\:w-1\.5`, `a[href$=".pdf"]`, `a[href*=#1]`, "[data-v=1.5]",
		"li:nth-child(2n+1)", "li:first-of-type", "li:last-child", "button:has-text('a, b')", "input:right-of(:text('Name'))", ":scope > td", "> td",
		"text=Log in", `"Log in"`, "text=/a(/", "text=a:", "(//a)[1]", "..", `//a[contains(., "it's")]`, "xpath=./td", `role=button[name="OK"]`,
		"css=div >> text=It's >> nth=0", "*css=li >> text=a", "data-testid=a b", "internal:label=\"A\"i", "tr.§ td", "nav §",
	} {
		if flaw := selector.Check(pieces(text, "")); flaw != nil {
			t.Errorf("%s: %+v", text, flaw)
		}
	}
}
