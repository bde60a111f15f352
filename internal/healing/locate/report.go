package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/result"
)

// refusal says why a method found nothing to act on. It has no element if there was no candidate.
type refusal struct {
	method  result.Rung
	element *browser.Element
	at      *browser.Point
	words   string
	reason  string
}

func (r refusal) String() string {
	if r.words == "" {
		return r.reason
	}
	return "refused " + r.words + ": " + r.reason
}

func (c *search) note(method result.Rung, text string) {
	c.tried = append(c.tried, result.Detail{Label: string(method), Text: text})
}

func (c *search) refuse(ctx context.Context, r refusal) {
	c.events.Refused(result.Refusal{Rung: r.method, Element: r.words, Reason: r.reason})
	c.note(r.method, r.String())
	switch {
	case r.element == nil:
	case r.at != nil || r.element.ShownAt(ctx) != nil:
		c.picture(ctx, r.String(), r.element, r.at)
	default:
		// Scrolling to it now would draw the model's attention to it.
		c.offscreenRefusal = &r
	}
}

// picture saves a screenshot with the point, or else the element, marked. Its errors do not fail the step.
func (c *search) picture(ctx context.Context, caption string, element *browser.Element, at *browser.Point) {
	if at == nil {
		at = element.ShownAt(ctx)
	}
	if at == nil {
		at = element.Uncover(ctx)
	}
	if at == nil {
		caption += " (covered or out of view, so not marked)"
	}
	if png, err := c.page.Screen.Screenshot(ctx, browser.Shot{}); err == nil {
		c.show(png, caption, at)
	}
}

func (c *search) show(png []byte, caption string, at *browser.Point) {
	label, _, _ := strings.Cut(caption, " ")
	c.events.Show(result.Picture{Path: c.events.SavePicture(label, png), Caption: caption, Point: (*result.Point)(at)})
}

// report logs an action whose element the author's locator did not find.
func (c *search) report(method result.Rung, to, reason string) {
	step, from := c.events.Step(), c.Target.Template
	// Finding a target that has only describe is not a heal, unless it had been found before.
	if !c.locates() && (method == result.ByLock || c.known().Heal == nil) {
		if step.Heal == nil {
			step.ResolvedBy = method
		}
		if method != result.ByLock {
			c.events.Note(fmt.Sprintf("found %s: %s", to, reason))
		}
		return
	}
	if earlier := step.Heal; earlier != nil {
		c.events.Note(fmt.Sprintf("also healed %s to %s: %s", earlier.From, earlier.To, earlier.Reason))
	}
	if c.locates() {
		from.Describe = ""
	}
	c.events.Healed(method, result.Heal{From: from.String(), To: to, Reason: reason})
}

// isFatal is false for an error that is caused by a saved locator alone.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || fault.From(err).Blame != fault.Flow ||
		errors.Is(err, browser.ErrUnresponsive) || errors.Is(err, browser.ErrPageChanged))
}

// healingForbidden returns the failure of a step that may not look for a new element, and nil for one that may.
func (c *search) healingForbidden(ctx context.Context) (*fault.Error, error) {
	sign, err := browser.RetryOnNavigation(ctx, func() (string, error) { return c.errorPage(ctx) })
	if err != nil {
		return nil, err
	}
	why, hint := "", ""
	switch {
	case sign != "":
		why = "not tried; the site answered with an error page (" + sign + ")"
		hint = "the site is down, the address is wrong or the login has expired"
	case c.Optional || !c.lock.Holds(c.Step) && c.Fallback == Off:
	case c.Fallback == Off && c.Step.Once && c.Step.Fallback == "":
		why, hint = "not tried; a once step does not heal", "mend the target, or allow healing with fallback: auto beside the step"
	case c.Fallback == Off:
		why = "not tried; fallback is off"
	case c.frozen:
		why, hint = "not tried; --frozen allows no new heal and no model call", "run once without --frozen, and commit the lock file"
	case c.picksByValue():
		why = "not tried; the target's position comes from ${{ }}, so nothing says which element is meant"
	case c.last.matches.Counted > 0:
		why = "not tried; the locator still matches, only fewer elements"
	default:
		return nil, nil
	}
	failure := c.missing(ctx)
	if why != "" {
		failure = failure.With("fallback", why)
	}
	return withDefaultHint(failure, hint), nil
}

// withDefaultHint keeps a hint that already names a target that works.
func withDefaultHint(failure *fault.Error, hint string) *fault.Error {
	return failure.WithHint("%s", cmp.Or(failure.Hint, hint))
}

func (c *search) missing(ctx context.Context) *fault.Error {
	if !c.locates() {
		return fault.Failed("%q was not found", c.Target.Target.Describe)
	}
	return c.page.Suggestions.ExplainFor(ctx, c.Kind, fault.Failed("nothing visible matched in %s", c.Timeout), c.Target.Target, c.last.matches)
}

// fail adds each method's outcome to an error, or to a failure, or else to "nothing matched".
func (c *search) fail(ctx context.Context, failure *fault.Error, err error) error {
	if err != nil && ctx.Err() != nil {
		return err
	}
	if r := c.offscreenRefusal; r != nil {
		c.picture(ctx, r.String(), r.element, nil)
	}
	switch {
	case err != nil:
		failure = fault.From(err).With("target", c.Target.Target.String())
	case failure == nil:
		failure = withDefaultHint(c.missing(ctx), "nothing was done. If the element was renamed or moved, change the target")
	}
	for _, detail := range c.tried {
		failure = failure.With(detail.Label, detail.Text)
	}
	return failure
}

// forgetCommand is what drops this step's entry from the lock.
func (c *search) forgetCommand() string {
	flow, step := c.lock.Flow(), strconv.Itoa(c.Step.Pos.Line)
	if c.Step.Pos.File != flow {
		step = c.Step.Pos.File + ":" + step
	}
	return "rpa heal " + flow + " --forget " + step
}
