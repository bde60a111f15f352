package browser

import (
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// How long a no-op evaluate may take before the page counts as hung.
const hungLimit = 500 * time.Millisecond

// openDevTools opens the DevTools session that can stop a tab's script. It cannot be opened once the page hangs.
func (ts *Tabs) openDevTools(ctx context.Context, page playwright.Page) error {
	if !ts.session.settings.Recoverable {
		return nil
	}
	devtools, err := call(ctx, ts.session, func() (playwright.CDPSession, error) { return ts.session.context.NewCDPSession(page) })
	ts.session.update(func() { ts.of(page).devtools = devtools })
	return err
}

// Recover makes the session usable after a failure. It stops a script that never ends. A tab that has
// crashed or still hangs is replaced by an empty one, which has the same cookies.
func (ts *Tabs) Recover(ctx context.Context) {
	stuck := read(ts.session, func() *tab { return ts.current })
	if ts.session.process.Crashed() || ts.responds(ctx, stuck, hungLimit) {
		return
	}
	if devtools := stuck.devtools; devtools != nil && !ts.crashed() {
		send := func(command string) {
			_, _ = callWithin(ctx, ts.session, hungLimit, func() (any, error) { return devtools.Send(command, nil) })
		}
		// While a navigation hangs, the page answers no call.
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
