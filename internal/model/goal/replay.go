package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const forgetCure = "if the site has changed, drop the recording with `rpa heal --forget`, and the next run makes a new one"

var errGone = errors.New("nothing visible matched")

// recordingFor gives nil too where the until that was the recording's postcondition has been removed.
func recordingFor(s *stepenv.Step, site lockfile.Origin) *lockfile.Goal {
	recording := s.Run.Lock.Goal(s.Spec, site)
	if recording == nil || !s.Args.Bool("replay") || recording.ConfirmingText == "" && s.Spec.Until == nil {
		return nil
	}
	return recording
}

// replay runs a recording. It gives false and no error where the model is to take over.
func (g *pursuit) replay(ctx context.Context, recording *lockfile.Goal) (done bool, err error) {
	if g.recordedText, err = g.Eval.RenderText(ctx, recording.ConfirmingText); err != nil {
		return false, err
	}
	if err := g.needProof(); err != nil {
		return false, err
	}
	broken, breakage := g.runRecorded(ctx, recording.Steps)
	if _, err := setback(ctx, breakage); err != nil {
		return false, err
	}
	g.Events.Step().ResolvedBy = result.ByLock
	if breakage == nil || g.provable() && g.proof.acted {
		if reached, err := g.confirmReplay(ctx); reached || err != nil {
			return reached, err
		}
	}
	if breakage == nil {
		return false, g.notReached("the recorded goal was replayed, but its postcondition does not hold").WithHint(forgetCure)
	}
	return false, g.handOver(ctx, broken, breakage)
}

// provable reports whether the recording's postcondition did not hold before anything was done.
func (g *pursuit) provable() bool {
	return g.proof.untilDecides || g.recordedText != "" && !hasWords(g.proof.before.Prose, g.recordedText)
}

// needProof fails where a replay could be confirmed by a verdict alone, and no model can give one.
func (g *pursuit) needProof() error {
	if g.provable() {
		return nil
	}
	return needModel(g.Step, "the recorded goal's postcondition holds before anything is done, so a verdict needs a model")
}

// runRecorded gives the step that broke, and why.
func (g *pursuit) runRecorded(ctx context.Context, steps []lockfile.GoalStep) (string, error) {
	for _, text := range steps {
		err := g.runRecordedStep(ctx, string(text))
		if strayed := g.watch.check(); strayed != nil {
			return "", strayed
		}
		if err != nil {
			return string(text), err
		}
		g.tell("replayed: %s", text)
		g.recorder.add(string(text))
	}
	return "", nil
}

func (g *pursuit) runRecordedStep(ctx context.Context, text string) error {
	loader, err := g.Run.Loader()
	if err != nil {
		return halt{err}
	}
	step, err := loader.ParseStep(g.Spec.Pos.File, text)
	if err != nil || !recordable[step.Verb] {
		return halt{fault.Failed("the lock file's recording of this goal holds a step that cannot be replayed").With("step", text).WithHint(forgetCure)}
	}
	if err := g.vetRecorded(ctx, step); err != nil {
		return err
	}
	if err := cmp.Or(g.takeBaseline(ctx), g.needProof()); err != nil {
		return halt{err}
	}
	g.proof.acted = g.proof.acted || step.Verb != "dialog"
	if err := g.Flow.RunStep(ctx, step, g.Timeout); err != nil {
		return fault.From(err)
	}
	// An answer to a dialog serves the next step, and is dropped after it.
	answering := g.dialogAnswered
	if g.dialogAnswered = step.Verb == "dialog"; g.dialogAnswered || answering {
		if err := g.Page.Dialogs.BeginAction(ctx); err != nil {
			return err
		}
	}
	if step.Verb == "fill" || step.Verb == "dialog" {
		return nil
	}
	// The model chose the next step on a settled page.
	return g.Page.Settle(ctx)
}

// vetRecorded waits for a step's target, and holds the step to the same guards as the model.
func (g *pursuit) vetRecorded(ctx context.Context, step *spec.Step) error {
	if address := step.Args.Get("url"); address != nil {
		absolute, err := g.Run.Address(address.Text)
		if err == nil {
			_, err = g.watch.address(absolute)
		}
		return errors.Join(err, g.words.secrets.refuse(address.Text, "an address"))
	}
	written := step.Args.Get("target")
	if written == nil {
		return nil
	}
	wanted, err := g.Eval.ResolveTarget(ctx, written.Spelled())
	if err != nil {
		return err
	}
	var query browser.Query
	if step.Verb == "upload" {
		query.Among = browser.All
	}
	var matches browser.Matches
	found, err := g.Await(ctx, func() (found bool, err error) {
		matches, err = g.Page.Find(ctx, wanted.Target, query)
		if err != nil || matches.Count != 1 || wanted.Target.Within == nil {
			return matches.Count > 0, err
		}
		return inNamedRow(ctx, matches.Elements[0], wanted.Target.Within.HasText)
	})
	switch value := step.Args.Get("value"); {
	case err != nil:
		return err
	case !found:
		return fault.Failed("%w in %s", errGone, g.Timeout)
	case value != nil:
		var pieces []piece
		if pieces, err = g.words.secrets.split(value.Text); err == nil {
			_, err = g.words.secrets.reveal(ctx, matches.Elements[0], pieces...)
		}
	}
	return err
}

// inNamedRow holds has_text to whole words: the row of PO-1004 is not that of PO-100.
func inNamedRow(ctx context.Context, element *browser.Element, words string) (bool, error) {
	var facts elementFacts
	err := element.Call(ctx, readFacts, &facts)
	return words == "" || !strings.Contains(fold(facts.RowText), fold(words)) || hasWords(facts.RowText, words), err
}

func (g *pursuit) confirmReplay(ctx context.Context) (reached bool, err error) {
	if g.proof.untilDecides || !g.provable() {
		reached, err = g.reached(ctx)
	} else {
		g.shortfall = fmt.Sprintf("the page did not come to show %q in %s", g.recordedText, g.Timeout)
		reached, err = g.Await(ctx, func() (bool, error) {
			now, err := g.Page.Outline.Legible(ctx)
			return hasWords(now.Prose, g.recordedText), err
		})
	}
	if err != nil {
		return false, err
	}
	_, err = g.watch.keepDownloads(ctx)
	return reached, errors.Join(err, g.watch.check())
}

// handOver lets the model go on from a recorded step whose target is gone. After any other failure
// that step may have taken effect, or the page is not one to work on.
func (g *pursuit) handOver(ctx context.Context, step string, breakage error) error {
	cause := fault.From(breakage)
	failure := fault.Failed("the recorded goal broke: %s", cause.Message).With("step", step).WithHint(forgetCure)
	failure.Details = append(failure.Details, cause.Details...)
	status, err := g.Page.Status(ctx)
	switch {
	case err != nil:
		return err
	case !errors.Is(breakage, errGone):
		return failure
	case status >= http.StatusBadRequest:
		return failure.With("vision", "not tried on an error page").WithHint("the site answered with HTTP %d", status)
	case g.Run.Frozen:
		return failure.With("vision", "not tried under --frozen").WithHint("run once without --frozen, and commit the lock file")
	case g.Fallback != locate.Auto:
		return failure.With("vision", "not tried, since fallback is "+string(g.Fallback))
	case !g.Run.HasKey:
		return failure.With("vision", "not tried; GEMINI_API_KEY would let the model take over").WithHint("set GEMINI_API_KEY and run again")
	}
	g.tell("failed: %s: its target is no longer there", step)
	g.brokenStep, g.shortfall = step, ""
	return nil
}
