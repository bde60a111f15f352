package locatorgen

import (
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/target"
)

// node is what page/facts.js reports about an element or one of its ancestors.
type node struct {
	ID                       int64
	Tag, Role, Name, Heading string
	Marks                    []mark
	Classes, Texts           []string
	Item                     bool
}

type mark struct{ Name, Value string }

type facts struct {
	node
	Labelled                      bool
	Text, Placeholder, Alt, Title string
	Icons, PeerNames              []string
	StandIns                      []int64
	Scopes                        []node
}

const (
	longestMark = 60
	// Each candidate costs a call to the page.
	maxClasses  = 3
	maxRowTexts = 4
	maxScopes   = 16
)

// worded are the locators that use a test id or the words that a person sees.
func (w *writer) worded(f facts) []target.Target {
	candidates := w.byTestID(f.node, f.shownText())
	add := func(text string, locate func(words string) target.Target) {
		for _, words := range w.wordings(text, f.PeerNames) {
			candidate := locate(words.text)
			candidate.Exact = words.exact
			candidates = append(candidates, candidate)
		}
	}
	if f.Labelled {
		add(strings.TrimRight(f.Name, ":* "), func(words string) target.Target { return target.Target{Label: words} })
	}
	if f.Role != "" {
		add(f.Name, func(words string) target.Target { return target.Target{Role: f.Role, Name: words} })
	}
	add(f.Placeholder, func(words string) target.Target { return target.Target{Placeholder: words} })
	add(f.Alt, func(words string) target.Target { return target.Target{Alt: words} })
	add(f.Title, func(words string) target.Target { return target.Target{Title: words} })
	if len(candidates) == 0 || f.Role == "" {
		add(f.Text, func(words string) target.Target { return target.Target{Text: words} })
	} else if f.Text == f.Name {
		// Some roles, such as combobox, take no name from what they show.
		add(f.Text, func(words string) target.Target { return target.Target{Role: f.Role, HasText: words} })
	}
	return candidates
}

// byClassAndText finds a box by the words that a part of it shows.
func (w *writer) byClassAndText(f facts) []target.Target {
	var candidates []target.Target
	for _, class := range w.classes(f.Classes) {
		for _, words := range w.wordings(f.Text, nil) {
			candidates = append(candidates, target.Target{Selector: f.Tag + "." + class, HasText: words.text})
		}
	}
	return candidates
}

// shownText is what an element shows together with its closest list item, and whether it is in a list at all.
type shownText struct {
	text   string
	listed bool
}

func (n node) shownText() shownText { return shownText{strings.Join(n.Texts, " "), n.Item} }

func (f facts) shownText() shownText {
	if i := slices.IndexFunc(f.Scopes, func(scope node) bool { return scope.Item }); i >= 0 {
		return shownText{strings.Join(slices.Concat(f.Texts, f.Scopes[i].Texts), " "), true}
	}
	return f.node.shownText()
}

func (w *writer) byTestID(n node, shown shownText) []target.Target {
	for _, m := range n.Marks {
		if value, ok := w.attributeValue(m, shown); ok && m.Name == "data-testid" {
			return []target.Target{{TestID: value}}
		}
	}
	return nil
}

// css ends with the bare tag, which always finds the element.
func (w *writer) css(f facts) []target.Target {
	selectors := w.byAttributes(f.node, f.shownText())
	for _, class := range w.classes(f.Classes) {
		selectors = append(selectors, f.Tag+"."+class)
	}
	for _, class := range w.classes(f.Icons) {
		selectors = append(selectors, f.Tag+":has(."+class+")")
	}
	candidates := make([]target.Target, 0, len(selectors)+1)
	for _, selector := range append(selectors, f.Tag) {
		candidates = append(candidates, target.Target{Selector: selector})
	}
	return candidates
}

var identifier = lazy.Regexp(`^[A-Za-z_][\w-]*$`)

func (w *writer) byAttributes(n node, shown shownText) []string {
	var selectors []string
	for _, m := range n.Marks {
		value, ok := w.attributeValue(m, shown)
		switch {
		case !ok:
		case m.Name == "id" && identifier().MatchString(value):
			selectors = append(selectors, "#"+value)
		default:
			selectors = append(selectors, n.Tag+"["+m.Name+"="+quote(value)+"]")
		}
	}
	return selectors
}

