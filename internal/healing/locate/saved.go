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

// byLock acts on what a saved heal matches. It runs at every attempt, since another row may find a heal while this one waits.
func (c *search) byLock(ctx context.Context) (bool, error) {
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
		// The author's element may still appear, so wait for the page and try once more.
		c.settled = true
		return false, c.settleThenRetry(ctx, element.Frame)
	}
	if fits, err := c.checkSavedHeal(ctx, element, heal); !fits {
		return false, err
	}
	done, err := c.try(Found{Element: element})
	if done {
		c.report(result.ByLock, heal.To.String(), cmp.Or(heal.Reason, "saved in the lock file"))
		c.lock.UseHeal(c.Step, c.Field, origin, heal)
	}
	if done && err == nil && heal.Fingerprint.Outdated() && !c.frozen {
		c.updateFingerprint(heal, origin, element)
	}
	return done, err
}

// updateFingerprint saves a heal of an earlier release again, with the fingerprint that this one takes.
func (c *search) updateFingerprint(heal *lockfile.Heal, origin lockfile.Origin, element *browser.Element) {
	if described, err := fingerprint.ParseDescription(element.Inspection); err == nil {
		updated := *heal
		updated.Fingerprint = fingerprint.New(described, c.run)
		c.lock.SetHeal(c.Step, c.Field, origin, &updated)
	}
}

// settleThenRetry waits for the page. Its error makes Poll try again, even if the wait used up the step's time.
func (c *search) settleThenRetry(ctx context.Context, frame browser.Frame) error {
	idle, err := frame.Idle(ctx)
	if err == nil && !idle {
		err = c.page.Settle(ctx)
	}
	return cmp.Or(err, browser.ErrPageChanged)
}

// matchesOf returns what a saved locator matches with this run's values.
func (c *search) matchesOf(ctx context.Context, saved lockfile.Locator, inspect page.Function) (browser.Matches, error) {
	resolved, err := c.Eval.RenderTarget(ctx, saved.Target)
	if err != nil {
		return browser.Matches{}, err
	}
	query := c.query
	query.Inspect = inspect
	return c.page.Find(ctx, resolved.Target, query)
}

// healAsAlternative leaves a locator that cannot be rendered to findHealed, which says why.
func (c *search) healAsAlternative(ctx context.Context) *browser.Alternative {
	if heal := c.last.known.Heal; heal != nil && c.Fallback != Off {
		if resolved, err := c.Eval.RenderTarget(ctx, heal.To.Target); err == nil {
			return &browser.Alternative{Target: resolved.Target, Inspect: c.healInspection(heal), Name: heal.Fingerprint.Name}
		}
	}
	return nil
}

// healInspection is none where the element's name will most likely do. The first description in a document takes
// about a fifth of a step's time, since its scripts must be compiled.
func (c *search) healInspection(heal *lockfile.Heal) page.Function {
	if !c.needsSameRecord(heal, heal.Fingerprint.Name) && heal.Fingerprint.KnownByName() {
		return ""
	}
	return heal.Fingerprint.SavedHealScript()
}

// healMatches needs no call for the lock's own heal, if the latest attempt already found its matches.
func (c *search) healMatches(ctx context.Context, heal *lockfile.Heal) (browser.Matches, error) {
	if found := c.last.matches.Otherwise; found != nil && heal == c.last.known.Heal {
		return *found, nil
	}
	return c.matchesOf(ctx, heal.To, heal.Fingerprint.SavedHealScript())
}

// findHealed gives nil unless the heal's locator matches once.
func (c *search) findHealed(ctx context.Context, heal *lockfile.Heal) (*browser.Element, error) {
	matches, err := c.healMatches(ctx, heal)
	switch {
	case isFatal(ctx, err):
		return nil, err
	case err != nil:
		c.last.refused = &refusal{method: result.ByLock, words: heal.To.String(), reason: err.Error()}
	case matches.Count == 1:
		return matches.Elements[0], nil
	case matches.Count > 1:
		c.last.refused = &refusal{method: result.ByLock, words: heal.To.String(), reason: fmt.Sprintf("it now matches %d elements", matches.Count)}
	default:
		c.last.unmatchedHeal = heal
	}
	return nil, nil
}

func (c *search) checkSavedHeal(ctx context.Context, element *browser.Element, heal *lockfile.Heal) (bool, error) {
	if status, err := c.status(ctx); err != nil || isErrorStatus(status) {
		return false, err
	}
	var described fingerprint.Description
	var err error
	switch saved := heal.Fingerprint; {
	case element.Inspection != "":
		described, err = fingerprint.ParseDescription(element.Inspection)
	case element.Role == saved.Role && element.Tag == saved.Tag && element.Name == saved.Name:
		return true, nil // healInspection found that these are enough.
	default:
		described, err = describe(ctx, element, saved.SavedHealScript())
	}
	if err != nil {
		return false, err
	}
	reason := heal.Fingerprint.CheckSavedHeal(described, c.run)
	if reason == "" && c.needsSameRecord(heal, described.Control.Name) {
		reason = fingerprint.CheckPointed(&heal.Fingerprint, nil, described, c.run)
	}
	if reason == "" && heal.Fingerprint.Outdated() {
		reason = c.checkOutdatedPart(described.Control)
	}
	if reason != "" {
		c.last.refused = &refusal{method: result.ByLock, element: element, words: described.Control.String(), reason: reason}
	}
	return reason == "", nil
}

// status needs no call if the latest attempt brought the page's status with it.
func (c *search) status(ctx context.Context) (int, error) {
	if status := c.last.matches.Status; status != 0 && len(c.Target.Target.Frames()) == 0 {
		return status, nil
	}
	return c.page.Status(ctx)
}

// needsSameRecord is false where any row will do, as for a step that counts rows. A heal's words match by part,
// so another name than before may be that of "Invoice 123" for "Invoice 12".
func (c *search) needsSameRecord(heal *lockfile.Heal, name string) bool {
	own, renamed := c.Target.Template, name != heal.Fingerprint.Name && len(matchedTexts(heal.To.Target)) > 0
	return len(c.run.Values) > 0 || !isPositional(own) && (renamed || namesRecord(own) || isPositional(heal.To.Target))
}
