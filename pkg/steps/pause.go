package steps

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const defaultPauseTimeout = 15 * time.Minute

func pauseVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:        "pause",
			Summary:     "Wait for a person to approve, or to deal with the page. It fails when they decline, when nobody is there, and after its timeout.",
			Example:     `pause: {message: "Pay this invoice?", timeout: 2h}`,
			Short:       "message",
			Replaceable: true,
			Fields: []spec.Field{
				{Name: "message", Required: true, Format: spec.FormatMessage, Doc: "What to ask of the person.", Example: `"Pay this invoice?"`},
				{Name: "timeout", Type: spec.TypeDuration, Doc: "How long to wait. Default: `15m`.", Example: "2h"},
				{
					Name: "until", Type: spec.TypeCondition, Example: `not visible("#captcha")`,
					Doc: "An expression that ends the pause once it holds, for a person at the browser under `--headed`. An approval does not stand in for it.",
				},
			},
		},
		Run: builtin(runPause),
	}
}

func runPause(ctx context.Context, s *stepenv.Step) (any, error) {
	limit, until := defaultPauseTimeout, s.Args.Text("until")
	switch {
	case s.Args.Has("timeout"):
		limit = s.Args.Duration("timeout")
	case s.OwnTimeout:
		limit = s.Timeout
	}
	if until == "" && s.Spec.Until != nil {
		until, s.UntilChecked = s.Spec.Until.Text, true
	}
	if done, err := s.Holds(ctx, until); done || err != nil {
		return nil, err
	}
	if s.Run.OnPause == nil && (until == "" || !s.Page.Headed()) {
		return nil, fault.Failed("it needs a person, and nobody is there").With("asked", s.Args.Text("message")).
			WithHint("run it at a terminal or with rpa serve to approve it, or give it until and run it with --headed; a Go program sets Request.OnPause")
	}
	s.Run.Picture(ctx, "paused", nil)
	pause := s.Events.Paused(result.Pause{Message: s.Args.Text("message"), Until: until, Deadline: time.Now().Add(limit)})
	approved, err := awaitPerson(ctx, s, pause, until, limit)
	if s.Page.Headed() {
		// The person may have corrected what the flow filled in.
		s.Page.Fields.Forget()
	}
	if err != nil || !approved {
		return nil, err
	}
	s.Events.Note("approved")
	if until == "" {
		return nil, nil
	}
	return nil, s.Expect(ctx, until)
}

// awaitPerson reports true for an approval, and false where until has come to hold.
func awaitPerson(parent context.Context, s *stepenv.Step, pause result.Pause, until string, limit time.Duration) (bool, error) {
	const lookEvery = 250 * time.Millisecond
	silence := fault.Failed("nobody answered in %s", limit).With("asked", pause.Message)
	if until != "" {
		silence = silence.With("until", until)
	}
	ctx, cancel := context.WithDeadlineCause(parent, pause.Deadline, silence)
	defer cancel()
	// The hook has a goroutine of its own, so that the timeout holds even if it never returns.
	answer := make(chan error, 1)
	if ask := s.Run.OnPause; ask != nil {
		go func() {
			approved, err := ask(ctx, pause)
			if err == nil && !approved {
				err = fault.Failed("it was declined").With("asked", pause.Message)
			}
			answer <- err
		}()
	}
	var look <-chan time.Time
	if until != "" {
		look = time.Tick(lookEvery)
	}
	for {
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case err := <-answer:
			// An answer that came too late counts for nothing.
			return true, cmp.Or(context.Cause(ctx), err)
		case <-look:
			// A person who works in the page may keep it busy for a while.
			if done, err := s.Holds(parent, until); done || err != nil && !errors.Is(err, browser.ErrUnresponsive) {
				return false, err
			}
		}
	}
}
