package browser

import "context"

// inputState belongs to the goroutine that drives the session.
type inputState struct {
	sent   int
	before func(context.Context) error
}

// Sent counts what may have reached a page or a server. A step during which it grew must not be tried again.
func (s *Session) Sent() int { return s.input.sent }

// CountEffect adds something to Sent that did not go through the page.
func (s *Session) CountEffect() { s.input.sent++ }

// BeforeInput sets a function that runs just before any input is sent, and can stop it. It gives the one that was set before.
func (s *Session) BeforeInput(hook func(context.Context) error) (previous func(context.Context) error) {
	previous, s.input.before = s.input.before, hook
	return previous
}

// send is the one path for everything that can have an effect.
func (s *Session) send(ctx context.Context, input func() error) error {
	if s.input.before != nil {
		if err := s.input.before(ctx); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.input.sent++
	return input()
}

func (s *Session) checkTyping(text string, in Frame) error {
	if s.settings.MayType == nil {
		return nil
	}
	return s.settings.MayType(text, in.Origin())
}
