package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

var (
	optionFields = spec.OptionFields()
	errIfFalse   = errors.New("its if is false")
)

func (w *walker) atStep(ctx context.Context, node *graph.Node) *graph.Node {
	step := node.Step
	w.current = node
	w.beginStep(node)
	defer w.page.Capture.Group(ctx, strings.TrimSpace(w.events.Step().Source))()
	// What was blocked before the step began is no fault of its own.
	if late := w.checkBlocked(); late != nil {
		w.events.Warn("a tab was kept from a page: " + late.Error())
	}
	var options stepenv.Args
	decision, err := w.runOrDebug(ctx, func() (err error) {
		if options, err = w.resolveOptions(ctx, step); err != nil {
			return err
		}
		err = w.runWithRetries(ctx, step, options)
		return cmp.Or(w.checkBlocked(), err)
	})
	if expired := w.run.checkSession(ctx); expired != nil && !errors.Is(err, expired) {
		err = expired
	}
	node = w.current // A person may have had the flow read again meanwhile.
	switch ran, err := w.endStep(ctx, step, err); {
	case err != nil:
		return w.fail(ctx, node, err, options.Bool("continue_on_error") || decision == Continue)
	case decision == Retry && !ran:
		return node
	case ran && node.Jump != nil:
		return node.Jump
	}
	return node.Next
}

func (w *walker) beginStep(node *graph.Node) {
	step := node.Step
	w.events.BeginStep(result.Step{
		Verb: step.Verb, File: step.Pos.File, Line: step.Pos.Line, ID: step.ID, Description: step.Description, Source: node.Source(),
	})
}

// resolveOptions gives the keys beside a step, or errIfFalse.
func (w *walker) resolveOptions(ctx context.Context, step *spec.Step) (options stepenv.Args, err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := w.events.Err(); err != nil {
		return nil, err
	}
	ctx = browser.WithCallTimeout(ctx, w.inherit(step, nil).timeout)
	// A step that will not run may have options that cannot be computed.
	options, optionsErr := stepenv.Resolve(ctx, w.flow.Eval, step.Options, optionFields)
	if step.If != nil {
		holds, err := w.holds(ctx, step.If)
		if err == nil && !holds {
			err = errIfFalse
		}
		if err != nil {
			return options, err
		}
	}
	return options, optionsErr
}

func (w *walker) holds(ctx context.Context, condition *spec.Value) (bool, error) {
	verdict, err := w.flow.Eval.Condition(ctx, condition.Text)
	if err != nil {
		return false, stepenv.At(condition.Pos, w.flow.Run.ExplainMiss(ctx, err))
	}
	return verdict.Holds, nil
}

// endStep closes the step in the event log. It reports whether the step ran, and gives the error that the flow must follow.
func (w *walker) endStep(ctx context.Context, step *spec.Step, err error) (bool, error) {
	for _, note := range w.page.TakeNotes() {
		w.events.Note(note)
	}
	_, skipsFlow := errors.AsType[*stepenv.Skip](err)
	switch {
	case err == nil:
		if w.flow.Run.PictureEveryStep && len(w.events.Step().Pictures) == 0 {
			w.flow.Run.Picture(ctx, "after "+step.Verb, nil)
		}
		w.events.EndStep(result.Passed, nil)
		return true, nil
	case errors.Is(err, errIfFalse) || errors.Is(err, stepenv.ErrAbsent) || errors.Is(err, errSkippedAtPrompt):
		w.events.EndStep(result.Skipped, nil)
		return false, nil
	case skipsFlow:
		w.events.EndStep(result.Skipped, nil)
		return true, err
	}
	failed := w.run.report(ctx, step, err)
	w.events.EndStep(statusOf(ctx, err), failed.failure)
	return true, failed
}

// progress is the state that a step keeps between retries.
type progress struct {
	sentBefore int
	// acted is set once the verb has passed and has sent something, so that only its until is left.
	acted bool
	// stored is set once the verb has given a result.
	stored bool
}

func (w *walker) runWithRetries(ctx context.Context, step *spec.Step, options stepenv.Args) error {
	own := w.inherit(step, options)
	ctx = browser.WithCallTimeout(ctx, own.timeout)
	if w.engine.verbs[step.Verb].Def.Acts && w.run.nested == 0 {
		if err := w.page.Dialogs.BeginAction(ctx); err != nil {
			return err
		}
	}
	retry, done := options.Object("retry"), progress{sentBefore: w.run.sent()}
	defer func() {
		if !done.stored {
			w.forgetResult(step)
		}
	}()
	for try := 0; ; try++ {
		s := w.newStep(step, own)
		s.OwnTimeout, s.Optional = options.Has("timeout"), options.Bool("optional")
		err := w.try(ctx, s, own, &done)
		if try >= retry.Int("times") || !worthRetrying(ctx, err) {
			return err
		}
		if !done.acted && w.run.sent() > done.sentBefore {
			w.events.Note(notRetried)
			return err
		}
		w.events.Note(fmt.Sprintf("try %d failed: %s", try+1, err))
		if err := browser.Pause(ctx, retry.Duration("delay")); err != nil {
			return err
		}
	}
}

