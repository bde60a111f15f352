package selector_test

import (
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/selector"
)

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
		if mistake := selector.Check(pieces(text, "")); mistake != nil {
			t.Errorf("%s: %+v", text, mistake)
		}
	}
}
