package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
)

// Tabs are a session's tabs, and which one the flow is in. Its fields are guarded by the session's mutex.
type Tabs struct {
	session *Session
	all     []*tab
	current *tab
}

// tab is a page and the state that its events report. Its fields are guarded by the session's mutex.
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
	shownStatus *cachedStatus
	chooser     playwright.FileChooser
	// listensForChoosers is set at the first upload: listening keeps a person from seeing the chooser.
	listensForChoosers bool
	addsHeaders        bool
	devtools           playwright.CDPSession
}

func (ts *Tabs) adopt(page playwright.Page) {
	opened := &tab{page: page, frames: []playwright.Frame{page.MainFrame()}, navigating: map[playwright.Frame]playwright.Request{}}
	opener, _ := page.Opener()
	ts.session.update(func() {
		opened.number, opened.opener = len(ts.all), ts.of(opener)
		if opened.opener == nil {
			opened.opener = ts.current
		}
		ts.all = append(ts.all, opened)
	})
	page.OnClose(func(playwright.Page) { ts.session.update(func() { opened.closed, opened.frames = true, nil }) })
	page.OnCrash(func(playwright.Page) { ts.session.update(func() { opened.crashed = true }) })
	page.OnFrameAttached(func(frame playwright.Frame) {
		ts.session.update(func() { opened.frames = append(opened.frames, frame) })
	})
	page.OnFrameNavigated(func(frame playwright.Frame) {
		ts.session.update(func() {
			delete(opened.navigating, frame)
			if frame.ParentFrame() == nil {
				opened.arrivals++
			}
		})
	})
	page.OnFrameDetached(func(frame playwright.Frame) {
		ts.session.update(func() {
			delete(opened.navigating, frame)
			opened.frames = slices.DeleteFunc(opened.frames, func(known playwright.Frame) bool { return known == frame })
		})
	})
}

func (ts *Tabs) of(page playwright.Page) *tab {
	for _, tab := range slices.Backward(ts.all) {
		if tab.page == page {
			return tab
		}
	}
	return nil
}

func (ts *Tabs) open() []*tab {
	return slices.DeleteFunc(slices.Clone(ts.all), func(tab *tab) bool { return tab.closed })
}

func (ts *Tabs) crashed() bool {
	return read(ts.session, func() bool { return ts.current != nil && ts.current.crashed })
}

// active is the current tab. After a tab has closed itself that is its opener, as a person would see.
func (ts *Tabs) active() (*tab, error) {
	ts.session.mutex.Lock()
	defer ts.session.mutex.Unlock()
	if ts.current.closed {
		next := ts.successor(ts.current)
		if next == nil {
			return nil, fault.Failed("the last tab has closed").WithHint("open another with tab: {open: URL}")
		}
		ts.enter(next)
		ts.session.notes = append(ts.session.notes, "the tab closed itself, so the flow went on in its opener")
	}
	if ts.current.crashed {
		return nil, errTabCrashed
	}
	return ts.current, nil
}

func (ts *Tabs) successor(of *tab) *tab {
	for opener := of.opener; opener != nil; opener = opener.opener {
		if !opener.closed {
			return opener
		}
	}
	for _, open := range ts.open() {
		if open != of {
			return open
		}
	}
	return nil
}

// Count is how many tabs are open.
func (ts *Tabs) Count() int { return read(ts.session, func() int { return len(ts.open()) }) }

func (ts *Tabs) create(ctx context.Context) error {
	page, err := call(ctx, ts.session, ts.session.context.NewPage)
	if err != nil {
		return err
	}
	ts.session.update(func() { ts.current = ts.of(page); ts.current.visited = true })
	if err := ts.openDevTools(ctx, page); err != nil {
		return err
	}
	if read(ts.session, func() bool { return tabsIn(page.Context(), ts.all)[0] == ts.current }) {
		if err := ts.session.restoreSessionStorage(ctx); err != nil {
			return err
		}
	}
	return ts.session.headers.addTo(ctx, page)
}

// Open opens an address in a new tab, and switches to it.
func (ts *Tabs) Open(ctx context.Context, address string) error {
	if err := ts.create(ctx); err != nil {
		return err
	}
	return ts.session.Navigation.Goto(ctx, address)
}

