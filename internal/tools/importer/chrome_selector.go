package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// chromeSelector is a selector for an element, after those for its ancestors or shadow hosts.
type chromeSelector []string

// UnmarshalJSON takes a list, or one selector alone. Any other value is a selector that matches nothing.
func (s *chromeSelector) UnmarshalJSON(written []byte) error {
	var one string
	if json.Unmarshal(written, &one) == nil {
		*s = chromeSelector{one}
	} else if json.Unmarshal(written, (*[]string)(s)) != nil {
		*s = nil
	}
	return nil
}

// parts gives the selector's kind, which is css where it has no prefix, and its parts without that prefix.
// The kind is empty where the parts differ in it.
func (s chromeSelector) parts() (kind string, parts []string) {
	for _, part := range s {
		own, rest, _ := strings.Cut(part, "/")
		if own == "pierce" {
			own = "css" // Playwright's CSS reaches into shadow roots anyway.
		} else if !slices.Contains([]string{"aria", "text", "xpath"}, own) {
			own, rest = "css", part
		}
		if kind = cmp.Or(kind, own); kind != own || strings.TrimSpace(rest) == "" {
			return "", nil
		}
		parts = append(parts, rest)
	}
	return kind, parts
}

func (s *chromeStep) frames() (frames []string) {
	for _, index := range s.Frame {
		frames = append(frames, frameAt(int(index)))
	}
	return frames
}

// element reads the step's selectors. Attribute is the one that the recording's author chose to name elements by.
func (s *chromeStep) element(attribute string) *element {
	e, text := &element{}, ""
	var aria [][]string
	for _, written := range s.Selectors {
		switch kind, parts := written.parts(); {
		case kind == "css":
			e.offerCSS(flowfile.Literal(strings.Join(parts, " >> ")))
		case kind == "xpath" && len(parts) == 1:
			e.offerXPath(flowfile.Literal(parts[0]))
		case kind == "text" && len(parts) == 1:
			text = strings.Join(strings.Fields(parts[0]), " ")
		case kind == "aria":
			aria = append(aria, parts)
		}
	}
	for i, found := range e.offers {
		if attribute != "" && (strings.Contains(found.Selector, "["+attribute+"=") || found.TestID != "" && attribute == "data-testid") {
			e.offers[i].rank = byChosenAttribute
		}
	}
	// The text of a field is its value, and says nothing about where it is.
	if s.Type == "change" || e.isField() && e.role() != "button" {
		text = ""
	}
	e.text = text
	for _, parts := range aria {
		if s.Type == "click" || s.Type == "doubleClick" {
			parts = e.upToControl(parts)
		}
		e.offerARIA(parts, s.Type == "change")
	}
	if text != "" && strings.Contains(strings.ToLower(cmp.Or(e.name, text)), strings.ToLower(text)) {
		part := target.Target{Text: flowfile.Literal(text)}
		if s.Type == "waitForElement" {
			// Words would match in any letter case, which is a weaker check.
			part = target.Target{Text: strings.Replace(regexp.QuoteMeta(text), "/", "[/]", 1), Regex: []string{"text"}}
		}
		e.offer(offer{part, byPartOfText})
	}
	return e
}

var ariaAttribute = lazy.Regexp(`\[\s*(name|role)\s*=\s*(?:"([^"]*)"|'([^']*)')\s*\]`)

// readARIA reads Save[role="button"]. A role that no target can have comes back as "-".
func readARIA(written string) (role, name string) {
	name = ariaAttribute().ReplaceAllString(written, "")
	for _, attribute := range ariaAttribute().FindAllStringSubmatch(written, -1) {
		if value := attribute[2] + attribute[3]; attribute[1] == "name" {
			name = value
		} else if role = strings.Replace(value, "image", "img", 1); role == "generic" || role == "none" || !slices.Contains(target.Roles, role) {
			role = "-"
		}
	}
	return role, strings.Join(strings.Fields(name), " ")
}

// upToControl turns the aria selector of a button's or a link's nameless content, such as a span, into that of the control.
func (e *element) upToControl(parts []string) []string {
	last := len(parts) - 1
	if _, name := readARIA(parts[last]); name != "" || last == 0 || e.isField() || e.tag == "a" || e.tag == "button" {
		return parts
	}
	role, name := readARIA(parts[last-1])
	if role = cmp.Or(role, e.inControl); name == "" || role != "button" && role != "link" {
		return parts
	}
	return append(parts[:last-1], parts[last-1]+`[role="`+role+`"]`)
}

// offerARIA takes the parts of an aria selector. Chrome gives a role only where the name alone is not unique.
func (e *element) offerARIA(parts []string, takesValue bool) {
	var within *target.Target
	isPlaced := true
	for _, ancestor := range parts[:len(parts)-1] {
		role, name := readARIA(ancestor)
		outer := target.Target{Role: role, Within: within}
		if name != "" {
			outer = exactly(outer, "name", name, flowfile.Literal)
		}
		within, isPlaced = &outer, isPlaced && len(role) > 1
		e.name = cmp.Or(name, e.name)
	}
	role, name := readARIA(parts[len(parts)-1])
	if strings.EqualFold(name, e.text) {
		name = e.text // As the document spells it, whatever CSS does.
	}
	e.name = cmp.Or(name, e.name)
	named := func(role, key string, rank rank) {
		e.offer(offer{exactly(target.Target{Role: role, Within: within}, key, name, flowfile.Literal), rank})
	}
	switch role = cmp.Or(role, e.role()); {
	case !isPlaced || role == "-":
	case name == "":
		e.offer(offer{target.Target{Role: role, Within: within}, byXPath})
	case role != "":
		named(role, "name", byRoleAndName)
	case name == e.text:
		named("", "text", byWholeText)
	case e.tag == "select":
		named("", "label", byRoleAndName)
	case takesValue && (e.tag != "" || e.isPassword() || textFieldWords().MatchString(words(name))):
		named("textbox", "name", byGuess)
	case takesValue || e.isField():
		named("", "label", byGuess)
	default:
		named("", "text", byGuess)
	}
}
