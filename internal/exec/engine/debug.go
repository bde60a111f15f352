package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Decision is a person's answer to a failed step.
type Decision int

const (
	// Stop lets the step fail as usual.
	Stop Decision = iota
	// Retry runs the step again, even if its action had reached the page.
	Retry
	// Skip goes on as if the step had been left out.
	Skip
	// Continue is continue_on_error for this step.
	Continue
)

// Paused is a flow that waits at a failed step.
type Paused struct {
	Page *Page
	// Failure has its secrets redacted.
	Failure result.Failure
	// Sent is whether the step's action has reached the page.
	Sent bool
}

var errSkippedAtPrompt = errors.New("skipped at the prompt")

// runOrDebug runs a step, and asks Options.OnFailure what to do about each failure.
func (w *walker) runOrDebug(ctx context.Context, step *spec.Step, run func() error) (Decision, error) {
	for {
		sent := w.run.sent()
		err := run()
		_, askedAlready := errors.AsType[*reportedError](err)
		if w.engine.options.OnFailure == nil || askedAlready || errors.Is(err, errIfFalse) || !worthRetrying(ctx, err) {
			return Stop, err
		}
		failed := w.run.report(ctx, step, err)
		shown := *failed.failure
		shown.Screenshot = ""
		decision := w.engine.options.OnFailure(ctx, Paused{Page: &Page{walker: w, paused: true}, Failure: secret.Clean(&w.engine.redactor, shown), Sent: w.run.sent() > sent})
		w.run.debugged = true
		switch decision {
		case Skip:
			w.events.Warn(fmt.Sprintf("the step at line %d failed, and was %s", step.Pos.Line, errSkippedAtPrompt))
			return decision, errSkippedAtPrompt
		case Retry:
			w.events.Warn(fmt.Sprintf("the step at line %d failed, and was tried again at the prompt", step.Pos.Line))
		default:
			return decision, failed
		}
	}
}