// Close closes the current tab and returns to its opener.
func (ts *Tabs) Close(ctx context.Context) error {
	closing := read(ts.session, func() *tab { return ts.current })
	next := read(ts.session, func() *tab { return ts.successor(closing) })
	if next == nil {
		return fault.Failed("this is the only tab").WithHint("switch to a new tab with tab: latest before closing it")
	}
	if err := ts.session.do(ctx, func() error { return closing.page.Close() }); err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	ts.session.update(func() { closing.closed = true })
	return ts.switchTo(ctx, next)
}

// TabChoice picks a tab: the newest if it is newer than the current one, the first, or by part of its address or title.
type TabChoice struct {
	Latest, First bool
	URL, Title    string
}

// Switch waits for exactly one tab to fit the choice.
func (ts *Tabs) Switch(ctx context.Context, choice TabChoice, limit time.Duration) error {
	if choice.Latest {
		if err := ts.awaitOpening(ctx, limit); err != nil {
			return err
		}
	}
	var fitting []*tab
	found, err := Poll(ctx, limit, func() (done bool, err error) {
		fitting, err = ts.matching(ctx, choice)
		return len(fitting) > 0, err
	})
	if err != nil {
		return err
	}
	if len(fitting) == 1 {
		return ts.switchTo(ctx, fitting[0])
	}
	failure := fault.Failed("no tab matched in %s", limit)
	if found {
		failure = fault.Failed("%d tabs match", len(fitting)).WithHint("give more of the address or title")
	} else if choice.Latest {
		failure = fault.Failed("no new tab opened in %s", limit)
	}
	for _, open := range read(ts.session, ts.open) {
		failure = failure.With("open tab", open.page.URL())
	}
	return failure
}

// awaitOpening waits for a new tab that is still loading, so that an older one is not taken for the latest.
func (ts *Tabs) awaitOpening(ctx context.Context, limit time.Duration) error {
	newest := func() *tab { return ts.all[len(ts.all)-1] }
	isOld := func() bool {
		open := ts.open()
		return len(open) > 0 && open[len(open)-1].visited && open[len(open)-1] != ts.current
	}
	if !read(ts.session, isOld) {
		return nil
	}
	known := read(ts.session, newest)
	if err := ts.session.Settle(ctx); err != nil {
		return err
	}
	arrived, err := ts.session.await(ctx, limit, func() bool { return len(ts.session.Network.opening) == 0 || newest() != known })
	if err == nil && !arrived {
		return fault.Failed("a new tab is still loading after %s", limit).WithHint("if the site is just slow, raise the step's timeout")
	}
	return err
}

func (ts *Tabs) matching(ctx context.Context, choice TabChoice) ([]*tab, error) {
	open := read(ts.session, ts.open)
	switch {
	case len(open) == 0:
		return nil, nil
	case choice.First:
		return open[:1], nil
	case choice.Latest:
		newest := open[len(open)-1]
		if read(ts.session, func() bool { return newest.number > ts.current.number }) {
			return []*tab{newest}, nil
		}
		return nil, nil
	}
	var fitting []*tab
	for _, tab := range open {
		text, wanted := tab.page.URL(), choice.URL
		if choice.Title != "" {
			wanted = choice.Title
			if err := ts.session.mainFrame(tab).Call(ctx, page.Core("documentTitle"), &text); err != nil {
				return nil, err
			}
		}
		if strings.Contains(strings.ToLower(text), strings.ToLower(wanted)) {
			fitting = append(fitting, tab)
		}
	}
	return fitting, nil
}

func (ts *Tabs) switchTo(ctx context.Context, tab *tab) error {
	ts.session.update(func() { ts.enter(tab); tab.visited = true })
	if err := ts.session.do(ctx, tab.page.BringToFront); err != nil {
		return err
	}
	if err := ts.session.headers.addTo(ctx, tab.page); err != nil {
		return err
	}
	return ts.session.Navigation.awaitDocument(ctx, tab)
}

// CloseEmpty does what a desktop browser does with a tab that opened for nothing but a download.
// It keeps as many tabs as were open before.
func (ts *Tabs) CloseEmpty(ctx context.Context, before int) error {
	for i, opened := range read(ts.session, ts.open) {
		if i < before || !slices.Contains([]string{"", ":", "about:blank"}, opened.page.URL()) {
			continue
		}
		if err := ts.session.do(ctx, func() error { return opened.page.Close() }); err != nil && !errors.Is(err, ErrPageChanged) {
			return err
		}
		ts.session.update(func() { opened.closed = true })
	}
	return nil
}
