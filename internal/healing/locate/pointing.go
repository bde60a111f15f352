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
		view, err := browser.RetryOnNavigation(ctx, func() (vision.View, error) { return c.view(ctx) })
		if err != nil {
			return nil, err
		}
		answer, err := pointing.Next(ctx, view, problem)
		if err != nil {
			return nil, err
		}
		chosen, final, err := c.follow(ctx, answer, view)
		problem = ""
		switch {
		case errors.Is(err, errStale) || errors.Is(err, browser.ErrPageChanged):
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
			WithHint("set GEMINI_API_KEY for one run and commit the lock file, or give the target a locator")
	case !c.hasKey:
		c.note(result.ByVision, "not tried; GEMINI_API_KEY would allow one more try")
	case len(c.fingerprints()) == 0 && own.Describe == "" && !hasWords(own):
		c.note(result.ByVision, "not tried; nothing says what the element is, and describe would")
	default:
		return true, nil
	}
	return false, nil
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
		sought.Fingerprint = fingerprints[0].String()
	}
	return sought
}

// view is the settled page as the model gets it.
func (c *search) view(ctx context.Context) (vision.View, error) {
	for _, prepare := range []func(context.Context) error{c.page.Settle, c.Handlers, c.lookForOwn} {
		if err := prepare(ctx); err != nil {
			return vision.View{}, err
		}
	}
	if c.last.matches.Count > 0 {
		return vision.View{}, errMatchesNow
	}
	if err := c.page.Screen.Remember(ctx); err != nil {
		return vision.View{}, err
	}
	png, err := c.page.Screen.Screenshot(ctx, browser.Shot{})
	size := c.page.Screen.Viewport()
	return vision.View{PNG: png, URL: c.page.URL(), Width: size.Width, Height: size.Height}, err
}

// follow carries out one answer, and reports whether it ends the search.
func (c *search) follow(ctx context.Context, answer vision.Action, view vision.View) (chosen *choice, final bool, err error) {
	switch answer.Kind {
	case vision.Click:
		chosen, err = c.vetPoint(ctx, browser.Point(*answer.At), view)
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

func (c *search) vetPoint(ctx context.Context, at browser.Point, view vision.View) (*choice, error) {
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
	_ = c.page.Screen.Highlight(ctx, at) // It is only for a person who watches.
	element := hit.Element
	refused := refusal{method: result.ByVision, element: element, at: &at, words: element.String()}
	switch {
	case hit.IsCanvas && !c.seeksCanvas():
		return c.vetCanvas(ctx, hit, refused, view)
	case !hit.Suits && !hit.IsCanvas:
		refused.reason = "it is nothing to " + verbInWords(c.Kind)
		c.refuse(ctx, refused)
		return nil, nil
	}
	var id int64
	if err := element.Call(ctx, scripts.Function("visibleSurface"), &id); err != nil {
		return nil, err
	}
	if element, err = element.Frame.Element(ctx, id); err != nil {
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
