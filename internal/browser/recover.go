package browser

import (
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// A page that takes longer than this over nothing has its script stopped.
const hungLimit = 500 * time.Millisecond

// openDevTools opens the line on which a tab's script can be stopped. A page that is already stuck accepts no new one.
func (ts *Tabs) openDevTools(ctx context.Context, page playwright.Page) error {
	if !ts.session.settings.Recoverable {
		return nil
	}
	devtools, err := call(ctx, ts.session, func() (playwright.CDPSession, error) { return ts.session.context.NewCDPSession(page) })
	ts.session.update(func() { ts.of(page).devtools = devtools })
	return err
}

// Recover makes the session usable after a failure. It stops a script that never ends. A tab that has
// crashed or stays stuck gives way to an empty one, which has the same cookies.
func (ts *Tabs) Recover(ctx context.Context) {
	stuck := read(ts.session, func() *tab { return ts.current })
	if ts.session.process.Crashed() || ts.responds(ctx, stuck, hungLimit) {
		return
	}
	if devtools := stuck.devtools; devtools != nil && !ts.crashed() {
		send := func(command string) {
			_, _ = callWithin(ctx, ts.session, hungLimit, func() (any, error) { return devtools.Send(command, nil) })
		}
		// A navigation that the server leaves hanging holds back every question to the page as well.
		if ts.session.Navigation.pending() != "" {
			send("Page.stopLoading")
		}
		send("Runtime.terminateExecution")
	}
	if ts.responds(ctx, stuck, minCallTimeout) || ts.create(ctx) != nil {
		return
	}
	_ = ts.session.do(ctx, func() error { return stuck.page.Close() }) // Closing the context is the last resort.
	ts.session.update(func() {
		stuck.closed = true
		ts.session.notes = append(ts.session.notes, "the tab no longer answered, so an empty one took its place")
	})
}

func (ts *Tabs) responds(ctx context.Context, tab *tab, limit time.Duration) bool {
	_, err := callWithin(ctx, ts.session, limit, func() (any, error) { return tab.page.Evaluate("0") })
	return !errors.Is(err, ErrUnresponsive) && !errors.Is(err, errTabCrashed)
}
