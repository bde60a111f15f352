package target

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
)

// LocatorKeys are the keys of which a target has at most one.
var LocatorKeys = []string{"selector", "role", "label", "text", "placeholder", "test_id", "alt", "title"}

// Keys are all the keys of a target.
var Keys = append(slices.Clip(LocatorKeys), "name", "exact", "has_text", "nth", "within", "frame", "describe")

// Roles are the ARIA roles that Playwright knows.
var Roles = strings.Fields(`alert alertdialog application article banner blockquote button caption cell checkbox code
	columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure
	form generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu
	menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation
	progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton
	status strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree
	treegrid treeitem`)

// roleAliases are the roles of what people call by its element or its look.
var roleAliases = map[string]string{
	"a": "link", "anchor": "link", "input": "textbox", "textarea": "textbox", "field": "textbox", "textfield": "textbox",
	"select": "combobox", "dropdown": "combobox", "image": "img", "modal": "dialog", "nav": "navigation", "li": "listitem",
	"tr": "row", "td": "cell", "th": "columnheader", "h1": "heading", "h2": "heading", "h3": "heading", "header": "banner",
	"footer": "contentinfo", "radiobutton": "radio", "submit": "button", "btn": "button", "toggle": "switch",
}

// RoleHint is the hint for a role that is not one of Roles.
func RoleHint(role string) string {
	meant := roleAliases[strings.ToLower(role)]
	if meant == "" {
		meant = suggest.Closest(role, Roles)
	}
	if meant == "" {
		return "common roles are button, link, textbox, checkbox, combobox, heading, row and dialog"
	}
	return "did you mean " + meant + "?"
}

// FromWritten reads a target as flows and expressions write it: a selector, or a map of Keys.
// Numbers and booleans may be spelled as text, and the other way round.
func FromWritten(written any) (Target, error) {
	if text, ok := written.(string); ok {
		written = map[string]any{"selector": text}
	}
	entries, ok := written.(map[string]any)
	if !ok {
		return Target{}, fault.Failed("a target is a selector or a map").WithHint(`write "#id" or {text: "Log in"}`)
	}
	var t Target
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := t.set(key, entries[key]); err != nil {
			return Target{}, err
		}
	}
	return t, t.checkKeys(entries)
}

func (t *Target) set(key string, value any) error {
	switch key {
	case "within":
		within, err := FromWritten(value)
		t.Within = &within
		return err
	case "frame":
		return t.setFrames(value)
	}
	if !slices.Contains(Keys, key) {
		return fault.Failed("a target has no key %q", key).WithHint("%s", suggest.Hint(key, Keys, "its keys are"))
	}
	if entries, isMap := value.(map[string]any); isMap && slices.Contains(WordKeys, key) {
		if _, isRegex := entries["regex"]; isRegex && len(entries) == 1 {
			value, t.Regex = entries["regex"], append(t.Regex, key)
		}
	}
	text, err := spell(key, value)
	if err != nil {
		return err
	}
	return t.setText(key, text)
}

func (t *Target) setText(key, text string) error {
	switch key {
	case "exact":
		t.Exact = strings.EqualFold(text, "true")
		if !t.Exact && !strings.EqualFold(text, "false") {
			return fault.Failed("exact is true or false, not %q", text)
		}
	case "nth":
		nth, err := strconv.Atoi(text)
		if err != nil {
			return fault.Failed("nth is a whole number, not %q", text)
		}
		t.Nth = &nth
	}
	for _, field := range t.textFields() {
		if field.key == key {
			*field.text = text
		}
	}
	return nil
}

func (t *Target) setFrames(value any) error {
	frames, ok := value.([]any)
	if !ok {
		frames = []any{value}
	}
	for _, frame := range frames {
		text, err := spell("frame", frame)
		if err != nil {
			return err
		}
		t.Frame = append(t.Frame, text)
	}
	return nil
}

func spell(key string, value any) (string, error) {
	switch v := value.(type) {
	case string:
		if strings.TrimSpace(v) != "" {
			return v, nil
		}
	case int, bool:
		return fmt.Sprint(v), nil
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), nil
	case nil:
	default:
		return "", fault.Failed("the target's %s must be one value, not a list or a record", key)
	}
	return "", Empty(key)
}

// Empty is the error for a key with no text. Leaving the key out instead would widen the target to other elements.
func Empty(key string) *fault.Error {
	return fault.Failed("the target's %s is empty", key).WithHint("an empty %s would match anything, so nothing was looked for", key)
}

func (t *Target) checkKeys(entries map[string]any) error {
	given := slices.DeleteFunc(slices.Clone(LocatorKeys), func(key string) bool { return entries[key] == nil })
	switch {
	case len(given) > 1:
		return fault.Failed("a target has either %s or %s, not both", given[0], given[1]).WithHint("narrow a target with has_text or within")
	case t.Name != "" && t.Role == "":
		return fault.Failed("a target's name needs a role").WithHint("add one, as in {role: button, name: ...}")
	case len(given) == 0 && t.Describe == "":
		return fault.Failed("the target does not say what to look for").WithHint("give it one of %s", suggest.List(LocatorKeys, "or"))
	}
	return nil
}
