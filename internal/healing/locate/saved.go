package locate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
)

// byLock is rung 2. It is asked at every look, since another row may find a heal while this one waits.
func (c *climb) byLock(ctx context.Context) (bool, error) {
	heal, origin := c.last.known.Heal, c.origin()
	if heal == nil || c.locates() && (c.Fallback == Off || c.last.matches.Counted > 0) {
		return false, nil
	}
	element, err := c.findHealed(ctx, heal)
	if element == nil {
		c.settled = false
		return false, err
	}
	if c.locates() && !c.settled && !c.last.matches.Idle {
		// The author's element may be on its way, and the next look gives it its chance.
		c.settled = true
		return false, c.settleThenLook(ctx, element.Frame)
	}
	if vetted, err := c.vetHealed(ctx, element, heal); !vetted {
		return false, err
	}
	done, err := c.try(Found{Element: element})
	if done {
		c.report(result.ByLock, heal.To.String(), "recorded in the lock file")
		c.lock.UseHeal(c.Step, c.Field, origin, heal)
	}
	return done, err
}

// settleThenLook ends a look in a way that earns another, even where settling used up the step's time.
func (c *climb) settleThenLook(ctx context.Context, frame browser.Frame) error {
	idle, err := frame.Idle(ctx)
	if err == nil && !idle {
		err = c.page.Settle(ctx)
	}
	return cmp.Or(err, browser.ErrPageChanged)
}

// find gives what a recorded locator matches with this run's values.
func (c *climb) find(ctx context.Context, recorded lockfile.Locator, inspect page.Function) (browser.Matches, error) {
	resolved, err := c.Eval.RenderTarget(ctx, recorded.Target)
	if err != nil {
		return browser.Matches{}, err
	}
	query := c.query
	query.Inspect = inspect
	return c.page.Find(ctx, resolved.Target, query)
}

// healAsAlternative leaves a locator that cannot be rendered to findHealed, which says why.
func (c *climb) healAsAlternative(ctx context.Context) *browser.Alternative {
	if heal := c.last.known.Heal; heal != nil && c.Fallback != Off {
		if resolved, err := c.Eval.RenderTarget(ctx, heal.To.Target); err == nil {
			return &browser.Alternative{Target: resolved.Target, Inspect: fingerprint.DescribeScript}
		}
	}
	return nil
}

// healMatches needs no call for the lock's own heal, where the latest look has brought its matches along.
func (c *climb) healMatches(ctx context.Context, heal *lockfile.Heal) (browser.Matches, error) {
	if found := c.last.matches.Otherwise; found != nil && heal == c.last.known.Heal {
		return *found, nil
	}
	return c.find(ctx, heal.To, fingerprint.DescribeScript)
}

// findHealed gives nil unless the heal's locator matches once.
func (c *climb) findHealed(ctx context.Context, heal *lockfile.Heal) (*browser.Element, error) {
	matches, err := c.healMatches(ctx, heal)
	switch {
	case isFatal(ctx, err):
		return nil, err
	case err != nil:
		c.last.refused = &refusal{rung: result.ByLock, words: heal.To.String(), reason: err.Error()}
	case matches.Count == 1:
		return matches.Elements[0], nil
	case matches.Count > 1:
		c.last.refused = &refusal{rung: result.ByLock, words: heal.To.String(), reason: fmt.Sprintf("it now matches %d elements", matches.Count)}
	default:
		c.last.deadHeal = heal
	}
	return nil, nil
}

func (c *climb) vetHealed(ctx context.Context, element *browser.Element, heal *lockfile.Heal) (bool, error) {
	if status, err := c.page.Status(ctx); err != nil || isErrorStatus(status) {
		return false, err
	}
	seen, err := fingerprint.ParseSighting(element.Inspection)
	if err != nil {
		return false, err
	}
	reason := heal.Fingerprint.CheckRecorded(seen, c.run)
	if reason == "" && c.needsSameRecord(heal, seen.Control) {
		reason = fingerprint.CheckPointed(&heal.Fingerprint, nil, seen, c.run)
	}
	if reason != "" {
		c.last.refused = &refusal{rung: result.ByLock, element: element, words: seen.Control.String(), reason: reason}
	}
	return reason == "", nil
}

// needsSameRecord is false where any row will do, as for a step that counts rows. A heal's words match by part,
// so another name than before may be that of "Invoice 123" for "Invoice 12".
func (c *climb) needsSameRecord(heal *lockfile.Heal, now fingerprint.Control) bool {
	own, renamed := c.Target.Template, now.Name != heal.Fingerprint.Name && len(matchedTexts(heal.To.Target)) > 0
	return len(c.run.Values) > 0 || !isPositional(own) && (renamed || namesRecord(own) || isPositional(heal.To.Target))
}
