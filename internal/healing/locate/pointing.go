package locate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// maxTurns bounds the scrolling, waiting and fresh pictures of one search.
const maxTurns = 8

var (
	// errMatchesNow means that the author's locator has come to match, as after a scroll.
	errMatchesNow = errors.New("the locator matches now")
	errStale      = errors.New("the page changed while you were looking, so nothing was clicked. Look again")
)

// byVision asks the model where the element is. It has one answer: a point that is refused ends the search.
func (c *search) byVision(ctx context.Context) (*choice, error) {
	if may, err := c.mayAskModel(); !may {
		return nil, err
	}
	pointing := c.model.Point(c.sought())
	problem := ""
	for range maxTurns {
		shown, err := browser.RetryOnNavigation(ctx, func() (shownPage, error) { return c.observe(ctx) })
		if err != nil {
			return nil, err
		}
		answer, err := pointing.Next(ctx, shown.view, problem)
		if err != nil {
			return nil, err
		}
		chosen, final, err := c.follow(ctx, answer, shown)
		problem = ""
		switch {
		case errors.Is(err, errStale) || errors.Is(err, browser.ErrStaleRef) || errors.Is(err, browser.ErrPageChanged):
			problem = errStale.Error()
			c.events.Note("the page changed while the model was looking, so it got a fresh picture")
		case final || err != nil:
			return chosen, err
		}
	}
	c.refuse(ctx, refusal{method: result.ByVision, reason: fmt.Sprintf("the model had not found it after %d turns", maxTurns)})
	return nil, nil
}

func (c *search) mayAskModel() (bool, error) {
	switch own := c.Target.Target; {
	case c.Fallback != Auto:
		c.note(result.ByVision, "not tried; fallback is "+string(c.Fallback))
	case !c.hasKey && !c.locates() && c.known().Heal == nil:
		return false, fault.Broken("a target with only describe needs the model once, and there is no key").
			WithHint("set %s for one run and commit the lock file, or give the target a locator", c.keyVariable())
	case !c.hasKey:
		c.note(result.ByVision, "not tried; "+c.keyVariable()+" would allow one more try")
	case len(c.fingerprints()) == 0 && own.Describe == "" && !hasWords(own):
		c.note(result.ByVision, "not tried; nothing says what the element is, and describe would")
	default:
		return true, nil
	}
	return false, nil
}

func (c *search) keyVariable() string {
	variable, _ := c.model.Setup()
	return variable
}

func (c *search) sought() vision.Sought {
	own := c.Target.Target
	sought := vision.Sought{Verb: c.Step.Verb, Describe: own.Describe}
	if c.Field != "target" {
		sought.Verb += " " + c.Field
	}
	if own.Describe = ""; c.locates() {
		sought.Locator = own.String()
	}
	if fingerprints := c.fingerprints(); len(fingerprints) > 0 {
		sought.Fingerprint = lastSeen(fingerprints[0], c.page.Screen.Viewport())
	}
	return sought
}

// lastSeen says what the element was, which icon it had and where it stood.
func lastSeen(known *fingerprint.Fingerprint, viewport browser.Size) string {
	words := known.String()
	if known.Icon != "" && known.Name != "" {
		words += " with the icon " + strconv.Quote(known.Icon)
	}
	x, y := known.At[0], known.At[1]
	side := []string{"left", "middle", "right"}[min(max(3*x/viewport.Width, 0), 2)]
	return fmt.Sprintf("%s, in the %s third of the page, %.1f screens from its top", words, side, float64(y)/float64(viewport.Height))
}

// shownPage is the page as the model got it. Outline is nil for a model that points on the picture alone.
type shownPage struct {
	view    vision.View
	outline *browser.Snapshot
}

func (c *search) observe(ctx context.Context) (shown shownPage, err error) {
	findOwn := func(ctx context.Context) error { return c.findOwn(ctx, nil) }
	for _, prepare := range []func(context.Context) error{c.page.Settle, c.Handlers, c.page.Screen.AwaitAnimations, findOwn} {
		if err := prepare(ctx); err != nil {
			return shown, err
		}
	}
	if c.last.matches.Count > 0 {
		return shown, errMatchesNow
	}
	if err := c.page.Screen.Remember(ctx); err != nil {
		return shown, err
	}
	size := c.page.Screen.Viewport()
	shown.view = vision.View{URL: c.page.URL(), Width: size.Width, Height: size.Height}
	if c.model.PointsByRef() {
		if shown.outline, err = c.page.Outline.Read(ctx); err != nil {
			return shown, err
		}
		shown.view.Outline = shown.outline.Text
	}
	shown.view.PNG, err = c.page.Screen.Screenshot(ctx, browser.Shot{})
	return shown, err
}

