package browser

import (
	"context"
	"strings"

	"github.com/mxschmitt/playwright-go"
)

// Playwright's own extra headers go to every origin, and those of a route follow redirects. The browser's Fetch
// domain pauses at each hop instead. It can be enabled only on a tab that we open, before that tab loads anything.

// addHeaders has the tab send the flow's headers to the base origin.
func (s *Session) addHeaders(ctx context.Context, page playwright.Page) error {
	if len(s.settings.Headers) == 0 {
		return nil
	}
	err := s.do(ctx, func() error {
		devtools, err := s.context.NewCDPSession(page)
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
	forBase := func(address string) bool { return Origin(address) == s.settings.BaseOrigin }
	return s.do(ctx, func() error {
		return s.context.Route(forBase, func(route playwright.Route) {
			if read(s, func() bool { tab, _ := s.frameOf(route.Request()); return tab != nil && tab.addsHeaders }) {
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
