package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// Even a step with a very short timeout gives a busy machine this long to answer one call.
const minCallTimeout = 3 * time.Second

var (
	// ErrPageChanged means that the document or frame went away under a call. Looking again is safe.
	ErrPageChanged = errors.New("the page changed while it was being read")
	// ErrUnresponsive means that the page did not answer in time.
	ErrUnresponsive = errors.New("the page did not answer")

	errTabCrashed = fault.Broken("the tab crashed").WithHint("this is often a lack of memory; try fewer --workers")
)

// bounded runs work, which takes no context, for no longer than ctx lasts. Abandoned work ends when its page is closed.
func bounded[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	done := make(chan outcome, 1)
	go func() {
		// playwright-go panics on some replies that a closing page gives.
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: fault.Broken("the Playwright driver failed: %v", cause)}
			}
		}()
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// call is the way to the driver. It ends with ctx, with the session's patience or with the browser.
func call[T any](ctx context.Context, s *Session, work func() (T, error)) (T, error) {
	return callWithin(ctx, s, s.Patience(), work)
}

func callWithin[T any](ctx context.Context, s *Session, limit time.Duration, work func() (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrUnresponsive)
	defer cancel()
	defer context.AfterFunc(s.process.alive, cancel)()
	value, err := bounded(ctx, work)
	return value, s.explain(err, limit)
}

// do is call for work that gives nothing.
func (s *Session) do(ctx context.Context, work func() error) error {
	_, err := call(ctx, s, func() (any, error) { return nil, work() })
	return err
}

// The driver tells these causes apart in words only.
var (
	driverGone  = regexp.MustCompile(`^(.*: )?(Connection closed|could not send message|target closed: (could not read protocol|transport closed))`)
	contextGone = regexp.MustCompile(`Execution context was destroyed|Frame was detached|Frame has been detached|frame got detached|Cannot find context|not attached to the DOM|from a different document`)
)

// explain turns the driver's error into one for users, or into a sentinel.
func (s *Session) explain(err error, limit time.Duration) error {
	switch {
	case err == nil:
		return nil
	case s.process.crashed() || driverGone.MatchString(err.Error()):
		s.process.die()
		return errCrashed
	case s.tabCrashed():
		return errTabCrashed
	case errors.Is(err, ErrUnresponsive) || errors.Is(err, playwright.ErrTimeout):
		return s.unresponsive(limit)
	case errors.Is(err, playwright.ErrTargetClosed) || contextGone.MatchString(firstLine(err)):
		return ErrPageChanged
	case errors.Is(err, playwright.ErrPlaywright):
		return &driverError{firstLine(err)}
	}
	return err
}

func (s *Session) unresponsive(limit time.Duration) error {
	failure := fault.Failed("%w in %s", ErrUnresponsive, limit)
	if address := s.pendingNavigation(); address != "" {
		return failure.With("loading", address).WithHint("if the site is just slow, raise the step's timeout")
	}
	return failure.WithHint("a script on the page may be stuck; if it is just slow, raise the step's timeout")
}

// driverError is the first line of what the driver said. Its call log is left out, since it quotes typed text.
type driverError struct{ message string }

func (e *driverError) Error() string { return e.message }

func firstLine(err error) string {
	message := err.Error()
	if own, ok := errors.AsType[*playwright.Error](err); ok {
		message = own.Message
	}
	line, _, _ := strings.Cut(message, "\n")
	return strings.TrimPrefix(line, "Error: ")
}

func milliseconds(d time.Duration) *float64 { return new(float64(max(d.Milliseconds(), 1))) }

// Pause waits for a time, or until ctx ends.
func Pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Poll calls try until it is done or the time is up, at least once and once more at the end. It looks
// again soon at first, since most waits are short. ErrPageChanged counts as not done, and earns a few tries past the limit.
func Poll(ctx context.Context, limit time.Duration, try func() (done bool, err error)) (bool, error) {
	const firstPause, longestPause, spareTries = 2 * time.Millisecond, 100 * time.Millisecond, 5
	deadline := time.Now().Add(limit)
	for pause, spare := firstPause, spareTries; ; pause = min(pause*3/2, longestPause) {
		late := !time.Now().Before(deadline)
		done, err := try()
		changed := errors.Is(err, ErrPageChanged)
		switch {
		case changed && late && spare == 0:
			return false, fmt.Errorf("%w, again and again", ErrPageChanged)
		case changed && late:
			spare--
		case !changed && (done || err != nil || late):
			return done && err == nil, err
		}
		if err := Pause(ctx, min(pause, max(time.Until(deadline), firstPause))); err != nil {
			return false, err
		}
	}
}

// RetryOnNavigation calls read once, and again only where the page changed under it.
func RetryOnNavigation[T any](ctx context.Context, read func() (T, error)) (value T, err error) {
	_, err = Poll(ctx, 0, func() (bool, error) {
		value, err = read()
		return true, err
	})
	return value, err
}
