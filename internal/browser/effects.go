package browser

import "context"

// Effects counts everything that can change a page or a server, so that retries and once can respect it.
// Only the goroutine that drives the session uses it.
type Effects struct {
	sent   int
	before func(context.Context) error
}

// Sent counts what may have reached a page or a server. A step during which it grew must not be tried again.
func (e *Effects) Sent() int { return e.sent }

// Add adds something to Sent that did not go through the page.
func (e *Effects) Add() { e.sent++ }

// BeforeInput sets a function that runs just before any input is sent, and can stop it. It gives the one that was set before.
func (e *Effects) BeforeInput(hook func(context.Context) error) (previous func(context.Context) error) {
	previous, e.before = e.before, hook
	return previous
}

// Send is the one path for everything that can have an effect.
func (e *Effects) Send(ctx context.Context, input func() error) error {
	if e.before != nil {
		if err := e.before(ctx); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	e.sent++
	return input()
}
