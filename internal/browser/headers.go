package browser

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/cdp"
)

// Playwright's own extra headers go to every origin, and those of a route follow redirects. The browser's Fetch
// domain pauses at each hop instead. A tab that a page opens has begun to load before its own can be enabled,
// so the browser's serves that tab's documents, and a route its other requests until the flow switches to it.

// baseHeaders adds the flow's headers to the requests for its base origin.
type baseHeaders struct{ session *Session }

// addTo has the tab send the flow's headers to the base origin.
func (h *baseHeaders) addTo(ctx context.Context, page playwright.Page) error {
	if len(h.session.settings.Headers) == 0 || read(h.session, func() bool { return h.session.Tabs.of(page).addsHeaders }) {
		return nil
	}
	isFirst := read(h.session, func() bool { return tabsIn(page.Context(), h.session.Tabs.all)[0].page == page })
	err := h.session.do(ctx, func() error {
		devtools, err := h.session.context.NewCDPSession(page)
		if err == nil && isFirst {
			err = h.addToNewTabs(page)
		}
		if err != nil {
			return err
		}
		return cdp.Intercept(devtools, cdp.Pattern{URL: h.session.settings.BaseOrigin + "/*"}, h.continueWith)
	})
	h.session.update(func() { h.session.Tabs.of(page).addsHeaders = err == nil })
	return err
}

// addToNewTabs pauses the documents of all sessions, and adds headers to those of this one's tabs.
func (h *baseHeaders) addToNewTabs(first playwright.Page) error {
	s := h.session
	contextID, err := cdp.ContextID(first)
	if err != nil {
		return err
	}
	devtools, err := s.process.Browser.NewBrowserCDPSession()
	if err != nil {
		return err
	}
	s.context.OnClose(func(playwright.BrowserContext) { go func() { _ = devtools.Detach() }() })
	return cdp.Intercept(devtools, cdp.Pattern{URL: s.settings.BaseOrigin + "/*", DocumentsOnly: true}, func(request *cdp.Request) {
		if ours, _ := request.IsForTabOf(contextID); ours {
			h.continueWith(request)
		} else {
			request.Continue()
		}
	})
}

func (h *baseHeaders) continueWith(request *cdp.Request) {
	request.ContinueWith(h.merge(request.Headers))
}

func (h *baseHeaders) merge(headers map[string]string) map[string]string {
	for name, value := range h.session.settings.Headers {
		headers[strings.ToLower(name)] = value
	}
	return headers
}

// route serves the tabs that pages open: the driver fetches for them, one hop at a time.
func (h *baseHeaders) route(ctx context.Context) error {
	if len(h.session.settings.Headers) == 0 {
		return nil
	}
	forBase := func(address string) bool { return origin.Of(address) == h.session.settings.BaseOrigin }
	return h.session.do(ctx, func() error {
		return h.session.context.Route(forBase, func(route playwright.Route) {
			if read(h.session, func() bool { return h.covers(route.Request()) }) {
				_ = route.Continue()
				return
			}
			response, err := route.Fetch(playwright.RouteFetchOptions{Headers: h.merge(route.Request().Headers()), MaxRedirects: new(0)})
			if err != nil {
				_ = route.Abort()
				return
			}
			_ = route.Fulfill(playwright.RouteFulfillOptions{Response: response})
		})
	})
}

// covers reports whether a Fetch domain will serve the request.
func (h *baseHeaders) covers(request playwright.Request) bool {
	tab, frame := h.session.Network.frameOf(request)
	return tab != nil && tab.addsHeaders || request.IsNavigationRequest() && (frame == nil || frame.ParentFrame() == nil)
}
