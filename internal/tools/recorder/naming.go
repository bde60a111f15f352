package recorder

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

const longestWords = 60

// named is an element with the target that the flow uses for it.
type named struct {
	id     int64
	target target.Target
	// seen is nil, and the target a guess, where the element was gone before it could be looked at.
	seen *fingerprint.Description
}

// name looks at an element while it is still there. A later failure to do so keeps what was learned before.
func (r *recorder) name(ctx context.Context, sighted *report) {
	element := &browser.Element{Summary: *sighted.Element, Frame: sighted.frame}
	looked, err := r.look(ctx, element)
	if err == nil {
		r.elements[element.ID] = looked
	} else if r.elements[element.ID] == nil {
		r.elements[element.ID] = &named{id: element.ID, target: guess(element.Summary)}
	}
}

func (r *recorder) look(ctx context.Context, element *browser.Element) (*named, error) {
	var answer string
	var isFile bool
	if err := cmp.Or(element.Call(ctx, fingerprint.DescribeScript, &answer), element.Call(ctx, page.Core("matchesCSS"), &isFile, "[type=file]")); err != nil {
		return nil, err
	}
	seen, err := fingerprint.ParseDescription(answer)
	if err != nil {
		return nil, err
	}
	locator, err := locatorgen.For(ctx, element, locatorgen.Rules{Redactor: &secretsOf(r.steps, len(r.steps)).Redactor, AnyText: true, Hidden: isFile})
	if isFile {
		element.Role = "file field"
	}
	locator.Describe = describe(element.Summary, locator)
	return &named{id: element.ID, target: locator, seen: &seen}, err
}

func guess(element browser.Summary) target.Target {
	guessed := target.Target{Selector: element.Tag}
	switch words := flowfile.Literal(element.Name); {
	case element.Role != "" && usable(element.Name):
		guessed = target.Target{Role: element.Role, Name: words, Exact: true}
	case element.DOMID != "" && !strings.ContainsAny(element.DOMID, `"\$`):
		guessed.Selector = fmt.Sprintf(`[id="%s"]`, element.DOMID)
	case usable(element.Name):
		guessed = target.Target{Text: words, Exact: true}
	}
	guessed.Describe = describe(element, guessed)
	return guessed
}

func usable(words string) bool { return words != "" && len([]rune(words)) <= longestWords }

var nouns = map[string]string{
	"": "element", "textbox": "field", "searchbox": "search field", "spinbutton": "number field", "combobox": "list",
	"listbox": "list", "radio": "radio button", "img": "picture", "menuitem": "menu item", "listitem": "list item",
}

// describe gives the target's describe text, which the model uses if the locator breaks.
func describe(element browser.Summary, locator target.Target) string {
	noun, known := nouns[element.Role]
	if !known {
		noun = element.Role
	}
	words := "the " + noun
	if name := strings.TrimRight(element.Name, ":* "); usable(name) {
		words = "the " + flowfile.Literal(name) + " " + noun
	}
	if within := locator.Within; within != nil && within.HasText != "" && !strings.Contains(words, within.HasText) {
		words += " for " + within.HasText
	}
	return words
}
