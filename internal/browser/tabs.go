package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// tab is a page and what its events have told. Its fields belong to the session's mutex.
type tab struct {
	page playwright.Page
	// number counts the session's tabs in the order that they opened.
	number          int
	opener          *tab
	closed, crashed bool
	visited         bool
	// frames is kept here because playwright-go's own list is not safe to read while it changes.
	frames []playwright.Frame
	// navigating holds the request for each frame's next document.
	navigating map[playwright.Frame]playwright.Request
	// navigations counts such requests, and arrivals the top frame's changes of address.
	navigations, arrivals int
	// requested and status are of the top frame's last request for a document.
	requested string
	status    int
	// shownStatus belongs to the goroutine that drives the session.
	shownStatus *documentStatus
	chooser     playwright.FileChooser
	// listensForChoosers is set at the first upload: listening keeps a person from seeing the chooser.
	listensForChoosers bool
	addsHeaders        bool
	lifeline           playwright.CDPSession
}

func (s *Session) adopt(page playwright.Page) {
	opened := &tab{page: page, frames: []playwright.Frame{page.MainFrame()}, navigating: map[playwright.Frame]playwright.Request{}}
	opener, _ := page.Opener()
	s.update(func() {
		opened.number, opened.opener = len(s.tabs), s.tabOf(opener)
		if opened.opener == nil {
			opened.opener = s.current
		}
		s.tabs = append(s.tabs, opened)
	})
	page.OnClose(func(playwright.Page) { s.update(func() { opened.closed, opened.frames = true, nil }) })
	page.OnCrash(func(playwright.Page) { s.update(func() { opened.crashed = true }) })
	page.OnFrameAttached(func(frame playwright.Frame) { s.update(func() { opened.frames = append(opened.frames, frame) }) })
	page.OnFrameNavigated(func(frame playwright.Frame) {
		s.update(func() {
			delete(opened.navigating, frame)
			if frame.ParentFrame() == nil {
				opened.arrivals++
			}
		})
	})
	page.OnFrameDetached(func(frame playwright.Frame) {
		s.update(func() {
			delete(opened.navigating, frame)
			opened.frames = slices.DeleteFunc(opened.frames, func(known playwright.Frame) bool { return known == frame })
		})
	})
}

func (s *Session) tabOf(page playwright.Page) *tab {
	for _, tab := range slices.Backward(s.tabs) {
		if tab.page == page {
			return tab
		}
	}
	return nil
}

func (s *Session) openTabs() []*tab {
	return slices.DeleteFunc(slices.Clone(s.tabs), func(tab *tab) bool { return tab.closed })
}

func (s *Session) tabCrashed() bool {
	return read(s, func() bool { return s.current != nil && s.current.crashed })
}

// activeTab is the current tab. After a tab has closed itself that is its opener, as a person would see.
func (s *Session) activeTab() (*tab, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current.closed {
		next := s.successor(s.current)
		if next == nil {
			return nil, fault.Failed("the last tab has closed").WithHint("open another with tab: {open: URL}")
		}
		s.current = next
		s.notes = append(s.notes, "the tab closed itself, so the flow went on in its opener")
	}
	if s.current.crashed {
		return nil, errTabCrashed
	}
	return s.current, nil
}

func (s *Session) successor(of *tab) *tab {
	for opener := of.opener; opener != nil; opener = opener.opener {
		if !opener.closed {
			return opener
		}
	}
	for _, open := range s.openTabs() {
		if open != of {
			return open
		}
	}
	return nil
}

func (s *Session) mainFrame(tab *tab) Frame { return Frame{s, tab.page.MainFrame()} }

// MainFrame is the current tab's top document.
func (s *Session) MainFrame() (Frame, error) {
	tab, err := s.activeTab()
	if err != nil {
		return Frame{}, err
	}
	return s.mainFrame(tab), nil
}

// Frames are the current tab's documents, the top one first. A frame that has loaded nothing yet is left out:
// a lazy one would keep a script waiting.
func (s *Session) Frames() ([]Frame, error) {
	tab, err := s.activeTab()
	if err != nil {
		return nil, err
	}
	var frames []Frame
	for _, frame := range read(s, func() []playwright.Frame { return slices.Clone(tab.frames) }) {
		if frame.URL() != "" || frame.ParentFrame() == nil {
			frames = append(frames, Frame{s, frame})
		}
	}
	return frames, nil
}

// TabCount is how many tabs are open.
func (s *Session) TabCount() int { return read(s, func() int { return len(s.openTabs()) }) }

