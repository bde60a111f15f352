package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
)

// Decision is a person's answer to a failed step.
type Decision int

const (
	// Stop lets the step fail as usual, and so does Fail. They differ in what the caller does next.
	Stop Decision = iota
	// Retry runs the step again, even if its action had reached the page.
	Retry
	// Skip goes on as if the step had been left out.
	Skip
	// Continue is continue_on_error for this step.
	Continue
	Fail
)

// Paused is a flow that waits at a failed step.
type Paused struct {
	Page *Page
	// Failure has its secrets redacted.
	Failure result.Failure
	// Sent is whether the step's action has reached the page, in any try. Once is whether it must not happen twice.
	Sent, Once bool
}

var errSkippedAtPrompt = errors.New("skipped at the prompt")

// runOrDebug runs the walker's current step, and asks Options.OnFailure what to do about each failure.
// After a reload, w.current is in the edited flow, and with Retry it has yet to run.
func (w *walker) runOrDebug(ctx context.Context, run func() error) (Decision, error) {
	step, sent := w.current.Step, false
	for {
		before := w.run.sent()
		err := run()
		sent = sent || w.run.sent() > before
		if _, askedAlready := errors.AsType[*reportedError](err); askedAlready {
			// A person who chose to continue in a used flow goes on in this one too.
			if w.run.continuing {
				return Continue, err
			}
			return Stop, err
		}
		if w.engine.options.OnFailure == nil || w.run.atPrompt || errors.Is(err, errIfFalse) || !worthRetrying(ctx, err) {
			return Stop, err
		}
		failed, page := w.run.report(ctx, step, err), &Page{walker: w, paused: true}
		shown := *failed.failure
		shown.Screenshot = ""
		once := step.Once || w.inherit(step, nil).once && w.engine.verbs[step.Verb].Def.Acts
		w.run.atPrompt, w.run.debugged = true, true
		decision := w.engine.options.OnFailure(ctx, Paused{Page: page, Failure: secret.Clean(&w.engine.redactor, shown), Sent: sent, Once: once})
		w.run.atPrompt = false
		if decision == Stop || decision == Fail {
			return Stop, failed
		}
		if page.edit != nil {
			page.edit.apply(w.run)
		}
		if w.run.continuing = decision == Continue; w.run.continuing {
			return Continue, failed
		}
		w.run.jobRun.helped = append(w.run.jobRun.helped, shown)
		warn := func(what string) {
			w.events.Warn(fmt.Sprintf("the step at line %d failed, and %s", step.Pos.Line, what))
		}
		switch {
		case decision == Skip:
			warn("was " + errSkippedAtPrompt.Error())
			return Skip, errSkippedAtPrompt
		case page.edit != nil:
			warn("the flow went on from there as edited; run it again from its start")
			return Retry, errSkippedAtPrompt
		}
		warn("was tried again at the prompt")
	}
}
