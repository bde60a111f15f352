package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
)

const forgetHint = "if the site has changed, drop the saved steps with `rpa heal --forget`, and the next run saves new ones"

var errGone = errors.New("nothing visible matched")

// savedGoalFor gives nil too where the until that was the saved goal's postcondition has been removed.
func savedGoalFor(s *stepenv.Step, site lockfile.Origin) *lockfile.Goal {
	saved := s.Run.Lock.Goal(s.Spec, site)
	if saved == nil || !s.Args.Bool("replay") || saved.ConfirmingText == "" && s.Spec.Until == nil {
		return nil
	}
	return saved
}

// replay runs saved steps. It gives false and no error where the model is to take over.
func (g *goalRun) replay(ctx context.Context, saved *lockfile.Goal) (done bool, err error) {
	if g.savedText, err = g.step.Eval.RenderText(ctx, saved.ConfirmingText); err != nil {
		return false, err
	}
	if err := g.needEvidence(); err != nil {
		return false, err
	}
	broken, stepErr := g.replaySteps(ctx, saved.Steps)
	if _, err := recoverable(ctx, stepErr); err != nil {
		return false, err
	}
	g.events.Step().ResolvedBy = result.ByLock
	if stepErr == nil || g.provable() && g.evidence.acted {
		if reached, err := g.confirmReplay(ctx); reached || err != nil {
			return reached, err
		}
	}
	if stepErr == nil {
		return false, g.notReached("the saved goal was replayed, but its postcondition does not hold").WithHint(forgetHint)
	}
	return false, g.handOver(ctx, broken, stepErr)
}

// provable reports whether the saved goal's postcondition did not hold before anything was done.
func (g *goalRun) provable() bool {
	return g.evidence.untilDecides || g.savedText != "" && !hasWords(g.evidence.before.Prose, g.savedText)
}

// needEvidence fails where a replay could be confirmed by a verdict alone, and no model can give one.
func (g *goalRun) needEvidence() error {
	if g.provable() {
		return nil
	}
	return needModel(g.step, "the saved goal's postcondition holds before anything is done, so a verdict needs a model")
}

// replaySteps gives the step that broke, and why.
func (g *goalRun) replaySteps(ctx context.Context, steps []lockfile.GoalStep) (string, error) {
	for _, text := range steps {
		err := g.replayStep(ctx, string(text))
		if left := g.watch.check(); left != nil {
			return "", left
		}
		if err != nil {
			return string(text), err
		}
		g.tell("replayed: %s", text)
		g.saver.add(string(text))
	}
	return "", nil
}

func (g *goalRun) replayStep(ctx context.Context, text string) error {
	loader, err := g.step.Run.Loader()
	if err != nil {
		return fatal{err}
	}
	step, err := loader.ParseStep(g.step.Spec.Pos.File, text)
	if err != nil || !replayable[step.Verb] || step.Verb == "tab" && text != "tab: latest" && text != "tab: close" {
		return fatal{fault.Failed("the lock file holds a step for this goal that cannot be replayed").With("step", text).WithHint(forgetHint)}
	}
	if err := g.checkSavedStep(ctx, step); err != nil {
		return err
	}
	if err := cmp.Or(g.takeBaseline(ctx), g.needEvidence()); err != nil {
		return fatal{err}
	}
	g.evidence.acted = g.evidence.acted || step.Verb != "dialog"
	if err := g.step.Flow.RunStep(ctx, step, g.step.Timeout); err != nil {
		return fault.From(err)
	}
	// An answer to a dialog serves the next step, and is dropped after it.
	answering := g.dialogAnswered
	if g.dialogAnswered = step.Verb == "dialog"; g.dialogAnswered || answering {
		if err := g.page.Dialogs.BeginAction(ctx); err != nil {
			return err
		}
	}
	if step.Verb == "fill" || step.Verb == "dialog" {
		return nil
	}
	// The model chose the next step on a settled page.
	return g.page.Settle(ctx)
}

func (g *goalRun) confirmReplay(ctx context.Context) (reached bool, err error) {
	if g.evidence.untilDecides || !g.provable() {
		reached, err = g.reached(ctx)
	} else {
		g.whyNotReached = fmt.Sprintf("the page did not come to show %q in %s", g.savedText, g.step.Timeout)
		reached, err = g.step.Await(ctx, func() (bool, error) {
			now, err := g.page.Outline.Legible(ctx)
			return g.evidence.isNew(now, g.savedText), err
		})
	}
	if err != nil {
		return false, err
	}
	_, err = g.watch.keepDownloads(ctx)
	return reached, errors.Join(err, g.watch.check())
}

// handOver lets the model go on from a saved step whose target is gone. After any other failure
// that step may have taken effect, or the page is not one to work on.
func (g *goalRun) handOver(ctx context.Context, step string, stepErr error) error {
	cause := fault.From(stepErr)
	failure := fault.Failed("the saved goal broke: %s", cause.Message).With("step", step).WithHint(forgetHint)
	failure.Details = append(failure.Details, cause.Details...)
	status, err := g.page.Status(ctx)
	switch {
	case err != nil:
		return err
	case !errors.Is(stepErr, errGone):
		return failure
	case status >= http.StatusBadRequest:
		return failure.With("vision", "not tried on an error page").WithHint("the site answered with HTTP %d", status)
	case g.step.Run.Frozen:
		return failure.With("vision", "not tried under --frozen").WithHint("run once without --frozen, and commit the lock file")
	case g.step.Fallback != locate.Auto:
		return failure.With("vision", "not tried, since fallback is "+string(g.step.Fallback))
	case !g.step.Run.HasKey:
		key, _ := g.step.Run.Model.Setup()
		return failure.With("vision", "not tried; "+key+" would let the model take over").WithHint("set %s and run again", key)
	}
	g.tell("failed: %s: its target is no longer there", step)
	g.brokenStep, g.whyNotReached = step, ""
	return nil
}
