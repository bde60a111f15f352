package locate

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/result"
)

// refusal is a rung's no. It has no element where the rung had nothing to consider.
type refusal struct {
	rung    result.Rung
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

func (c *climb) note(rung result.Rung, text string) {
	c.tried = append(c.tried, result.Detail{Label: string(rung), Text: text})
}

func (c *climb) refuse(ctx context.Context, r refusal) {
	c.events.Refused(result.Refusal{Rung: r.rung, Element: r.words, Reason: r.reason})
	c.note(r.rung, r.String())
	switch {
	case r.element == nil:
	case r.at != nil || c.inView(ctx, r.element) != nil:
		c.picture(ctx, r.String(), r.element, r.at)
	default:
		// Scrolling to it now would lead the model to it.
		c.unpictured = &r
	}
}

// inView gives the element's centre, or nil where a screenshot would not show that.
func (c *climb) inView(ctx context.Context, element *browser.Element) *browser.Point {
	box, err := element.Box(ctx)
	size, centre := c.page.Screen.Viewport(), browser.Point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
	if err != nil || box.Width*box.Height == 0 || centre.X < 0 || centre.Y < 0 || centre.X > float64(size.Width) || centre.Y > float64(size.Height) {
		return nil
	}
	return &centre
}

// picture marks a point, or else the element. It is never worth a failure.
func (c *climb) picture(ctx context.Context, caption string, element *browser.Element, at *browser.Point) {
	if at == nil {
		at = c.inView(ctx, element)
	}
	if at == nil && element.Reveal(ctx) == nil {
		at = c.inView(ctx, element)
	}
	if png, err := c.page.Screen.Screenshot(ctx, browser.Shot{}); err == nil {
		c.show(png, caption, at)
	}
}

func (c *climb) show(png []byte, caption string, at *browser.Point) {
	label, _, _ := strings.Cut(caption, " ")
	c.events.Show(result.Picture{Path: c.events.SavePicture(label, png), Caption: caption, Point: (*result.Point)(at)})
}

// report tells of an action that another rung than the first made possible.
func (c *climb) report(rung result.Rung, to, reason string) {
	step, from := c.events.Step(), c.Target.Template
	// Finding a target that has only describe mends nothing, unless it had been found before.
	if !c.locates() && (rung == result.ByLock || c.known().Heal == nil) {
		if step.Heal == nil {
			step.ResolvedBy = rung
		}
		if rung != result.ByLock {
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
	c.events.Healed(rung, result.Heal{From: from.String(), To: to, Reason: reason})
}

// isFatal is false for an error that is only the fault of a recorded locator.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || fault.From(err).Blame != fault.Flow ||
		errors.Is(err, browser.ErrUnresponsive) || errors.Is(err, browser.ErrPageChanged))
}

// barred gives the failure of a step that may not look for a new element, and nil for one that may.
func (c *climb) barred(ctx context.Context) (*fault.Error, error) {
	sign, err := browser.RetryOnNavigation(ctx, func() (string, error) { return c.errorPage(ctx) })
	if err != nil {
		return nil, err
	}
	why, cure := "", ""
	switch {
	case sign != "":
		why = "not tried; the site answered with an error page (" + sign + ")"
		cure = "the site is down, the address is wrong or the login has expired"
	case c.Optional || !c.lock.Holds(c.Step) && c.Fallback == Off:
	case c.Fallback == Off && c.Step.Once && c.Step.Fallback == "":
		why, cure = "not tried; a once step does not heal", "mend the target, or allow healing with fallback: auto beside the step"
	case c.Fallback == Off:
		why = "not tried; fallback is off"
	case c.frozen:
		why, cure = "not tried; --frozen allows no new heal and no model call", "run once without --frozen, and commit the lock file"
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
	return failure.WithHint("%s", cure), nil
}

func (c *climb) missing(ctx context.Context) *fault.Error {
	if !c.locates() {
		return fault.Failed("%q was not found", c.Target.Target.Describe)
	}
	return c.page.Suggestions.Explain(ctx, fault.Failed("nothing visible matched in %s", c.Timeout), c.Target.Target, c.last.matches)
}

// fail adds what the rungs said to an error, or to a failure, or else to "nothing matched".
func (c *climb) fail(ctx context.Context, failure *fault.Error, err error) error {
	if err != nil && ctx.Err() != nil {
		return err
	}
	if r := c.unpictured; r != nil {
		c.picture(ctx, r.String(), r.element, nil)
	}
	switch {
	case err != nil:
		failure = fault.From(err).With("target", c.Target.Target.String())
	case failure == nil:
		failure = c.missing(ctx).WithHint("nothing was done. If the element was renamed or moved, change the target")
	}
	for _, detail := range c.tried {
		failure = failure.With(detail.Label, detail.Text)
	}
	return failure
}

// forgetCommand is what drops this step's entry from the lock.
func (c *climb) forgetCommand() string {
	flow, step := c.lock.Flow(), strconv.Itoa(c.Step.Pos.Line)
	if c.Step.Pos.File != flow {
		step = c.Step.Pos.File + ":" + step
	}
	return "rpa heal " + flow + " --forget " + step
}
