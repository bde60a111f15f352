// Package goal runs the steps that are given in words: goal, verify and extract by asking.
package goal

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// KeepDownload saves a file that the page sent, and says where.
type KeepDownload func(context.Context, *browser.Download) (path string, err error)

// pursuit is one try at one goal.
type pursuit struct {
	*stepenv.Step
	words    *wording
	watch    *watch
	proof    *proof
	recorder *recorder
	// history is what the model is told has happened.
	history []string
	turns   int
	// attempts counts what the model chose to do, by the picture that it chose on.
	attempts map[attempt]int
	// shortfall is the last reason why the goal was not reached.
	shortfall string
	// dialogAnswered is set between the model's answer to a dialog and the action that should open it.
	dialogAnswered bool
	// recordedText is the confirming text of the recording that is being replayed.
	recordedText string
	// brokenStep is the recorded step at which the model took over.
	brokenStep string
}

// Run carries out a goal step, from its recording where there is one.
func Run(ctx context.Context, s *stepenv.Step, keep KeepDownload) error {
	site := lockfile.OriginOf(s.Page.URL(), s.Run.BaseURL)
	recording := recordingFor(s, site)
	if recording == nil {
		if err := needModel(s, "this goal has no recording in the lock file, and so needs a model"); err != nil {
			return err
		}
	}
	g, err := begin(ctx, s, keep)
	if err != nil {
		return err
	}
	defer g.watch.end()
	if recording != nil {
		if done, err := g.replay(ctx, recording); done || err != nil {
			return unwrapHalt(err)
		}
	}
	s.Events.Step().ResolvedBy = result.ByVision
	if err := g.pursue(ctx); err != nil {
		return unwrapHalt(err)
	}
	g.save(site)
	return nil
}

// save records a goal that the model has reached, or says why not. Either way an old recording goes.
func (g *pursuit) save(site lockfile.Origin) {
	recording, whyNot := g.recorder.finish(g.proof)
	if g.brokenStep != "" {
		heal := result.Heal{From: g.brokenStep, To: "a new recording", Reason: "the target of this recorded step was gone, so the model took over"}
		if recording == nil {
			heal.To = "no recording"
		}
		g.Events.Healed(result.ByVision, heal)
	}
	if recording != nil || g.Run.Lock.Goal(g.Spec, site) != nil {
		g.Run.Lock.SetGoal(g.Spec, site, recording)
	}
	if recording != nil {
		g.Events.Note("recorded: if the flow passes, later runs need no model for this goal")
	} else if g.Args.Bool("replay") {
		g.Events.Note("not recorded: " + whyNot)
	}
}

func begin(ctx context.Context, s *stepenv.Step, keep KeepDownload) (g *pursuit, err error) {
	g = &pursuit{Step: s, proof: newProof(s), attempts: map[attempt]int{}}
	if err := s.Run.Handlers(ctx); err != nil {
		return nil, err
	}
	if err := s.Page.Settle(ctx); err != nil {
		return nil, err
	}
	if g.words, err = readWording(ctx, s); err != nil {
		return nil, err
	}
	if err := g.takeBaseline(ctx); err != nil {
		return nil, err
	}
	g.recorder = newRecorder(s, g.words)
	g.watch, err = newWatch(ctx, s, keep)
	return g, err
}

func (g *pursuit) pursue(ctx context.Context) error {
	if g.Args.Text("mode") != "computer" {
		if reached, err := g.byPlans(ctx); reached || err != nil {
			return err
		}
		g.Events.Note("labels do not reach any further, so the model goes on by pointing")
	}
	return g.byPointer(ctx)
}

// needModel fails where no model may or can be called. Why says what needs one.
func needModel(s *stepenv.Step, why string) error {
	switch {
	case s.Run.Frozen:
		return fault.Failed("%s, which --frozen rules out", why).WithHint("run without --frozen; commit the lock file if that records the step")
	case !s.Run.HasKey:
		return fault.Broken("%s, but no API key is set", why).WithHint("set GEMINI_API_KEY; keys are at https://aistudio.google.com/apikey")
	}
	return nil
}

// task leaves out the until: the model should aim at the goal, and not at the check.
func (g *pursuit) task() vision.Task {
	return vision.Task{Goal: g.words.text, Origins: g.watch.origins, Files: g.words.fileNames(), History: g.history}
}

// tell adds to the history, and to the step's notes.
func (g *pursuit) tell(format string, args ...any) {
	event := fmt.Sprintf(format, args...)
	g.history = append(g.history, event)
	g.Events.Note(event)
}

// notReached is the failure of a goal that the model could not finish.
func (g *pursuit) notReached(format string, args ...any) *fault.Error {
	failure := fault.Failed(format, args...)
	if g.shortfall != "" {
		failure = failure.With("not reached", g.shortfall)
	}
	return failure.WithHint("the step's pictures show what the model saw; say more in the goal or vision.context, or split the goal")
}

// halt is an error that the model is never given the chance to work around.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }

func unwrapHalt(err error) error {
	if halted, ok := errors.AsType[halt](err); ok {
		return halted.error
	}
	return err
}

// setback gives the words for an error that the model can be told of and work around, and any other error back.
func setback(ctx context.Context, err error) (string, error) {
	if err == nil {
		return "", nil
	}
	_, halted := errors.AsType[halt](err)
	_, skipped := errors.AsType[*stepenv.Skip](err)
	failure := fault.From(err)
	if halted || skipped || ctx.Err() != nil || failure.Blame != fault.Flow || errors.Is(err, browser.ErrUnresponsive) {
		return "", err
	}
	words := failure.Message
	for _, detail := range failure.Details {
		words += "; " + detail.Label + ": " + detail.Text
	}
	return words, nil
}
