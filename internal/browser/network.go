package browser

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/browser/page"
)

const (
	quietTime = 100 * time.Millisecond
	// Longer than a panel takes to slide away, or a search field waits for the next key.
	longQuietTime = 400 * time.Millisecond
	settleLimit   = 2 * time.Second
	// A request older than this is taken for a long poll or a stream.
	recentRequest = settleLimit
)

// Network tracks the requests in flight. Its fields are guarded by the session's mutex.
type Network struct {
	session  *Session
	requests map[playwright.Request]time.Time
	// opening are the requests of tabs that have no document yet.
	opening map[playwright.Request]bool
	// sending are the requests of scripts that may change something on a server, however old.
	sending map[playwright.Request]bool
}

// frameOf gives nothing for a service worker's request, and for the first one of a new tab.
func (n *Network) frameOf(request playwright.Request) (*tab, playwright.Frame) {
	frame := request.Frame()
	if frame == nil {
		return nil, nil
	}
	return n.session.Tabs.of(frame.Page()), frame
}

func (n *Network) requestStarted(request playwright.Request) {
	n.session.update(func() {
		if kind := request.ResourceType(); kind != "eventsource" && kind != "media" {
			n.requests[request] = time.Now()
		}
		if kind := request.ResourceType(); (kind == "xhr" || kind == "fetch") && request.Method() != http.MethodGet {
			n.sending[request] = true
		}
		if tab, frame := n.frameOf(request); tab == nil && request.IsNavigationRequest() {
			n.opening[request] = true
		} else if request.IsNavigationRequest() {
			tab.navigating[frame] = request
			tab.navigations++
			if frame.ParentFrame() == nil {
				tab.requested, tab.status = request.URL(), 0
			}
		}
	})
}

func (n *Network) responded(response playwright.Response) {
	if request := response.Request(); request.IsNavigationRequest() {
		n.session.update(func() {
			switch tab, frame := n.frameOf(request); {
			case response.Status() == http.StatusNoContent || response.Status() == http.StatusResetContent:
				// The browser keeps the old document, and reports no failure.
				delete(n.opening, request)
				if tab != nil {
					delete(tab.navigating, frame)
				}
			case tab != nil && frame.ParentFrame() == nil:
				tab.status = response.Status()
			}
		})
	}
}

func (n *Network) requestEnded(request playwright.Request) {
	n.session.update(func() {
		delete(n.requests, request)
		delete(n.sending, request)
		delete(n.opening, request)
		// A navigation that succeeds ends when its frame says so, and a redirect when its last hop does.
		if tab, frame := n.frameOf(request); tab != nil && tab.navigating[frame] == request && request.Failure() != nil {
			delete(tab.navigating, frame)
		}
	})
}

// Settle waits until no navigation or recent request is pending and the DOM has been quiet for 100 ms, or for 2 s at most.
func (s *Session) Settle(ctx context.Context) error { return s.settle(ctx, quietTime) }

func (s *Session) settle(ctx context.Context, quietFor time.Duration) error {
	deadline := time.Now().Add(settleLimit)
	for time.Now().Before(deadline) {
		if _, err := s.await(ctx, min(quietTime, time.Until(deadline)), s.Network.idle); err != nil {
			return err
		}
		if !read(s, s.Network.idle) {
			continue
		}
		err := s.quiet(ctx, quietFor, time.Until(deadline))
		if err != nil && !errors.Is(err, ErrPageChanged) {
			return err
		}
		if err == nil && read(s, s.Network.idle) {
			return nil
		}
	}
	return nil
}

// SettleFully is Settle with a longer quiet time, and also waits up to limit for the answers to what the page has sent.
func (s *Session) SettleFully(ctx context.Context, limit time.Duration) error {
	answered := func() bool { return len(s.Network.sending) == 0 }
	if err := s.settle(ctx, longQuietTime); err != nil || read(s, answered) {
		return err
	}
	if _, err := s.await(ctx, limit, answered); err != nil {
		return err
	}
	// What is still unanswered is a long poll, which the next wait need not sit out again.
	s.update(func() { clear(s.Network.sending) })
	return s.settle(ctx, longQuietTime)
}

// Idle reports whether nothing is under way that could change this frame in the time that Settle would watch it.
func (f Frame) Idle(ctx context.Context) (idle bool, err error) {
	err = f.Call(ctx, page.Core("isIdle"), &idle)
	return idle && !f.session.Network.Busy(), err
}

// Busy reports whether a navigation or a recent request is pending.
func (n *Network) Busy() bool { return !read(n.session, n.idle) }

func (n *Network) idle() bool {
	for request, started := range n.requests {
		if time.Since(started) < recentRequest {
			return false
		}
		delete(n.requests, request)
	}
	return n.session.Tabs.current.navigating[n.session.Tabs.current.page.MainFrame()] == nil
}

func (s *Session) quiet(ctx context.Context, quietFor, limit time.Duration) error {
	frames, err := s.Frames()
	if err != nil {
		return err
	}
	wait := map[string]int64{"quietMs": quietFor.Milliseconds(), "limitMs": limit.Milliseconds()}
	var group errgroup.Group
	for _, frame := range frames {
		group.Go(func() error { return frame.Call(ctx, page.Core("quiet"), nil, wait) })
	}
	return group.Wait()
}
