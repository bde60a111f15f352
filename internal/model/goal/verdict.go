package goal

import (
	"context"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/vision"
)

func (g *pursuit) judged(ctx context.Context) (bool, error) {
	verdict, now, err := checkedVerdict(ctx, g.Step, func(objection string) (vision.Verdict, error) {
		view, err := g.look(ctx, outlined)
		if err != nil {
			return vision.Verdict{}, err
		}
		task := g.task()
		if objection != "" {
			task.History = append(slices.Clip(task.History), objection)
		}
		return g.Run.Model.Judge(ctx, task, view)
	})
	if err != nil {
		return false, err
	}
	if !verdict.Succeeded {
		g.shortfall = "the verdict was no: " + verdict.Rationale
		return false, nil
	}
	quote := verdict.ConfirmingText
	if g.proof.acted && hasWords(now.Prose, quote) && !hasWords(g.proof.before.Prose, quote) {
		g.proof.confirming = quote
	}
	g.Events.Step().ModelJudged = g.proof.confirming == ""
	g.recorder.hearVerdict(verdict)
	return true, nil
}

// checkedVerdict gives a yes only if what it quotes is on the page, which it gives too. A misquote may be put right
// once. It never leads to more actions: the task may well be done, and must not be done twice.
func checkedVerdict(ctx context.Context, s *stepenv.Step, judge func(objection string) (vision.Verdict, error)) (vision.Verdict, browser.Legible, error) {
	misquoted := ""
	for objection := ""; ; {
		verdict, err := judge(objection)
		if err != nil {
			return verdict, browser.Legible{}, err
		}
		quote := verdict.ConfirmingText
		now, err := legible(ctx, s)
		borneOut := hasWords(now.Prose, quote) || hasWords(now.Fields, quote)
		switch {
		case err != nil:
			return verdict, now, err
		case !verdict.Succeeded:
			s.Events.Note("verdict: no. " + verdict.Rationale)
			return verdict, now, nil
		case borneOut || quote == "" && misquoted == "":
			s.Events.Note(fmt.Sprintf("verdict: yes, by %q. %s", quote, verdict.Rationale))
			return verdict, now, nil
		case misquoted != "":
			return verdict, now, fault.Failed("the model said yes, but its confirming text is not on the page").
				With("quoted", fmt.Sprintf("%q", misquoted)).With("model", verdict.Rationale).
				WithHint("check the page with an expression instead: until beside a goal, or an assert step")
		}
		misquoted = quote
		objection = fmt.Sprintf("An earlier verdict quoted %q, which is not on the page. Copy words from the outline exactly, or say no.", quote)
	}
}
