package goal

import (
	"context"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/vision"
)

// judged asks the model whether the goal is reached.
func (g *goalRun) judged(ctx context.Context) (bool, error) {
	look := func() (observation, error) { return g.look(ctx, forAnswer) }
	verdict, seen, err := checkedVerdict(g.step, look, func(view vision.View, objection string) (vision.Verdict, error) {
		task := g.task()
		if objection != "" {
			task.History = append(slices.Clip(task.History), objection)
		}
		return g.step.Run.Model.Judge(ctx, task, view)
	})
	if err != nil {
		return false, err
	}
	if !verdict.Succeeded {
		g.whyNotReached = "the verdict was no: " + verdict.Rationale
		return false, nil
	}
	if g.evidence.acted && g.evidence.isNew(seen.legible, verdict.ConfirmingText) {
		g.evidence.confirming = verdict.ConfirmingText
	}
	g.events.Step().ModelJudged = g.evidence.confirming == ""
	g.saver.noteVerdict(verdict)
	return true, nil
}

// checkedVerdict gives a yes only if its quote is empty or was on the page as the model got it. A wrong quote may be
// corrected once. It never leads to more actions: the task may well be done, and must not be done twice.
func checkedVerdict(
	s *stepenv.Step, look func() (observation, error), judge func(view vision.View, objection string) (vision.Verdict, error),
) (verdict vision.Verdict, seen observation, err error) {
	// A correction is asked about the same observation, since a toast may have gone by then.
	if seen, err = look(); err != nil {
		return verdict, seen, err
	}
	for objection := ""; ; {
		if verdict, err = judge(seen.view, objection); err != nil {
			return verdict, seen, err
		}
		switch quote := verdict.ConfirmingText; {
		case !verdict.Succeeded:
			s.Events.Note("verdict: no. " + verdict.Rationale)
			return verdict, seen, nil
		case quote == "" || seen.shows(quote):
			s.Events.Note(fmt.Sprintf("verdict: yes, by %q. %s", quote, verdict.Rationale))
			return verdict, seen, nil
		case objection != "":
			return verdict, seen, fault.Failed("the model said yes, but its confirming text is not on the page").
				With("quoted", fmt.Sprintf("%q", quote)).With("model", verdict.Rationale).
				WithHint("check the page with an expression instead: until beside a goal, or an assert step")
		default:
			objection = fmt.Sprintf("An earlier verdict quoted %q, which is not on the page. Copy words from the outline exactly, or say no.", quote)
		}
	}
}

func (o observation) shows(words string) bool {
	return slices.ContainsFunc(o.texts(), func(text string) bool { return hasWords(text, words) })
}
