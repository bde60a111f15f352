package browser

import (
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// A page that takes longer than this over nothing has its script stopped.
const pulseLimit = 500 * time.Millisecond

// keepLifeline opens the line on which a tab's script can be stopped. A page that is already stuck accepts no new one.
func (s *Session) keepLifeline(ctx context.Context, page playwright.Page) error {
	if !s.settings.Revivable {
		return nil
	}
	lifeline, err := call(ctx, s, func() (playwright.CDPSession, error) { return s.context.NewCDPSession(page) })
	s.update(func() { s.tabOf(page).lifeline = lifeline })
	return err
}

// Revive makes the session usable after a failure. It stops a script that never ends. A tab that has
// crashed or stays stuck gives way to an empty one, which has the same cookies.
func (s *Session) Revive(ctx context.Context) {
	ailing := read(s, func() *tab { return s.current })
	if s.process.crashed() || s.answers(ctx, ailing, pulseLimit) {
		return
	}
	if lifeline := ailing.lifeline; lifeline != nil && !s.tabCrashed() {
		send := func(command string) {
			_, _ = callWithin(ctx, s, pulseLimit, func() (any, error) { return lifeline.Send(command, nil) })
		}
		// A navigation that the server leaves hanging holds back every question to the page as well.
		if s.pendingNavigation() != "" {
			send("Page.stopLoading")
		}
		send("Runtime.terminateExecution")
	}
	if s.answers(ctx, ailing, minCallTimeout) || s.newTab(ctx) != nil {
		return
	}
	_ = s.do(ctx, func() error { return ailing.page.Close() }) // Closing the context is the last resort.
	s.update(func() {
		ailing.closed = true
		s.notes = append(s.notes, "the tab no longer answered, so an empty one took its place")
	})
}

func (s *Session) answers(ctx context.Context, tab *tab, limit time.Duration) bool {
	_, err := callWithin(ctx, s, limit, func() (any, error) { return tab.page.Evaluate("0") })
	return !errors.Is(err, ErrUnresponsive) && !errors.Is(err, errTabCrashed)
}
