package goal

import (
	"context"
	"fmt"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

// evidence is what can show that a goal is reached.
type evidence struct {
	until string
	// untilDecides is false where there is no until, or it held before anything was done.
	untilDecides bool
	// acted is set once the goal has sent input or scrolled. What a page comes to show before that proves nothing.
	acted bool
	// before is the page's text until then.
	before browser.Legible
	// waitedAt is how much input had been sent when until was last waited for without success.
	waitedAt int
	// confirming is the text that a verdict quoted, where it was new.
	confirming string
}

func newEvidence(s *stepenv.Step) *evidence {
	e := &evidence{waitedAt: -1}
	if s.Spec.Until != nil {
		e.until, e.untilDecides, s.UntilChecked = s.Spec.Until.Text, true, true
	}
	return e
}

// takeBaseline notes what is already true before any action. It is called again before the first action, since the page may still have been loading.
func (g *goalRun) takeBaseline(ctx context.Context) (err error) {
	switch {
	case g.evidence.acted:
	case g.evidence.untilDecides:
		_, err = g.holdsNow(ctx)
	default:
		g.evidence.before, err = legible(ctx, g.step)
	}
	return err
}

// ignoreUntil leaves the decision to a verdict. The runner still checks the until after the step.
func (g *goalRun) ignoreUntil(ctx context.Context) error {
	g.evidence.untilDecides, g.step.UntilChecked = false, false
	g.events.Warn(fmt.Sprintf("the until of the goal on line %d held before anything was done, so it confirms nothing and the model judges", g.step.Spec.Pos.Line))
	return g.takeBaseline(ctx)
}

// expect says why a condition does not hold, or nothing.
func expect(ctx context.Context, s *stepenv.Step, condition string, wait bool) (unmet string, err error) {
	if wait {
		return recoverable(ctx, s.Expect(ctx, condition))
	}
	verdict, err := s.Eval.Condition(ctx, condition)
	if err == nil && !verdict.Holds {
		return condition + " does not hold", nil
	}
	return recoverable(ctx, err)
}

// isNew reports whether the page has come to show these words, as text or as a label, since the goal began.
func (e *evidence) isNew(now browser.Legible, words string) bool {
	return !hasWords(e.before.Prose, words) && (hasWords(now.Prose, words) || hasWords(now.Labels, words) && !hasWords(e.before.Labels, words))
}

func legible(ctx context.Context, s *stepenv.Step) (browser.Legible, error) {
	return browser.RetryOnNavigation(ctx, func() (browser.Legible, error) { return s.Page.Outline.Legible(ctx) })
}

// holdsNow looks once at an until, which costs no call, while the model has more to do.
func (g *goalRun) holdsNow(ctx context.Context) (bool, error) {
	if !g.evidence.untilDecides {
		return false, nil
	}
	unmet, err := expect(ctx, g.step, g.evidence.until, false)
	if unmet != "" || err != nil {
		return false, err
	}
	if !g.evidence.acted {
		return false, g.ignoreUntil(ctx)
	}
	return true, g.watch.check()
}

// reached checks the model's claim that it has finished. Where that fails, whyNotReached says why.
func (g *goalRun) reached(ctx context.Context) (bool, error) {
	if !g.evidence.untilDecides {
		return g.judged(ctx)
	}
	unmet, err := expect(ctx, g.step, g.evidence.until, g.evidence.waitedAt != g.page.Effects.Sent())
	if err != nil {
		return false, err
	}
	if unmet == "" && !g.evidence.acted {
		if err := g.ignoreUntil(ctx); err != nil {
			return false, err
		}
		return g.judged(ctx)
	}
	// A slow page may have gone on meanwhile.
	if err := g.watch.check(); unmet == "" || err != nil {
		return err == nil, err
	}
	if g.evidence.waitedAt != g.page.Effects.Sent() || g.whyNotReached == "" {
		g.whyNotReached = "until: " + unmet
	}
	g.evidence.waitedAt = g.page.Effects.Sent()
	return false, g.page.Settle(ctx)
}

// objection is the whyNotReached as the model is told it. What an until saw may be masked, and so stays out.
func (g *goalRun) objection() string {
	if g.evidence.untilDecides {
		return "until: " + g.evidence.until + " does not hold"
	}
	return g.whyNotReached
}
