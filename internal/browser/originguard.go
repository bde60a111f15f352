package browser

import (
	"context"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/cdp"
	"github.com/rpa/rpa/internal/browser/driver"
)

// How long a tab that the browser has made may take to load its first document.
const newTabLimit = 5 * time.Second

// OriginGuard keeps a session's tabs on some origins. A request for a page elsewhere is never sent.
//
// Playwright's routes miss redirects, and a tab's own Fetch domain misses the first request of a tab that it opens.
// The browser's Fetch domain pauses every hop of both, though for all sessions, so requests are sorted by context.
type OriginGuard struct {
	session   *Session
	origins   []string
	devtools  playwright.CDPSession
	context   playwright.BrowserContext
	contextID string
	// knownTabs is how many tabs had opened when NewTab last looked.
	knownTabs int
	// stopped belongs to the session's mutex.
	stopped string
}

// GuardOrigins starts a guard, which holds until it is closed.
func (s *Session) GuardOrigins(ctx context.Context, origins []string) (*OriginGuard, error) {
	tab, err := s.Tabs.active()
	if err != nil {
		return nil, err
	}
	guard := &OriginGuard{session: s, origins: origins, context: s.context, knownTabs: read(s, func() int { return len(s.Tabs.all) })}
	// A guard that starts too late would pause the pages of later flows.
	return callOrDiscard(ctx, s, s.callTimeout(ctx), func() (*OriginGuard, error) { return guard, guard.start(tab.page) }, (*OriginGuard).Close)
}

func (g *OriginGuard) start(tab playwright.Page) (err error) {
	if g.contextID, err = cdp.ContextID(tab); err != nil {
		return err
	}
	if g.devtools, err = g.session.process.Browser.NewBrowserCDPSession(); err != nil {
		return err
	}
	err = cdp.GuardTabs(g.devtools, g.contextID, g.Allows, func(address string) { g.session.update(func() { g.stopped = address }) })
	if err != nil {
		g.Close()
	}
	return err
}

// Allows reports whether an address is http(s) on one of the origins.
func (g *OriginGuard) Allows(address string) bool {
	own := origin.Of(address)
	return own != "" && slices.Contains(g.origins, own)
}

// Stopped is the last address that a tab was kept from, or nothing.
func (g *OriginGuard) Stopped() string { return read(g.session, func() string { return g.stopped }) }

// NewTab switches to a tab that has opened since it was last called, if one has.
// Playwright tells of a tab only once it has a document, so the browser is asked whether one is on its way.
func (g *OriginGuard) NewTab(ctx context.Context) (switched bool, err error) {
	s := g.session
	_, err = Poll(ctx, newTabLimit, func() (bool, error) {
		own, err := call(ctx, s, func() ([]string, error) { return cdp.Tabs(g.devtools, g.contextID) })
		return len(own) <= len(tabsIn(g.context, read(s, s.Tabs.open))) || g.Stopped() != "", err
	})
	newest := read(s, func() *tab {
		opened := s.Tabs.all[g.knownTabs:]
		g.knownTabs = len(s.Tabs.all)
		for _, tab := range slices.Backward(opened) {
			if !tab.closed {
				return tab
			}
		}
		return nil
	})
	if err != nil || newest == nil || g.Stopped() != "" {
		return false, err
	}
	return true, s.Tabs.switchTo(ctx, newest)
}

// Close ends the guard, also after an interrupt.
func (g *OriginGuard) Close() {
	ctx, cancel := context.WithTimeout(g.session.process.Alive, driver.StopLimit)
	defer cancel()
	_, _ = driver.Await(ctx, func() (any, error) { return nil, g.devtools.Detach() })
}
