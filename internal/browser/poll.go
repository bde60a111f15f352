package browser

import (
	"context"
	"errors"
	"fmt"
	"time"
)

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
// again soon at first, since most waits are short. ErrPageChanged counts as not done, and allows a few tries past the limit.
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
