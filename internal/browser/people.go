package browser

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"
)

// OpenAs opens an address for another person: in a new browser context that starts from this state, which may be nil.
// The tabs of all people stand in one list.
func (ts *Tabs) OpenAs(ctx context.Context, state []byte, address string) error {
	s := ts.session
	ts.closeEmptyContexts(ctx)
	s.settings.State = state
	if err := s.openContext(ctx); err != nil {
		s.update(func() { ts.enter(ts.current) })
		return err
	}
	return s.Navigation.Goto(ctx, address)
}

// enter makes a tab the current one. The session's mutex must be held.
func (ts *Tabs) enter(tab *tab) {
	ts.current = tab
	if own := tab.page.Context(); own != ts.session.context {
		ts.session.context = own
	}
}

// tabsIn keeps the tabs of one context.
func tabsIn(browserContext playwright.BrowserContext, tabs []*tab) []*tab {
	return slices.DeleteFunc(slices.Clone(tabs), func(tab *tab) bool { return tab.page.Context() != browserContext })
}

// closeEmptyContexts keeps a loop over many people from holding a context for each. A HAR recorder needs its context to the end.
func (ts *Tabs) closeEmptyContexts(ctx context.Context) {
	s := ts.session
	open, first := read(s, ts.open), s.contexts[0]
	s.contexts = slices.DeleteFunc(s.contexts, func(other playwright.BrowserContext) bool {
		return other != first && other != s.context && !s.settings.Capture.HAR && len(tabsIn(other, open)) == 0 &&
			s.do(ctx, func() error { return other.Close() }) == nil
	})
}
