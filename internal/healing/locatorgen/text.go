package locatorgen

import (
	"context"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/target"
)

// ForText gives a locator for reading an element. It goes by the markup and by the element's row,
// since one that held the text would prove nothing about it.
func ForText(ctx context.Context, element *browser.Element, rules Rules) (target.Target, error) {
	w := newWriter(rules)
	frames, err := w.framesOf(ctx, element.Frame)
	if err != nil {
		return target.Target{}, err
	}
	s, err := w.searchFor(ctx, element)
	if err != nil {
		return target.Target{}, err
	}
	found, err := s.byMarkup(ctx)
	found.Frame = frames
	return found, err
}

// byMarkup starts from the element's own selector, and puts before it each ancestor's that makes it match less.
func (s *search) byMarkup(ctx context.Context) (best target.Target, err error) {
	best.Selector = s.facts.Tag
	index, count, err := s.match(ctx, best)
	// A bare tag may match alone today, but says nothing.
	named := false
	narrow := func(n node, rest string) {
		for _, part := range s.markupOf(n) {
			if err != nil || named && count == 1 {
				return
			}
			var i, matches int
			candidate := target.Target{Selector: part + rest}
			if i, matches, err = s.match(ctx, candidate); i >= 0 && (matches < count || !named) {
				best, index, count, named = candidate, i, matches, true
			}
		}
	}
	narrow(s.facts.node, "")
	for _, scope := range s.facts.Scopes {
		narrow(scope, " "+best.Selector)
	}
	switch {
	case err != nil || count == 1 && index == 0:
		return best, err
	case index < 0:
		return best, ErrNone
	}
	found, err := s.firstScoped(ctx, []target.Target{best})
	if found != nil {
		return *found, nil
	}
	best.Nth = &index
	return best, err
}

// markupOf gives an element's selectors that hold none of the page's words.
func (w *writer) markupOf(n node) []string {
	plain := node{Tag: n.Tag}
	for _, m := range n.Marks {
		if m.Name != "aria-label" && m.Name != "title" && m.Name != "href" && m.Name != "action" {
			plain.Marks = append(plain.Marks, m)
		}
	}
	selectors := w.byAttributes(plain, shownText{listed: n.Item})
	if n.Role == "alert" || n.Role == "status" {
		selectors = append(selectors, "[role="+n.Role+"]")
	}
	for _, class := range w.classes(n.Classes) {
		selectors = append(selectors, n.Tag+"."+class)
	}
	return selectors
}