const notRetried = "not tried again, since it may have had its effect"

func worthRetrying(ctx context.Context, err error) bool {
	_, skips := errors.AsType[*stepenv.Skip](err)
	return err != nil && ctx.Err() == nil && !skips && !errors.Is(err, stepenv.ErrAbsent) && fault.From(err).Blame == fault.Flow
}

func (r *flowRun) sent() int { return r.shared.Page.Effects.Sent() - r.sentByHandlers }

func (w *walker) newStep(step *spec.Step, own inherited) *stepenv.Step {
	return w.flow.NewStep(step, w.engine.verbs[step.Verb].Def, own.timeout, own.fallback)
}

func (w *walker) try(ctx context.Context, s *stepenv.Step, own inherited, done *progress) error {
	if !done.acted {
		value, err := w.guardOnce(ctx, s, own, func() (any, error) {
			return w.withResponse(ctx, s, func() (any, error) { return w.runVerb(ctx, s, own) })
		})
		// An unexpected dialog is the likely cause of any later error, so it is reported first.
		if dialogErr := w.page.Dialogs.Check(); dialogErr != nil && ctx.Err() == nil {
			return dialogErr
		}
		if err != nil {
			return err
		}
		if name := s.Spec.As; name != "" {
			w.flow.Eval.Vars[name], w.storedBy[name], done.stored = value, s.Spec, true
		}
		done.acted = w.run.sent() > done.sentBefore && !s.UntilChecked
	}
	return w.awaitUntil(ctx, s)
}

func (w *walker) awaitUntil(ctx context.Context, s *stepenv.Step) error {
	if s.Spec.Until == nil || s.UntilChecked {
		return nil
	}
	err := s.Expect(ctx, s.Spec.Until.Text)
	if dialogErr := w.page.Dialogs.Check(); dialogErr != nil && ctx.Err() == nil {
		return dialogErr
	}
	if err != nil {
		return stepenv.At(s.Spec.Until.Pos, fmt.Errorf("until: %w", err))
	}
	return nil
}

func (w *walker) runVerb(ctx context.Context, s *stepenv.Step, own inherited) (value any, err error) {
	switch s.Spec.Verb {
	case spec.VerbBreak:
		return nil, nil
	case spec.VerbUse:
		return w.use(ctx, s.Spec, own)
	}
	// A panic in a custom verb must not end the other flows.
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Broken("the verb panicked: %v", cause)
		}
	}()
	if value, err = w.engine.verbs[s.Spec.Verb].Run(ctx, stepenv.Env{Step: s}); err != nil || value == nil {
		if _, refused := errors.AsType[*stepenv.NotSent](err); refused {
			if w.run.jobRun.once.refused = true; w.run.jobRun.once.several {
				w.events.Warn("sent: false does not hold, since more than one `once` step was reached and an earlier one may have gone through")
			}
		}
		return nil, err
	}
	return jsonvalue.FromGo(value)
}

// guardOnce has the journal note a once step before the step can have its effect.
func (w *walker) guardOnce(ctx context.Context, s *stepenv.Step, own inherited, run func() (any, error)) (any, error) {
	if !own.once || s.Spec.Verb == spec.VerbUse {
		return run()
	}
	reached := false
	reach := func(ctx context.Context) error {
		if !reached && w.run.jobRun.job.OnOnce != nil {
			if err := w.run.jobRun.job.OnOnce(ctx, s.Spec.Key); err != nil {
				return err
			}
		}
		reached = true
		w.run.jobRun.once.reach(own.onceScope)
		return nil
	}
	// A verb that does not act on the page has no input hook, so its effect counts from the start of the step.
	if s.Spec.Once && !s.Def.Acts {
		if err := reach(ctx); err != nil {
			return nil, err
		}
		w.page.Effects.Add()
	}
	outer := w.page.Effects.BeforeInput(reach)
	defer func() { w.page.Effects.BeforeInput(outer) }()
	value, err := run()
	if err == nil && s.Spec.Once {
		err = reach(ctx)
	}
	return value, err
}

// forgetResult sets a step's `as` variable to null, so that it is defined and holds no value from an earlier round.
func (w *walker) forgetResult(step *spec.Step) {
	if _, known := w.flow.Eval.Vars[step.As]; step.As != "" && (!known || w.storedBy[step.As] == step) {
		w.flow.Eval.Vars[step.As] = nil
	}
}

// runInner implements stepenv.Flow.RunStep.
func (w *walker) runInner(ctx context.Context, step *spec.Step, timeout time.Duration) error {
	w.run.nested++
	resolvedBy := w.events.Step().ResolvedBy
	defer func() {
		w.run.nested--
		w.events.Step().ResolvedBy = resolvedBy
	}()
	own := inherited{timeout: timeout, fallback: locate.Off}
	_, err := w.runVerb(browser.WithCallTimeout(ctx, timeout), w.newStep(step, own), own)
	if err != nil {
		return fault.From(err).WithPosition(nil) // The step is not in the flow's text.
	}
	return err
}
