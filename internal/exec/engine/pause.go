package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Decision is a person's answer to a failed step.
type Decision int

const (
	// Stop lets the failure take its course.
	Stop Decision = iota
	// Retry runs the step again, even if its action had reached the page.
	Retry
	// Skip goes on as if the step had been left out.
	Skip
	// GoOn is continue_on_error for this step.
	GoOn
)

// Paused is a flow that waits at a failed step.
type Paused struct {
	Flow    *stepenv.Flow
	Failure result.Failure
	// Sent is whether the step's action has reached the page.
	Sent bool
	// RunStep runs another step here and now.
	RunStep func(context.Context, *spec.Step) error
}

var errSkippedAtPrompt = errors.New("skipped at the prompt")

// runOrDebug runs a step, and puts each of its failures to Options.OnFailure.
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
		decision := w.engine.options.OnFailure(ctx, Paused{Flow: w.flow, Failure: shown, Sent: w.run.sent() > sent, RunStep: w.runFromPrompt})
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

func (w *walker) runFromPrompt(ctx context.Context, step *spec.Step) error {
	if step.Verb == spec.VerbSteps || step.Verb == spec.VerbBreak || step.Verb == spec.VerbUse {
		return fault.Failed("%s cannot be run from the prompt", step.Verb)
	}
	options, err := w.resolveOptions(ctx, step)
	if err != nil {
		return err
	}
	return w.runWithRetries(ctx, step, options)
}
