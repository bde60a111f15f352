package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// pointer works the mouse and keyboard for the model.
type pointer struct {
	goal *goalRun
	step *stepenv.Step
	page *browser.Session
	// seen is what the model chose its actions on, and shown the newest picture.
	seen  observation
	shown []byte
	// markings are those of this turn.
	markings []*marking

	heldKeys  []string
	mouseHeld bool
}

var errStale = errors.New("not carried out: the page changed after the screenshot was taken, so look at the new one")

func describeAction(action vision.Action) string {
	words := string(action.Kind)
	if action.Ref != "" {
		words += " on " + action.Ref
	}
	if action.At != nil {
		words += fmt.Sprintf(" at %.0f,%.0f", action.At.X, action.At.Y)
	}
	if action.Kind == vision.Navigate {
		words += " " + action.Text
	}
	return strings.TrimSpace(words + " " + strings.Join(action.Keys, "+") + strings.Join(action.Values, ", "))
}

// checkFresh refuses input that was chosen for a page which is no longer there.
func (p *pointer) checkFresh(ctx context.Context, action vision.Action, first bool) error {
	aimed := []vision.Kind{vision.Click, vision.Type, vision.MouseDown, vision.Drag, vision.Select, vision.Upload, vision.Press}
	switch {
	case !slices.Contains(aimed, action.Kind):
		return nil
	case action.At == nil && first && p.page.URL() != p.seen.view.URL:
		return errStale
	}
	if action.At != nil {
		// The highlight takes time, so it comes before the check. It is only for a person who watches.
		_ = p.page.Screen.Highlight(ctx, browser.Point(*action.At))
	}
	for _, point := range []*result.Point{action.At, action.To} {
		if point == nil {
			continue
		}
		if same, err := p.page.Screen.Unchanged(ctx, browser.Point(*point)); err != nil || !same {
			return cmp.Or(err, errStale)
		}
	}
	return nil
}

// aim turns an action's ref into a point.
func (p *pointer) aim(ctx context.Context, action vision.Action) (vision.Action, error) {
	if action.Ref == "" {
		return action, nil
	}
	at, err := p.seen.outline.Point(ctx, action.Ref)
	action.At = new(result.Point(at))
	return action, err
}

func (p *pointer) do(ctx context.Context, action vision.Action) error {
	switch action.Kind {
	case vision.Click:
		return p.click(ctx, action)
	case vision.Move:
		return p.hover(ctx, browser.Point(*action.At))
	case vision.MouseDown, vision.MouseUp:
		return p.moveAndHold(ctx, browser.Point(*action.At), action.Kind == vision.MouseDown)
	case vision.Drag:
		return p.drag(ctx, browser.Point(*action.At), browser.Point(*action.To))
	case vision.Scroll:
		return p.scroll(ctx, action)
	case vision.Type:
		return p.typeText(ctx, action)
	case vision.Press:
		return p.goal.pressKey(ctx, strings.Join(action.Keys, "+"))
	case vision.KeyDown, vision.KeyUp:
		return p.holdKeys(ctx, action.Keys, action.Kind == vision.KeyDown)
	case vision.Select:
		return p.performAt(ctx, action, browser.Select)
	case vision.Upload:
		return p.performAt(ctx, action, browser.Upload)
	case vision.Dialog:
		return p.goal.answerNextDialog(ctx, action.Accept, action.Text)
	case vision.Wait:
		return browser.Pause(ctx, action.Delay)
	case vision.Navigate:
		return p.goal.navigate(ctx, action.Text)
	case vision.Search:
		return p.search(ctx)
	case vision.Back:
		return p.goal.goBack(ctx)
	case vision.Forward:
		p.goal.saver.add("forward")
		return p.page.Navigation.Forward(ctx)
	default:
		return errors.New(action.Text)
	}
}

func (p *pointer) search(ctx context.Context) error {
	if !p.step.Run.Vision.Has("search_url") {
		return errors.New("there is no search engine here; use navigate with an address on the allowed origins")
	}
	address, err := p.step.Run.Address(p.step.Run.Vision.Text("search_url"))
	if err != nil {
		return fatal{err}
	}
	return p.goal.navigate(ctx, address)
}

