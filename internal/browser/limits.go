package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/cdp"
)

const mostBlockedOrigins = 10

// requestGuard keeps all of a browser's HTTP requests within its host's limits: those of every tab, frame and redirect.
type requestGuard struct {
	mutex   sync.Mutex
	started bool
	// tab is the last address that a tab was kept from, and origins are those of other blocked requests.
	tab     string
	origins []string
}

// guardRequests starts the browser's guard, unless it runs already or there are no limits.
func (s *Session) guardRequests(ctx context.Context) error {
	limits, guard := s.host.Limits, &s.process.guard
	if limits == nil {
		return nil
	}
	if s.settings.Proxy != "" {
		if err := limits.CheckAddress(s.settings.Proxy); err != nil {
			return fmt.Errorf("the proxy: %w", err)
		}
	}
	return s.do(ctx, func() error {
		guard.mutex.Lock()
		defer guard.mutex.Unlock()
		if guard.started {
			return nil
		}
		devtools, err := s.process.Browser.NewBrowserCDPSession()
		if err != nil {
			return err
		}
		err = cdp.Intercept(devtools, cdp.Pattern{URL: "*"}, func(r *cdp.Request) {
			// The browser's own pages, such as its viewer for PDFs, come from no server.
			if limits.Allows(r.URL) || strings.HasPrefix(r.URL, "chrome") {
				r.Continue()
				return
			}
			guard.note(r.URL, r.IsForTab())
			r.Abort()
		})
		guard.started = err == nil
		return err
	})
}

func (g *requestGuard) note(address string, forTab bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if own := origin.Of(address); forTab {
		g.tab = address
	} else if own != "" && len(g.origins) < mostBlockedOrigins && !slices.Contains(g.origins, own) {
		g.origins = append(g.origins, own)
	}
}

// TakeBlocked tells what the host's limits have blocked in any session since it was last called.
// The error is about a page that a tab was kept from, and the origins are those of scripts, frames and the like.
func (s *Session) TakeBlocked() (origins []string, err error) {
	guard := &s.process.guard
	guard.mutex.Lock()
	defer guard.mutex.Unlock()
	if guard.tab != "" {
		err = s.host.Limits.CheckAddress(guard.tab)
	}
	origins, guard.origins, guard.tab = guard.origins, nil, ""
	return origins, err
}
