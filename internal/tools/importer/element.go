package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// rank orders the ways to name an element, the best first.
type rank int

const (
	byChosenAttribute rank = iota
	byRoleAndName
	byTestID
	byWholeText
	byID
	byOtherCSS
	byPartOfText
	byPosition
	byXPath
	// byGuess is a name whose role the source does not give.
	byGuess
	byGeneratedID
)

// element is what a source's selectors say about one element.
type element struct {
	offers []offer
	// name is its accessible name, text a part of what it shows, and tag its HTML element. Each may be unknown.
	name, text, tag string
	// clues are the parts of the selectors that are about the element itself.
	clues string
	// inControl is the role of the button or link that the selectors show around it.
	inControl string
}

type offer struct {
	target.Target
	rank rank
}

var (
	generatedID = lazy.Regexp(`\d{3}|:r\w*\\?:|[#"'](ember|mui-|react-|mat-|ext-|radix-|headlessui-|gwt-)|\.(css|sc|jss)-`)
	onlyTestID  = lazy.Regexp(`^\*?\[data-testid=["']([^"'\\]+)["']\]$`)
	onlyID      = lazy.Regexp(`^(?:#[\w-]+|\[id="[^"]*"\])$`)
	xpathToID   = lazy.Regexp(`^//\*\[@id="([A-Za-z][\w-]*)"\]$`)
	// readsAsOther is CSS that Playwright would take for another kind of selector.
	readsAsOther = lazy.Regexp(`^(["'(/]|\.\.|\*?[\w+:-]+\s*=)`)
	// pathPart is what stands between the combinators of CSS or the slashes of XPath.
	pathPart = lazy.Regexp(`(?:\[[^\]]*\]|\([^)]*\)|\\.|[^\s>+~/])+`)
	partsTag = lazy.Regexp(`^([a-z][\w-]*)(:nth-[^)]*\)|\[\d+\]|\))*(.*)`)
	// otherRole marks links and buttons that often have another role.
	otherRole = lazy.Regexp(`\b(tabs?|menu|dropdown|toggle|switch|select|btn)\b`)
)

// offerCSS takes a template, as offerXPath does.
func (e *element) offerCSS(css string) {
	e.noteClues(css)
	found := offer{target.Target{Selector: css}, byOtherCSS}
	switch testID := onlyTestID().FindStringSubmatch(css); {
	case testID != nil:
		found = offer{target.Target{TestID: testID[1]}, byTestID}
	case readsAsOther().MatchString(css):
		found.Selector = "css=" + css
	case generatedID().MatchString(css):
		found.rank = byGeneratedID
	case strings.Contains(css, ":nth-"):
		found.rank = byPosition
	case onlyID().MatchString(css):
		found.rank = byID
	}
	if !strings.Contains(css, "::-p-") {
		e.offer(found)
	}
}

func (e *element) offerXPath(path string) {
	if id := xpathToID().FindStringSubmatch(path); id != nil {
		e.offerCSS("#" + id[1])
		return
	}
	e.noteClues(strings.TrimLeft(path, "("))
	found := offer{target.Target{Selector: path}, byXPath}
	if !strings.HasPrefix(strings.TrimLeft(path, "("), "//") {
		found.Selector = "xpath=" + path
	}
	if generatedID().MatchString(path) {
		found.rank = byGeneratedID
	}
	e.offer(found)
}

// offer passes over a selector that validation would refuse, and one that has been offered already.
func (e *element) offer(found offer) {
	parts, _ := expr.Scan(found.Selector) // Our own templates are well formed.
	if found.Selector != "" && selector.Check(expr.Pieces(parts)) != nil || !found.Locates() {
		return
	}
	if !slices.ContainsFunc(e.offers, func(known offer) bool { return known.String() == found.String() }) {
		e.offers = append(e.offers, found)
	}
}

// noteClues reads a path's last part, and the one before it where the last is no more than a tag.
func (e *element) noteClues(path string) {
	parts := pathPart().FindAllString(path, -1)
	if len(parts) == 0 {
		return
	}
	for _, part := range parts[:len(parts)-1] {
		if tag := partsTag().FindStringSubmatch(part); tag != nil && (tag[1] == "a" || tag[1] == "button") {
			e.inControl = cmp.Or(e.inControl, (&element{tag: tag[1], clues: part}).role())
		}
	}
	last := parts[len(parts)-1]
	e.clues += " " + last
	if tag := partsTag().FindStringSubmatch(last); tag != nil {
		if e.tag = cmp.Or(e.tag, tag[1]); tag[3] == "" && len(parts) > 1 {
			e.clues += " " + parts[len(parts)-2]
		}
	}
}

func (e *element) isPassword() bool { return namesPassword(e.name + " " + e.clues) }

func (e *element) isField() bool {
	return slices.Contains([]string{"input", "textarea", "select"}, e.tag)
}

// role is the role that the element's tag makes all but certain, or nothing.
func (e *element) role() string {
	switch inputType := func(types string) bool {
		return e.tag == "input" && slices.ContainsFunc(strings.Fields(types), func(name string) bool { return strings.Contains(words(e.clues), "type "+name) })
	}; {
	case e.tag == "a" && !otherRole().MatchString(words(e.clues)):
		return "link"
	case e.tag == "button" && !otherRole().MatchString(strings.ReplaceAll(words(e.clues), "btn", "")), inputType("submit button"):
		return "button"
	case e.tag == "textarea", inputType("email password tel url"):
		return "textbox"
	case inputType("checkbox"):
		return "checkbox"
	case inputType("radio"):
		return "radio"
	}
	return ""
}

// exactly gives a target whose key matches these words whole. Both sources record words as CSS shows them, so
// words in capitals match in any case.
func exactly(t target.Target, key, text string, template func(string) string) target.Target {
	text = strings.Join(strings.Fields(text), " ")
	written := template(text)
	if written == text && text == strings.ToUpper(text) && text != strings.ToLower(text) {
		written, t.Regex = "(?i)"+regexp.QuoteMeta(text), []string{key}
	}
	*map[string]*string{"name": &t.Name, "label": &t.Label, "text": &t.Text, "has_text": &t.HasText}[key] = written
	t.Exact = true
	return t
}

var errNoSelector = errors.New("none of its selectors has a counterpart")

// best gives the best target that shows no password, inside these frames.
func (d *draft) best(e *element, frames []string) (target.Target, error) {
	offers := slices.DeleteFunc(slices.Clone(e.offers), func(found offer) bool { return d.showsPassword(found.String()) })
	if len(offers) == 0 {
		return target.Target{}, errNoSelector
	}
	chosen := slices.MinFunc(offers, func(a, b offer) int { return cmp.Compare(a.rank, b.rank) }).Target
	chosen.Frame = slices.Clone(frames)
	// The name tells a reader what a selector means, and the model what to look for if it breaks.
	if name := strings.TrimRight(d.shown(e.name), ":* "); name != "" && chosen.OwnWords()+chosen.HasText == "" {
		chosen.Describe = flowfile.Literal(name)
	}
	return chosen, nil
}

func frameAt(index int) string { return fmt.Sprint("iframe, frame >> nth=", index) }