func (s *Session) newTab(ctx context.Context) error {
	page, err := call(ctx, s, s.context.NewPage)
	if err != nil {
		return err
	}
	s.update(func() { s.current = s.tabOf(page); s.current.visited = true })
	if err := s.keepLifeline(ctx, page); err != nil {
		return err
	}
	return s.addHeaders(ctx, page)
}

// OpenTab opens an address in a new tab, and switches to it.
func (s *Session) OpenTab(ctx context.Context, address string) error {
	if err := s.newTab(ctx); err != nil {
		return err
	}
	return s.Goto(ctx, address)
}

// CloseTab closes the current tab and returns to its opener.
func (s *Session) CloseTab(ctx context.Context) error {
	closing := read(s, func() *tab { return s.current })
	next := read(s, func() *tab { return s.successor(closing) })
	if next == nil {
		return fault.Failed("this is the only tab").WithHint("switch to a new tab with tab: latest before closing it")
	}
	if err := s.do(ctx, func() error { return closing.page.Close() }); err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	s.update(func() { closing.closed = true })
	return s.switchTo(ctx, next)
}

// TabChoice picks a tab: the newest if it is newer than the current one, the first, or by part of its address or title.
type TabChoice struct {
	Latest, First bool
	URL, Title    string
}

// SwitchTab waits for exactly one tab to fit the choice.
func (s *Session) SwitchTab(ctx context.Context, choice TabChoice, limit time.Duration) error {
	if choice.Latest {
		if err := s.awaitOpeningTabs(ctx, limit); err != nil {
			return err
		}
	}
	var fitting []*tab
	found, err := Poll(ctx, limit, func() (done bool, err error) {
		fitting, err = s.tabsFitting(ctx, choice)
		return len(fitting) > 0, err
	})
	if err != nil {
		return err
	}
	if len(fitting) == 1 {
		return s.switchTo(ctx, fitting[0])
	}
	failure := fault.Failed("no tab matched in %s", limit)
	if found {
		failure = fault.Failed("%d tabs match", len(fitting)).WithHint("give more of the address or title")
	} else if choice.Latest {
		failure = fault.Failed("no new tab opened in %s", limit)
	}
	for _, open := range read(s, s.openTabs) {
		failure = failure.With("open tab", open.page.URL())
	}
	return failure
}

// awaitOpeningTabs keeps a tab that the flow has been in from passing for one that is still on its way.
func (s *Session) awaitOpeningTabs(ctx context.Context, limit time.Duration) error {
	newest := func() *tab { return s.tabs[len(s.tabs)-1] }
	isOld := func() bool {
		open := s.openTabs()
		return len(open) > 0 && open[len(open)-1].visited && open[len(open)-1] != s.current
	}
	if !read(s, isOld) {
		return nil
	}
	known := read(s, newest)
	if err := s.Settle(ctx); err != nil {
		return err
	}
	arrived, err := s.await(ctx, limit, func() bool { return len(s.opening) == 0 || newest() != known })
	if err == nil && !arrived {
		return fault.Failed("a new tab is still loading after %s", limit).WithHint("if the site is just slow, raise the step's timeout")
	}
	return err
}

func (s *Session) tabsFitting(ctx context.Context, choice TabChoice) ([]*tab, error) {
	open := read(s, s.openTabs)
	switch {
	case len(open) == 0:
		return nil, nil
	case choice.First:
		return open[:1], nil
	case choice.Latest:
		newest := open[len(open)-1]
		if read(s, func() bool { return newest.number > s.current.number }) {
			return []*tab{newest}, nil
		}
		return nil, nil
	}
	var fitting []*tab
	for _, tab := range open {
		text, wanted := tab.page.URL(), choice.URL
		if choice.Title != "" {
			wanted = choice.Title
			if err := s.mainFrame(tab).run(ctx, "document.title", nil, &text); err != nil {
				return nil, err
			}
		}
		if strings.Contains(strings.ToLower(text), strings.ToLower(wanted)) {
			fitting = append(fitting, tab)
		}
	}
	return fitting, nil
}

func (s *Session) switchTo(ctx context.Context, tab *tab) error {
	s.update(func() { s.current, tab.visited = tab, true })
	if err := s.do(ctx, tab.page.BringToFront); err != nil {
		return err
	}
	if err := s.addHeaders(ctx, tab.page); err != nil {
		return err
	}
	return s.awaitDocument(ctx, tab)
}