// follow carries out one answer, and reports whether it ends the search.
func (c *search) follow(ctx context.Context, answer vision.Action, shown shownPage) (chosen *choice, final bool, err error) {
	switch view := shown.view; answer.Kind {
	case vision.Click:
		if answer.Ref != "" {
			chosen, err = c.checkRef(ctx, answer.Ref, shown)
		} else {
			chosen, err = c.checkPoint(ctx, browser.Point(*answer.At), view)
		}
		return chosen, true, err
	case vision.Scroll:
		at := browser.Point{X: float64(view.Width) / 2, Y: float64(view.Height) / 2}
		if answer.At != nil {
			at = browser.Point(*answer.At)
		}
		return nil, false, c.page.Input.Wheel(ctx, at, answer.DX, answer.DY)
	case vision.Wait:
		return nil, false, browser.Pause(ctx, min(answer.Delay, c.Timeout))
	}
	reason := "the model says that it is not there"
	if answer.Text != "" {
		reason += ": " + strconv.Quote(answer.Text)
	}
	c.refuse(ctx, refusal{method: result.ByVision, reason: reason})
	return nil, true, nil
}

func (c *search) checkRef(ctx context.Context, ref string, shown shownPage) (*choice, error) {
	if _, unknown := shown.outline.NameOf(ref); unknown != nil {
		c.refuse(ctx, refusal{method: result.ByVision, reason: "the model named a ref that the page does not have"})
		return nil, nil //nolint:nilerr // A refused answer is no error.
	}
	hit, at, err := shown.outline.Hit(ctx, ref, c.Kind)
	if err != nil {
		return nil, err
	}
	// A ref names a whole canvas, and never a thing that is drawn on it.
	hit.IsCanvas = hit.Element.Tag == "canvas" && c.seeksCanvas()
	hit.Suits = hit.Suits && hit.Element.Tag != "canvas"
	return c.checkHit(ctx, hit, at, shown.view)
}

func (c *search) checkPoint(ctx context.Context, at browser.Point, view vision.View) (*choice, error) {
	hit, err := c.page.Screen.HitTest(ctx, at, c.Kind)
	if err != nil {
		return nil, err
	}
	if hit == nil {
		c.refuse(ctx, refusal{method: result.ByVision, reason: "the model pointed outside the page"})
		return nil, nil
	}
	if same, err := c.page.Screen.Unchanged(ctx, at); err != nil || !same {
		return nil, errors.Join(err, errStale)
	}
	return c.checkHit(ctx, hit, at, view)
}

// checkHit applies the same checks to what the model chose, whether by a point or by a ref.
func (c *search) checkHit(ctx context.Context, hit *browser.Hit, at browser.Point, view vision.View) (*choice, error) {
	_ = c.page.Screen.Highlight(ctx, at) // It is only for a person who watches.
	element := hit.Element
	refused := refusal{method: result.ByVision, element: element, at: &at, words: element.String()}
	switch {
	case hit.IsCanvas && !c.seeksCanvas():
		return c.checkCanvas(ctx, hit, refused, view)
	case !hit.Suits && !hit.IsCanvas:
		refused.reason = "it is nothing to " + verbInWords(c.Kind)
		c.refuse(ctx, refused)
		return nil, nil
	}
	var id int64
	if err := element.Call(ctx, scripts.Function("visibleSurface"), &id); err != nil {
		return nil, err
	}
	element, err := element.Frame.Element(ctx, id)
	if err != nil {
		return nil, err
	}
	described, err := describe(ctx, element, fingerprint.DescribeScript)
	if err != nil {
		return nil, err
	}
	if refused.reason = c.veto(described); refused.reason != "" {
		refused.words = described.Control.String()
		c.refuse(ctx, refused)
		return nil, nil
	}
	return c.choose(ctx, choice{method: result.ByVision, found: Found{Element: element}, at: &at, reason: "the model pointed at it"}, described)
}

func verbInWords(kind browser.Kind) string {
	special := map[browser.Kind]string{
		browser.Type: "type into", browser.Select: "select from", browser.Press: "press a key on", browser.Upload: "upload to",
		browser.Drop: "drop on", browser.ScrollTo: "scroll to", browser.Hover: "hover over",
	}
	if words, ok := special[kind]; ok {
		return words
	}
	return string(kind)
}

func (c *search) veto(described fingerprint.Description) string {
	own, control := c.Target.Target, described.Control
	fingerprints := c.fingerprints()
	if len(fingerprints) == 0 {
		words := locatorWords(own)
		around := slices.Concat(control.Near, control.Scope, []string{control.Heading, control.Caption, control.IDs, control.Refs, control.Area})
		if control.Twin && control.Name != "" && own.Describe == "" && !tellsApart(words, control.Name, around) {
			return "the page has others like it, and nothing in the step says which is meant; describe would"
		}
		return fingerprint.CheckPointed(nil, append(words, nonEmpty(own.Describe)...), described, c.run)
	}
	for _, known := range fingerprints {
		if reason := fingerprint.CheckPointed(known, append(matchedTexts(own), nonEmpty(own.Describe)...), described, c.run); reason != "" {
			return reason
		}
	}
	return ""
}
