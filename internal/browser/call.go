package browser

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/driver"
)

// The shortest call timeout, so that a step with a very short timeout still works on a busy machine.
const minCallTimeout = 3 * time.Second

var (
	// ErrPageChanged means that the document or frame went away under a call. Looking again is safe.
	ErrPageChanged = errors.New("the page changed while it was being read")
	// ErrUnresponsive means that the page did not answer in time.
	ErrUnresponsive = errors.New("the page did not answer")

	errTabCrashed = fault.Broken("the tab crashed").WithHint("this is often a lack of memory; try fewer --workers")
)

type callTimeoutKey struct{}

// WithCallTimeout says how long any one call to the page may take under this context.
func WithCallTimeout(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, callTimeoutKey{}, limit)
}

func (s *Session) callTimeout(ctx context.Context) time.Duration {
	limit, given := ctx.Value(callTimeoutKey{}).(time.Duration)
	if !given {
		limit = driver.LaunchLimit
	}
	return max(limit, minCallTimeout, s.host.options.MinCallTimeout)
}

// call makes one call to the driver. It ends with ctx, at the call timeout, or when the browser has gone.
func call[T any](ctx context.Context, s *Session, work func() (T, error)) (T, error) {
	return callWithin(ctx, s, s.callTimeout(ctx), work)
}

func callWithin[T any](ctx context.Context, s *Session, limit time.Duration, work func() (T, error)) (T, error) {
	return callOrDiscard(ctx, s, limit, work, func(T) {})
}

// callOrDiscard is for a call that creates something. If that arrives too late, discard gets it.
func callOrDiscard[T any](ctx context.Context, s *Session, limit time.Duration, work func() (T, error), discard func(T)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrUnresponsive)
	defer cancel()
	defer context.AfterFunc(s.process.Alive, cancel)()
	if ctx.Err() != nil {
		var none T
		return none, s.explain(context.Cause(ctx), limit)
	}
	s.callsInFlight.Add(1)
	value, err := driver.AwaitOrDiscard(ctx, func() (T, error) {
		defer s.callsInFlight.Add(-1)
		return work()
	}, discard)
	return value, s.explain(err, limit)
}

// do is call for work that gives nothing.
func (s *Session) do(ctx context.Context, work func() error) error {
	_, err := call(ctx, s, func() (any, error) { return nil, work() })
	return err
}

// playwright-go and the driver have no error types for these causes, only messages.
var (
	driverGone  = regexp.MustCompile(`^(.*: )?(Connection closed|could not send message|target closed: (could not read protocol|transport closed))`)
	contextGone = regexp.MustCompile(`Execution context was destroyed|Frame was detached|Frame has been detached|frame got detached|Cannot find context|not attached to the DOM|from a different document`)
)

// connectionLost is false for anything that the driver itself replied, since that may quote a page or an address.
func connectionLost(err error) bool {
	_, isFault := errors.AsType[*fault.Error](err)
	return !isFault && !errors.Is(err, playwright.ErrPlaywright) && driverGone.MatchString(err.Error())
}

// explain turns the driver's error into one for users, or into a sentinel.
func (s *Session) explain(err error, limit time.Duration) error {
	switch {
	case err == nil:
		return nil
	case s.process.Crashed() || connectionLost(err):
		s.process.Die()
		return errCrashed
	case s.Tabs.crashed():
		return errTabCrashed
	case errors.Is(err, ErrUnresponsive) || errors.Is(err, playwright.ErrTimeout):
		return s.unresponsive(limit)
	case errors.Is(err, playwright.ErrTargetClosed) || errors.Is(err, playwright.ErrPlaywright) && contextGone.MatchString(driver.FirstLine(err)):
		return ErrPageChanged
	case errors.Is(err, playwright.ErrPlaywright):
		return &driverError{driver.FirstLine(err)}
	}
	return err
}

func (s *Session) unresponsive(limit time.Duration) error {
	failure := fault.Failed("%w in %s", ErrUnresponsive, limit)
	if address := s.Navigation.pending(); address != "" {
		return failure.With("loading", address).WithHint("if the site is just slow, raise the step's timeout")
	}
	return failure.WithHint("a script on the page may be stuck; if it is just slow, raise the step's timeout")
}

// driverError is the first line of an error that the driver replied.
type driverError struct{ message string }

func (e *driverError) Error() string { return e.message }
