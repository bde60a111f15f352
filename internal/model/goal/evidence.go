package goal

import (
	"context"
	"fmt"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

// proof is what can show that a goal is reached.
type proof struct {
	until string
	// untilDecides is false where there is no until, or it held before anything was done.
	untilDecides bool
	// acted is set once the goal has sent input or scrolled. What a page comes to show before that proves nothing.
	acted bool
	// before is the page's text until then.
	before browser.Legible
	// waitedAt is how much input had been sent when until was last waited for in vain.
	waitedAt int
	// confirming is the text that a verdict quoted, where it was new.
	confirming string
}

func newProof(s *stepenv.Step) *proof {
	p := &proof{waitedAt: -1}
	if s.Spec.Until != nil {
		p.until, p.untilDecides, s.UntilChecked = s.Spec.Until.Text, true, true
	}
	return p
}

// takeBaseline notes what holds with nothing done. It is called again before the first action, since the page may still have been loading.
func (g *pursuit) takeBaseline(ctx context.Context) (err error) {
	switch {
	case g.proof.acted:
	case g.proof.untilDecides:
		_, err = g.holdsNow(ctx)
	default:
		g.proof.before, err = legible(ctx, g.Step)
	}
	return err
}

// discountUntil leaves the decision to a verdict. The runner still checks the until after the step.
func (g *pursuit) discountUntil(ctx context.Context) error {
	g.proof.untilDecides, g.UntilChecked = false, false
	g.Events.Warn(fmt.Sprintf("the until of the goal on line %d held before anything was done, so it confirms nothing and the model judges", g.Spec.Pos.Line))
	return g.takeBaseline(ctx)
}

// expect says why a condition does not hold, or nothing.
func expect(ctx context.Context, s *stepenv.Step, condition string, wait bool) (unmet string, err error) {
	if wait {
		return setback(ctx, s.Expect(ctx, condition))
	}
	verdict, err := s.Eval.Condition(ctx, condition)
	if err == nil && !verdict.Holds {
		return condition + " does not hold", nil
	}
	return setback(ctx, err)
}

func legible(ctx context.Context, s *stepenv.Step) (browser.Legible, error) {
	return browser.RetryOnNavigation(ctx, func() (browser.Legible, error) { return s.Page.Outline.Legible(ctx) })
}

// holdsNow looks once at an until, which costs no call, while the model has more to do.
func (g *pursuit) holdsNow(ctx context.Context) (bool, error) {
	if !g.proof.untilDecides {
		return false, nil
	}
	unmet, err := expect(ctx, g.Step, g.proof.until, false)
	if unmet != "" || err != nil {
		return false, err
	}
	if !g.proof.acted {
		return false, g.discountUntil(ctx)
	}
	return true, g.watch.check()
}

// reached puts the model's claim that it has finished to the test. Where that fails, shortfall says why.
func (g *pursuit) reached(ctx context.Context) (bool, error) {
	if !g.proof.untilDecides {
		return g.judged(ctx)
	}
	unmet, err := expect(ctx, g.Step, g.proof.until, g.proof.waitedAt != g.Page.Effects.Sent())
	if err != nil {
		return false, err
	}
	if unmet == "" && !g.proof.acted {
		if err := g.discountUntil(ctx); err != nil {
			return false, err
		}
		return g.judged(ctx)
	}
	// A slow page may have gone on meanwhile.
	if err := g.watch.check(); unmet == "" || err != nil {
		return err == nil, err
	}
	if g.proof.waitedAt != g.Page.Effects.Sent() || g.shortfall == "" {
		g.shortfall = "until: " + unmet
	}
	g.proof.waitedAt = g.Page.Effects.Sent()
	return false, g.Page.Settle(ctx)
}

// objection is the shortfall as the model is told it. What an until saw may be masked, and so stays out.
func (g *pursuit) objection() string {
	if g.proof.untilDecides {
		return "until: " + g.proof.until + " does not hold"
	}
	return g.shortfall
}
