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
	// itself is the target for a step with a position, where target finds only the element's text.
	itself *target.Target
	// seen is nil where the target is a guess, as the element went or changed before it could be looked at, or is only the focus.
	seen    *fingerprint.Description
	focused bool
	// name is the element's name just after the target was tried.
	name string
}

// suits says whether the target's words hold for the element at a time when it had this name.
func (n *named) suits(name string) bool {
	words := cmp.Or(n.target.Name, n.target.Label, n.target.Text, n.target.HasText)
	return name == n.name || words == "" || !n.target.Exact && strings.Contains(flowfile.Literal(name), words)
}

func (n *named) isGuess() bool { return n.seen == nil && !n.focused }

// byFocus names whichever element of this kind has the focus in the same frame.
func (n *named) byFocus(tag string) *named {
	return &named{id: n.id, target: target.Target{Selector: tag + ":focus", Frame: n.target.Frame}, focused: true}
}

// named is nil for a report that has no element. The position is the step's point in it, if it has one.
func (r *recorder) named(element *browser.Summary, position *browser.Point) *named {
	if element == nil {
		return nil
	}
	known := *cmp.Or(r.elements[element.ID], &named{id: element.ID, target: guess(*element)})
	if position != nil && known.itself != nil {
		known.target = *known.itself
	}
	return &known
}

// name looks at an element while it is as the person saw it. Where that comes too late, it keeps what was learned before.
func (r *recorder) name(ctx context.Context, sighted *report) {
	element := &browser.Element{Summary: *sighted.Element, Frame: sighted.frame}
	rules := locatorgen.Rules{Redactor: &secretsOf(r.steps, len(r.steps)).Redactor, AnyText: true, Whole: fingerprint.Acts(element.Role, element.Name)}
	looked, err := look(ctx, element, rules)
	if err == nil {
		now := *sighted.Element
		_ = element.Call(ctx, page.Core("summarize"), &now) // One that has gone since was looked at in time.
		looked.name = now.Name
	}
	if err == nil && looked.suits(sighted.Element.Name) {
		r.elements[element.ID] = looked
	} else if known := r.elements[element.ID]; known == nil || known.isGuess() || !known.suits(sighted.Element.Name) {
		guessed := guess(*sighted.Element)
		guessed.Frame, _ = locatorgen.Frames(ctx, element.Frame, rules) // The frame may have gone too.
		r.elements[element.ID] = &named{id: element.ID, target: guessed}
	}
}

func look(ctx context.Context, element *browser.Element, rules locatorgen.Rules) (*named, error) {
	var answer string
	var isFile bool
	if err := cmp.Or(element.Call(ctx, fingerprint.DescribeScript, &answer), element.Call(ctx, page.Core("matchesCSS"), &isFile, "[type=file]")); err != nil {
		return nil, err
	}
	seen, err := fingerprint.ParseDescription(answer)
	if err != nil {
		return nil, err
	}
	rules.Hidden = isFile
	locator, err := locatorFor(ctx, element, rules)
	if isFile {
		element.Role = "file field"
	}
	if element.Role == "" && locator.OwnWords() == "" {
		// A container's name is all that it shows at the moment.
		element.Name = ""
	}
	locator.Describe = describe(element.Summary, locator)
	looked := &named{id: element.ID, target: locator, seen: &seen}
	if err != nil || locator.Text == "" {
		return looked, err
	}
	if found, err := element.Frame.Find(ctx, locator, browser.Query{}); err == nil && found.Count == 1 && found.Elements[0].Is(element) {
		return looked, nil
	}
	rules.Itself = true
	itself, err := locatorFor(ctx, element, rules)
	itself.Describe, looked.itself = locator.Describe, &itself
	return looked, err
}

// locatorFor keeps the page's words, such as {{ vars.name }}, from being taken for a template.
func locatorFor(ctx context.Context, element *browser.Element, rules locatorgen.Rules) (target.Target, error) {
	locator, err := locatorgen.For(ctx, element, rules)
	return locator.MapText(func(_, text string) string { return flowfile.Literal(text) }), err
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
	if element.Role == "" && !usable(element.Name) {
		return ""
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
