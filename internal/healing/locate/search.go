package locate

import (
	"context"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// search is the state of finding one target.
type search struct {
	page           *browser.Session
	events         *eventlog.Log
	lock           *lockfile.Changes
	model          *vision.Model
	redactor       *secret.Redactor
	baseURL        string
	hasKey, frozen bool

	Request
	use   func(Found) error
	run   fingerprint.Run
	query browser.Query

	// last is what the latest attempt found.
	last attempt
	// settled says that the page has settled since a saved heal began to match.
	settled bool
	// tried has the outcome of each method, for the failure message.
	tried []result.Detail
	// offscreenRefusal is a refused element that was out of view.
	offscreenRefusal *refusal
}

type attempt struct {
	// known is what the lock held for the step as the attempt began.
	known   lockfile.Known
	matches browser.Matches
	// blocked says why the element that was found cannot be used. No other method is tried then.
	blocked *fault.Error
	// refused is the element that was vetoed.
	refused *refusal
	// unmatchedHeal is a saved heal that matched nothing.
	unmatchedHeal *lockfile.Heal
}

// fallbackAction acts when the author's locator matches nothing. It reports whether the action was made.
type fallbackAction func(context.Context) (bool, error)

func (c *search) find(ctx context.Context) error {
	limit := c.Timeout
	if !c.locates() && c.known().Heal == nil {
		limit = 0
	}
	if done, err := c.wait(ctx, limit, c.byLock); done || err != nil {
		return err
	}
	if failure, err := c.healingForbidden(ctx); failure != nil || err != nil {
		return c.fail(ctx, failure, err)
	}
	chosen, err := browser.RetryOnNavigation(ctx, func() (*choice, error) { return c.byLocal(ctx) })
	if chosen == nil && err == nil {
		chosen, err = c.byVision(ctx)
	}
	late := errors.Is(err, errMatchesNow)
	if chosen == nil && !late {
		return c.fail(ctx, nil, err)
	}
	next := c.byLock
	if !late {
		next = func(ctx context.Context) (bool, error) { return c.byChoice(ctx, chosen) }
	}
	if done, err := c.wait(ctx, c.Timeout, next); done || err != nil {
		return err
	}
	return c.fail(ctx, nil, nil)
}

// wait makes attempts until the action is made or the time is up. Not done and no error means that nothing matched.
func (c *search) wait(ctx context.Context, limit time.Duration, otherwise fallbackAction) (bool, error) {
	done, err := browser.Poll(ctx, limit, func() (bool, error) {
		c.last = attempt{}
		if err := c.Handlers(ctx); err != nil {
			return false, err
		}
		if err := c.findOwn(ctx, c.early()); err != nil {
			return false, err
		}
		defer c.last.matches.Abandon(ctx)
		switch matches := c.last.matches; {
		case matches.Count > 1:
			return false, matches.Several(c.Target.Target)
		case matches.Count == 1:
			return c.bySelector(matches.Elements[0])
		}
		return otherwise(ctx)
	})
	if done || err != nil {
		return done, err
	}
	if c.last.refused != nil {
		c.refuse(ctx, *c.last.refused)
	}
	if heal := c.last.unmatchedHeal; heal != nil {
		c.note(result.ByLock, "the saved "+heal.To.String()+" matches nothing")
	}
	if c.last.blocked != nil {
		return false, c.fail(ctx, c.last.blocked.With("waited", limit.String()), nil)
	}
	return false, nil
}

// findOwn finds the author's locator. To save round trips, the same call describes the match, or finds the saved heal.
func (c *search) findOwn(ctx context.Context, early *browser.Early) (err error) {
	origin := c.origin()
	if c.last.known = c.lock.Known(c.Step, c.Field, origin); !c.locates() {
		return nil
	}
	query := c.query
	query.Inspect, query.Otherwise, query.Early = c.ownInspection(), c.healAsAlternative(ctx), early
	c.last.matches, err = c.page.Find(ctx, c.Target.Target, query)
	if err == nil && c.origin() != origin {
		// A heal holds for one origin.
		c.last.known.Heal, c.last.matches.Otherwise = c.known().Heal, nil
	}
	return err
}

// locates is false for a target that has only describe. One whose values are all empty is no such target.
func (c *search) locates() bool { return c.Target.Template.Locates() }

// try runs the action on the element once. It is done unless the element was not ready.
func (c *search) try(found Found) (done bool, err error) {
	err = c.use(found)
	if notReady, ok := errors.AsType[*browser.NotReady](err); ok {
		c.last.blocked = notReady.Failure
		return false, nil
	}
	return true, err
}

func (c *search) origin() lockfile.Origin { return lockfile.OriginOf(c.page.URL(), c.baseURL) }

func (c *search) known() lockfile.Known { return c.lock.Known(c.Step, c.Field, c.origin()) }

// describe runs one of the fingerprint's scripts on an element.
func describe(ctx context.Context, element *browser.Element, script page.Function) (fingerprint.Description, error) {
	var answer string
	if err := element.Call(ctx, script, &answer); err != nil {
		return fingerprint.Description{}, err
	}
	return fingerprint.ParseDescription(answer)
}
