package browser

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"
)

const (
	quietTime   = 100 * time.Millisecond
	settleLimit = 2 * time.Second
	// A request older than this is taken for a long poll or a stream.
	recentRequest = settleLimit
	// How long a page that says that it is leaving has to begin: a beforeunload handler can still stop it.
	departureLimit = time.Second
)

// frameOf gives nothing for a service worker's request, and for the first one of a new tab.
func (s *Session) frameOf(request playwright.Request) (*tab, playwright.Frame) {
	frame := request.Frame()
	if frame == nil {
		return nil, nil
	}
	return s.tabOf(frame.Page()), frame
}

func (s *Session) requestStarted(request playwright.Request) {
	s.update(func() {
		if kind := request.ResourceType(); kind != "eventsource" && kind != "media" {
			s.requests[request] = time.Now()
		}
		if tab, frame := s.frameOf(request); tab == nil && request.IsNavigationRequest() {
			s.opening[request] = true
		} else if request.IsNavigationRequest() {
			tab.navigating[frame] = request
			tab.navigations++
			if frame.ParentFrame() == nil {
				tab.requested, tab.status = request.URL(), 0
			}
		}
	})
}

func (s *Session) responded(response playwright.Response) {
	if request := response.Request(); request.IsNavigationRequest() {
		s.update(func() {
			switch tab, frame := s.frameOf(request); {
			case response.Status() == http.StatusNoContent || response.Status() == http.StatusResetContent:
				// The browser keeps the old document, and tells of no failure.
				delete(s.opening, request)
				if tab != nil {
					delete(tab.navigating, frame)
				}
			case tab != nil && frame.ParentFrame() == nil:
				tab.status = response.Status()
			}
		})
	}
}

func (s *Session) requestEnded(request playwright.Request) {
	s.update(func() {
		delete(s.requests, request)
		delete(s.opening, request)
		// A navigation that succeeds ends when its frame says so, and a redirect when its last hop does.
		if tab, frame := s.frameOf(request); tab != nil && tab.navigating[frame] == request && request.Failure() != nil {
			delete(tab.navigating, frame)
		}
	})
}

func (s *Session) pendingNavigation() string {
	return read(s, func() string {
		if s.current != nil {
			if request := s.current.navigating[s.current.page.MainFrame()]; request != nil {
				return request.URL()
			}
		}
		return ""
	})
}

func (s *Session) navigationMark(tab *tab) int {
	return read(s, func() int { return tab.navigations })
}

// followNavigation waits for the document that input has asked for, so that the next step does not see the old one.
func (s *Session) followNavigation(ctx context.Context, tab *tab, in Frame, mark int, leaving bool) error {
	began := func() bool { return tab.navigations > mark || tab.closed }
	if leaving {
		if _, err := s.await(ctx, departureLimit, began); err != nil {
			return err
		}
	}
	if !read(s, began) {
		return nil
	}
	if top := s.mainFrame(tab); in != top {
		if err := s.awaitFrame(ctx, tab, in); err != nil {
			return err
		}
	}
	return s.awaitDocument(ctx, tab)
}

// followInput is followNavigation for input that was not aimed at an element.
func (s *Session) followInput(ctx context.Context, tab *tab, mark int) error {
	var outcome struct{ Leaving bool }
	err := s.mainFrame(tab).run(ctx, "rpa.disarm()", nil, &outcome)
	if err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	return s.followNavigation(ctx, tab, s.mainFrame(tab), mark, outcome.Leaving)
}

func (s *Session) awaitDocument(ctx context.Context, tab *tab) error {
	return s.awaitFrame(ctx, tab, s.mainFrame(tab))
}

// awaitFrame waits until the frame's newest document is parsed. Its pictures and
// scripts get a short while more, since one slow third party must not fail a flow.
func (s *Session) awaitFrame(ctx context.Context, tab *tab, frame Frame) error {
	limit := s.Patience()
	_, err := Poll(ctx, limit, func() (bool, error) {
		arrived, err := s.await(ctx, limit, func() bool { return tab.navigating[frame.frame] == nil || tab.closed || tab.crashed })
		switch {
		case err != nil:
			return false, err
		case !arrived:
			return false, s.unresponsive(limit)
		case read(s, func() bool { return tab.closed }) || frame.frame.IsDetached():
			return true, nil
		}
		return true, frame.run(ctx, "rpa.loaded(arg)", settleLimit.Milliseconds(), nil)
	})
	return err
}

// Settle waits until no navigation or recent request is pending and the DOM has been quiet for 100 ms, or for 2 s at most.
func (s *Session) Settle(ctx context.Context) error {
	deadline := time.Now().Add(settleLimit)
	for time.Now().Before(deadline) {
		if _, err := s.await(ctx, min(quietTime, time.Until(deadline)), s.networkIdle); err != nil {
			return err
		}
		if !read(s, s.networkIdle) {
			continue
		}
		err := s.quiet(ctx, time.Until(deadline))
		if err != nil && !errors.Is(err, ErrPageChanged) {
			return err
		}
		if err == nil && read(s, s.networkIdle) {
			return nil
		}
	}
	return nil
}

// Idle reports whether nothing is under way that could change this frame in the time that Settle would watch it.
func (f Frame) Idle(ctx context.Context) (idle bool, err error) {
	err = f.run(ctx, "rpa.isIdle()", nil, &idle)
	return idle && !f.session.Busy(), err
}

// Busy reports whether a navigation or a recent request is pending.
func (s *Session) Busy() bool { return !read(s, s.networkIdle) }

func (s *Session) networkIdle() bool {
	for request, started := range s.requests {
		if time.Since(started) < recentRequest {
			return false
		}
		delete(s.requests, request)
	}
	return s.current.navigating[s.current.page.MainFrame()] == nil
}

func (s *Session) quiet(ctx context.Context, limit time.Duration) error {
	frames, err := s.Frames()
	if err != nil {
		return err
	}
	wait := map[string]int64{"quietMs": quietTime.Milliseconds(), "limitMs": limit.Milliseconds()}
	var group errgroup.Group
	for _, frame := range frames {
		group.Go(func() error { return frame.run(ctx, "rpa.quiet(arg)", wait, nil) })
	}
	return group.Wait()
}
