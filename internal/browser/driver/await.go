package driver

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// Await runs a call to playwright-go, which takes no context, and stops waiting for it when ctx ends.
// An abandoned call ends when its page is closed.
func Await[T any](ctx context.Context, call func() (T, error)) (T, error) {
	if ctx.Err() != nil {
		var none T
		return none, context.Cause(ctx)
	}
	return AwaitOrDiscard(ctx, call, func(T) {})
}

// AwaitOrDiscard is Await for a call that creates something. If that arrives after ctx has ended, discard gets it.
// The call is made even if ctx has ended already.
func AwaitOrDiscard[T any](ctx context.Context, call func() (T, error), discard func(T)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var none T
	done := make(chan outcome)
	go func() {
		value, err := recovering(call)
		select {
		case done <- outcome{value, err}:
		case <-ctx.Done():
			if err == nil {
				_, _ = recovering(func() (T, error) { discard(value); return none, nil })
			}
		}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// recovering turns a panic into an error: playwright-go panics on some replies that a closing page gives.
func recovering[T any](call func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Broken("the Playwright driver failed: %v", cause)
		}
	}()
	return call()
}

// Milliseconds is a timeout as Playwright takes it. It is never 0, which would mean no limit.
func Milliseconds(d time.Duration) *float64 { return new(float64(max(d.Milliseconds(), 1))) }

// FirstLine is a driver error without its call log, which quotes typed text.
func FirstLine(err error) string {
	message := err.Error()
	if own, ok := errors.AsType[*playwright.Error](err); ok {
		message = own.Message
	}
	line, _, _ := strings.Cut(message, "\n")
	return strings.TrimPrefix(line, "Error: ")
}
