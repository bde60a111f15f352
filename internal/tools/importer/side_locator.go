package importer

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

var (
	plainName = lazy.Regexp(`^[A-Za-z][\w-]*$`)
	// buttonByText is how Selenium IDE records a button by all of its text.
	buttonByText = lazy.Regexp(`^xpath=//button\[contains\(\.,'([^']+)'\)\]$`)
)

// element reads a command's locators. For an action it takes those that were recorded beside the chosen one, unless
// that has been edited since. A check keeps its own, as another may match more or fewer elements.
func (s *sideImport) element(command sideCommand, acts bool, template func(string) string) *element {
	e, locators := &element{}, []string{command.Target}
	if acts && slices.ContainsFunc(command.Targets, func(pair []string) bool { return len(pair) > 0 && pair[0] == command.Target }) {
		for _, pair := range command.Targets {
			locators = append(locators, pair[:min(1, len(pair))]...)
		}
	}
	for _, locator := range locators {
		locator = strings.ReplaceAll(strings.TrimSpace(locator), `\\`, `\`)
		kind, body, _ := strings.Cut(locator, "=")
		if strings.HasPrefix(locator, "//") {
			kind, body = "xpath", locator
		}
		// A value in a selector is always text, so it cannot be the selector.
		if variables := s.references(body); strings.TrimSpace(body) == "" || (kind == "css" || kind == "xpath") && len(variables) > 0 && variables[0][0] == 0 {
			continue
		}
		switch {
		case kind == "id" && plainName().MatchString(body):
			e.offerCSS("#" + body)
		case kind == "id" || kind == "name":
			e.offerCSS(template("[" + kind + `="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(body) + `"]`))
		case kind == "css":
			e.offerCSS(template(body))
		case kind == "xpath":
			e.offerXPath(template(body))
		case (kind == "link" || kind == "linkText") && acts:
			e.offer(offer{exactly(target.Target{Role: "link"}, "name", body, template), byRoleAndName})
		case kind == "link" || kind == "linkText":
			e.offer(offer{exactly(target.Target{Selector: "a"}, "has_text", body, template), byWholeText})
		case kind == "partialLinkText" && (acts || template(body) != body):
			e.offer(offer{target.Target{Selector: "a", HasText: template(body)}, byPartOfText})
		case kind == "partialLinkText":
			e.offer(offer{target.Target{Selector: "a", HasText: strings.Replace(regexp.QuoteMeta(body), "/", "[/]", 1), Regex: []string{"has_text"}}, byPartOfText})
		}
	}
	// Selenium IDE does not check that a text is unique, and a position suggests a list of like buttons.
	if slices.ContainsFunc(e.offers, func(found offer) bool { return found.rank == byPosition }) {
		return e
	}
	for _, locator := range locators[1:] {
		if button := buttonByText().FindStringSubmatch(locator); button != nil && strings.TrimSpace(button[1]) != "" && e.role() == "button" {
			e.offer(offer{exactly(target.Target{Role: "button"}, "name", button[1], template), byRoleAndName})
		}
	}
	return e
}

func (d *sideDraft) locate(command sideCommand, acts bool) (target.Target, error) {
	e := d.side.element(command, acts, func(text string) string { return d.substitute(text, flowfile.Literal, filledIn) })
	t, err := d.best(e, d.frames)
	if err != nil {
		return t, errors.New("this locator has no counterpart")
	}
	return t, nil
}
