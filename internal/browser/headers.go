package browser

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/origin"
)

// Playwright's own extra headers go to every origin, and those of a route follow redirects. The browser's Fetch
// domain pauses at each hop instead. A tab that a page opens has begun to load before its own can be enabled,
// so the browser's serves that tab's documents, and a route its other requests until the flow switches to it.

// addHeaders has the tab send the flow's headers to the base origin.
func (s *Session) addHeaders(ctx context.Context, page playwright.Page) error {
	if len(s.settings.Headers) == 0 || read(s, func() bool { return s.tabOf(page).addsHeaders }) {
		return nil
	}
	isFirst := read(s, func() bool { return s.tabOf(page).number == 0 })
	err := s.do(ctx, func() error {
		devtools, err := s.context.NewCDPSession(page)
		if err == nil && isFirst {
			err = s.addHeadersToNewTabs(devtools)
		}
		if err != nil {
			return err
		}
		devtools.On("Fetch.requestPaused", func(paused map[string]any) { go s.continueWithHeaders(devtools, paused) })
		_, err = devtools.Send("Fetch.enable", map[string]any{"patterns": []any{map[string]any{"urlPattern": s.settings.BaseOrigin + "/*"}}})
		return err
	})
	s.update(func() { s.tabOf(page).addsHeaders = err == nil })
	return err
}

// addHeadersToNewTabs hears the documents of all sessions, and sorts them as a Fence does.
func (s *Session) addHeadersToNewTabs(ownTab playwright.CDPSession) error {
	var own struct{ TargetInfo targetInfo }
	if err := devtoolsCall(ownTab, "Target.getTargetInfo", map[string]any{}, &own); err != nil {
		return err
	}
	devtools, err := s.process.browser.NewBrowserCDPSession()
	if err != nil {
		return err
	}
	s.context.OnClose(func(playwright.BrowserContext) { go func() { _ = devtools.Detach() }() })
	tabs := Fence{devtools: devtools, contextID: own.TargetInfo.BrowserContextID}
	devtools.On("Fetch.requestPaused", func(paused map[string]any) {
		go func() {
			if tabs.ownsTab(paused["frameId"]) {
				s.continueWithHeaders(devtools, paused)
			} else {
				_, _ = devtools.Send("Fetch.continueRequest", map[string]any{"requestId": paused["requestId"]})
			}
		}()
	})
	pattern := map[string]any{"urlPattern": s.settings.BaseOrigin + "/*", "resourceType": "Document"}
	_, err = devtools.Send("Fetch.enable", map[string]any{"patterns": []any{pattern}})
	return err
}

func (s *Session) continueWithHeaders(devtools playwright.CDPSession, paused map[string]any) {
	request, _ := paused["request"].(map[string]any)
	own, _ := request["headers"].(map[string]any)
	headers := map[string]string{}
	for name, value := range own {
		headers[strings.ToLower(name)], _ = value.(string)
	}
	var list []any
	for name, value := range s.overHeaders(headers) {
		list = append(list, map[string]any{"name": name, "value": value})
	}
	// An error means that the request or its tab has gone.
	_, _ = devtools.Send("Fetch.continueRequest", map[string]any{"requestId": paused["requestId"], "headers": list})
}

func (s *Session) overHeaders(headers map[string]string) map[string]string {
	for name, value := range s.settings.Headers {
		headers[strings.ToLower(name)] = value
	}
	return headers
}

// routeHeaders serves the tabs that pages open: the driver fetches for them, one hop at a time.
func (s *Session) routeHeaders(ctx context.Context) error {
	if len(s.settings.Headers) == 0 {
		return nil
	}
	forBase := func(address string) bool { return origin.Of(address) == s.settings.BaseOrigin }
	return s.do(ctx, func() error {
		return s.context.Route(forBase, func(route playwright.Route) {
			if read(s, func() bool { return s.getsHeaders(route.Request()) }) {
				_ = route.Continue()
				return
			}
			response, err := route.Fetch(playwright.RouteFetchOptions{Headers: s.overHeaders(route.Request().Headers()), MaxRedirects: new(0)})
			if err != nil {
				_ = route.Abort()
				return
			}
			_ = route.Fulfill(playwright.RouteFulfillOptions{Response: response})
		})
	})
}

// getsHeaders reports whether a Fetch domain will serve the request.
func (s *Session) getsHeaders(request playwright.Request) bool {
	tab, frame := s.frameOf(request)
	return tab != nil && tab.addsHeaders || request.IsNavigationRequest() && (frame == nil || frame.ParentFrame() == nil)
}
