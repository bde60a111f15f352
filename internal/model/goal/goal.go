// Package goal runs the steps that are given in words: goal, verify and extract by asking.
package goal

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// KeepDownload saves a file that the page sent, and says where.
type KeepDownload func(context.Context, *browser.Download) (path string, err error)

// goalRun is one try at one goal.
type goalRun struct {
	step   *stepenv.Step
	page   *browser.Session
	events *eventlog.Log

	words    *goalText
	watch    *originWatch
	evidence *evidence
	saver    *saver
	// history is what the model is told has happened.
	history []string
	turns   int
	// choices counts what the model chose to do, by the picture that it chose on.
	choices map[choice]int
	// whyNotReached is the last reason why the goal was not reached.
	whyNotReached string
	// dialogAnswered is set between the model's answer to a dialog and the action that should open it.
	dialogAnswered bool
	// savedText is the confirming text of the saved goal that is being replayed.
	savedText string
	// brokenStep is the saved step at which the model took over.
	brokenStep string
}

// Run carries out a goal step, from its saved steps where there are any.
func Run(ctx context.Context, s *stepenv.Step, keep KeepDownload) error {
	site := lockfile.OriginOf(s.Page.URL(), s.Run.BaseURL)
	saved := savedGoalFor(s, site)
	if saved == nil {
		if err := needModel(s, "this goal has no saved steps in the lock file, and so needs a model"); err != nil {
			return err
		}
	}
	g, err := begin(ctx, s, keep)
	if err != nil {
		return err
	}
	defer g.watch.end()
	if saved != nil {
		if done, err := g.replay(ctx, saved); done || err != nil {
			return unwrapFatal(err)
		}
	}
	s.Events.Step().ResolvedBy = result.ByVision
	if err := g.askModel(ctx); err != nil {
		return unwrapFatal(err)
	}
	g.save(site)
	return nil
}

// save puts the steps of a reached goal into the lock, or says why not. Either way the old steps are dropped.
func (g *goalRun) save(site lockfile.Origin) {
	saved, whyNot := g.saver.finish(g.evidence)
	if g.brokenStep != "" {
		heal := result.Heal{From: g.brokenStep, To: "new saved steps", Reason: "the target of this saved step was gone, so the model took over"}
		if saved == nil {
			heal.To = "no saved steps"
		}
		g.events.Healed(result.ByVision, heal)
	}
	if saved != nil || g.step.Run.Lock.Goal(g.step.Spec, site) != nil {
		g.step.Run.Lock.SetGoal(g.step.Spec, site, saved)
	}
	if saved != nil {
		g.events.Note("saved for replay: if the flow passes, later runs need no model for this goal")
	} else if g.step.Args.Bool("replay") {
		g.events.Note("not saved for replay: " + whyNot)
	}
}

func begin(ctx context.Context, s *stepenv.Step, keep KeepDownload) (g *goalRun, err error) {
	g = &goalRun{step: s, page: s.Page, events: s.Events, evidence: newEvidence(s), choices: map[choice]int{}}
	if err := s.Run.Handlers(ctx); err != nil {
		return nil, err
	}
	if err := s.Page.Settle(ctx); err != nil {
		return nil, err
	}
	if g.words, err = readGoalText(ctx, s); err != nil {
		return nil, err
	}
	if err := g.takeBaseline(ctx); err != nil {
		return nil, err
	}
	g.saver = newSaver(s, g.words)
	g.watch, err = newOriginWatch(ctx, s, keep)
	return g, err
}

func (g *goalRun) askModel(ctx context.Context) error {
	if g.step.Args.Text("mode") != "computer" {
		if reached, err := g.byPlans(ctx); reached || err != nil {
			return err
		}
		g.events.Note("the outline does not reach any further, so the model goes on by pointing")
	}
	return g.byPointer(ctx)
}

// needModel fails where no model may or can be called. Why says what needs one.
func needModel(s *stepenv.Step, why string) error {
	switch {
	case s.Run.Frozen:
		return fault.Failed("%s, which --frozen rules out", why).WithHint("run without --frozen; commit the lock file if that saves the steps")
	case !s.Run.HasKey:
		_, hint := s.Run.Model.Setup()
		return fault.Broken("%s, but no API key is set", why).WithHint("%s", hint)
	}
	return nil
}

// task leaves out the until: the model should aim at the goal, and not at the check.
func (g *goalRun) task() vision.Task {
	return vision.Task{Goal: g.words.text, Origins: g.watch.origins, Files: g.words.fileNames(), History: g.history}
}

// tell adds to the history, and to the step's notes.
func (g *goalRun) tell(format string, args ...any) {
	event := fmt.Sprintf(format, args...)
	g.history = append(g.history, event)
	g.events.Note(event)
}

// notReached is the failure of a goal that the model could not finish.
func (g *goalRun) notReached(format string, args ...any) *fault.Error {
	failure := fault.Failed(format, args...)
	if g.whyNotReached != "" {
		failure = failure.With("not reached", g.whyNotReached)
	}
	return failure.WithHint("the step's pictures show what the model saw; say more in the goal or vision.context, or split the goal")
}

// fatal marks an error that ends the goal at once. The model is not told of it.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

func unwrapFatal(err error) error {
	if marked, ok := errors.AsType[fatal](err); ok {
		return marked.error
	}
	return err
}

// recoverable turns an error that the model could work around into words for it. Any other error is returned as it is.
func recoverable(ctx context.Context, err error) (string, error) {
	if err == nil {
		return "", nil
	}
	_, isFatal := errors.AsType[fatal](err)
	_, skipped := errors.AsType[*stepenv.Skip](err)
	failure := fault.From(err)
	if isFatal || skipped || ctx.Err() != nil || failure.Blame != fault.Flow || errors.Is(err, browser.ErrUnresponsive) {
		return "", err
	}
	words := failure.Message
	for _, detail := range failure.Details {
		words += "; " + detail.Label + ": " + detail.Text
	}
	return words, nil
}