// stepAt begins to save an action on whatever control lies at a point.
func (p *pointer) stepAt(ctx context.Context, at browser.Point, kind browser.Kind) *pendingStep {
	if !p.goal.saver.active() {
		return p.goal.saver.step(string(kind))
	}
	hit, err := p.page.Screen.HitTest(ctx, at, kind)
	if err != nil || hit == nil || !hit.Suits || positional(ctx, hit.Element) {
		p.goal.saver.refuse("it used a point that no locator can name, as on a canvas")
		return p.goal.saver.step(string(kind))
	}
	return p.goal.saver.stepOn(ctx, hit.Element, string(kind))
}

// positional reports whether it matters where on the element a click lands.
func positional(ctx context.Context, element *browser.Element) (matters bool) {
	const css = "input:is([type=range], [type=image]), select, [role=slider], svg, svg *, :has(canvas)"
	return element.Call(ctx, page.Core("matchesCSS"), &matters, css) != nil || matters
}

func (p *pointer) click(ctx context.Context, action vision.Action) error {
	at := browser.Point(*action.At)
	step := p.stepAt(ctx, at, browser.Click)
	step.clicking(action.Button, action.Count)
	if err := p.page.Input.ClickAt(ctx, at, action.Button, action.Count); err != nil {
		return err
	}
	p.step.Events.Acted(describeAction(action), 0)
	step.done()
	return nil
}

func (p *pointer) hover(ctx context.Context, at browser.Point) error {
	p.stepAt(ctx, at, browser.Hover).done()
	return p.page.Input.MoveMouse(ctx, at)
}

func (p *pointer) moveAndHold(ctx context.Context, at browser.Point, down bool) error {
	p.goal.saver.refuse("it dragged with the mouse")
	if err := p.page.Input.MoveMouse(ctx, at); err != nil {
		return err
	}
	p.mouseHeld = down
	return p.page.Input.HoldMouse(ctx, down)
}

func (p *pointer) drag(ctx context.Context, from, to browser.Point) error {
	if err := p.moveAndHold(ctx, from, true); err != nil {
		return err
	}
	return p.moveAndHold(ctx, to, false)
}

func (p *pointer) holdKeys(ctx context.Context, keys []string, down bool) error {
	p.goal.saver.refuse("it held a key down")
	for _, key := range keys {
		if err := p.page.Input.HoldKey(ctx, key, down); err != nil {
			return err
		}
		p.heldKeys = slices.DeleteFunc(p.heldKeys, func(held string) bool { return held == key })
		if down {
			p.heldKeys = append(p.heldKeys, key)
		}
	}
	return nil
}

// release lets go of what the model still holds, or the next step's click would be a Shift+click.
func (p *pointer) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	// What goes wrong here will show in the next step.
	for _, key := range p.heldKeys {
		_ = p.page.Input.HoldKey(ctx, key, false)
	}
	if p.mouseHeld {
		_ = p.page.Input.HoldMouse(ctx, false)
	}
}

func (p *pointer) scroll(ctx context.Context, action vision.Action) error {
	direction, pixels := scrollWords(action.DX, action.DY)
	if pixels == 0 {
		return nil
	}
	p.goal.evidence.acted = true
	p.goal.saver.add(scrollStep(direction, pixels, ""))
	if action.At == nil {
		return p.page.Input.Scroll(ctx, direction, pixels, nil)
	}
	return p.page.Input.Wheel(ctx, browser.Point(*action.At), action.DX, action.DY)
}

func scrollWords(dx, dy float64) (direction string, pixels int) {
	const farthest = 1e6
	pixels = int(min(math.Abs(dx+dy), farthest))
	switch {
	case dx < 0:
		return "left", pixels
	case dx > 0:
		return "right", pixels
	case dy < 0:
		return "up", pixels
	}
	return "down", pixels
}

func (p *pointer) performAt(ctx context.Context, action vision.Action, kind browser.Kind) error {
	hit, err := p.page.Screen.HitTest(ctx, browser.Point(*action.At), kind)
	switch {
	case err != nil:
		return err
	case hit == nil:
		return errors.New("nothing lies at that point")
	case !hit.Suits:
		return fmt.Errorf("%s lies at that point, and does not take a %s", hit.Element, kind)
	}
	return p.goal.perform(ctx, hit.Element, browser.Action{Kind: kind}, action.Values...)
}