var (
	// generated is what frameworks number or hash anew with each page or build.
	generated = lazy.Regexp(`^[:«_].*\d|^:|^«|[a-zA-Z]\d+[a-zA-Z]+\d|\d[a-zA-Z]+\d+[a-zA-Z]`)
	digits    = lazy.Regexp(`\d{2,}`)
	// In a list even one digit is a row's key or position, and may belong to another row next time.
	loneDigit = lazy.Regexp(`(?:^|[^\pL\d])(\d)(?:$|[^\pL\d])`)
	// state matches classes that come and go while a page is used.
	state = lazy.Regexp(`(?i)active|focus|hover|selected|checked|open|show|disabled|valid|touched|dirty|pristine|^(is|has)-`)
)

// attributeValue accepts a number in an attribute only if the page shows it too, as it does an order number.
func (w *writer) attributeValue(m mark, shown shownText) (string, bool) {
	value, ok := w.template(m.Value)
	literal := placeholder().ReplaceAllString(value, " ")
	unseen := func(number string) bool { return !strings.Contains(shown.text, number) && !w.authorWrote(number) }
	if key := loneDigit().FindStringSubmatch(literal); shown.listed && key != nil && findWhole(shown.text, key[1]) == nil && !w.authorWrote(key[1]) {
		return "", false
	}
	// An address may hold someone's name, or a token in its query.
	private := strings.ContainsAny(literal, "?@") && (m.Name == "href" || m.Name == "action")
	return value, ok && len(m.Value) <= longestMark && !private && !generated().MatchString(literal) &&
		!slices.ContainsFunc(digits().FindAllString(literal, -1), unseen)
}

func (w *writer) classes(all []string) []string {
	var usable []string
	for _, class := range all {
		if plain, ok := w.template(class); ok && plain == class && identifier().MatchString(class) &&
			!strings.ContainsAny(class, "0123456789") && !state().MatchString(class) {
			usable = append(usable, class)
		}
	}
	return usable[:min(len(usable), maxClasses)]
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(text) + `"`
}

// scoped puts a locator inside each container that can be named, from the inside out.
func (w *writer) scoped(scopes []node, inner target.Target) []target.Target {
	var containers []target.Target
	for _, scope := range scopes {
		containers = append(containers, w.containers(scope)...)
	}
	var candidates []target.Target
	for _, container := range containers[:min(len(containers), maxScopes)] {
		inner.Within = &container
		candidates = append(candidates, inner)
	}
	return candidates
}

var landmarks = []string{"dialog", "alertdialog", "navigation", "main", "banner", "contentinfo", "complementary", "menu", "toolbar", "search"}

func (w *writer) containers(scope node) []target.Target {
	shown := scope.shownText()
	containers := w.byTestID(scope, shown)
	if scope.Item || scope.Heading != "" && len(w.values) > 0 {
		containers = append(containers, w.byRowText(scope)...)
	}
	if name, ok := w.template(scope.Name); ok && scope.Role != "" && (!scope.Item || w.mayQuote(scope.Name)) {
		containers = append(containers, target.Target{Role: scope.Role, Name: name})
	} else if slices.Contains(landmarks, scope.Role) {
		containers = append(containers, target.Target{Role: scope.Role})
	}
	if selectors := w.byAttributes(scope, shown); len(selectors) > 0 {
		containers = append(containers, target.Target{Selector: selectors[0]})
	}
	if heading, ok := w.template(scope.Heading); ok && !scope.Item && (scope.Tag == "section" || scope.Tag == "form") {
		containers = append(containers, target.Target{Selector: scope.Tag, HasText: heading})
	}
	return containers
}

// byRowText names a list's item by the run's values, or else by words of its own.
func (w *writer) byRowText(item node) []target.Target {
	kind := item.Tag
	if classes := w.classes(item.Classes); len(classes) > 0 && (kind == "div" || kind == "span" || kind == "g") {
		kind += "." + classes[0]
	}
	holding := func(text string) target.Target {
		if item.Role != "" {
			return target.Target{Role: item.Role, HasText: text}
		}
		return target.Target{Selector: kind, HasText: text}
	}
	if byValues := w.valueFilters(item.Texts); byValues != "" {
		return []target.Target{{Selector: kind + byValues}}
	}
	var containers []target.Target
	for _, text := range append([]string{item.Heading}, item.Texts...) {
		if words, ok := w.rowWords(text); ok && len(containers) < 2*maxRowTexts {
			containers = append(containers, holding(words), target.Target{Selector: kind + ":has(:text-is(" + quote(words) + "))"})
		}
	}
	return containers
}
