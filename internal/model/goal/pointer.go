package goal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/pkg/vision"
)

// hands work the mouse and keyboard for the model.
type hands struct {
	*pursuit
	// view is what the model chose its actions on, and shown the newest picture.
	view  vision.View
	shown []byte
	// markings are those of this turn.
	markings []*marking

	heldKeys  []string
	mouseHeld bool
}

var errStale = errors.New("not carried out: the page changed after the screenshot was taken, so look at the new one")

func describeAction(action vision.Action) string {
	words := string(action.Kind)
	if action.At != nil {
		words += fmt.Sprintf(" at %.0f,%.0f", action.At.X, action.At.Y)
	}
	if action.Kind == vision.Navigate {
		words += " " + action.Text
	}
	return strings.TrimSpace(words + " " + strings.Join(action.Keys, "+") + strings.Join(action.Values, ", "))
}

// checkFresh refuses input that was chosen for a page which is no longer there.
func (h *hands) checkFresh(ctx context.Context, action vision.Action, first bool) error {
	if err := h.Run.Handlers(ctx); err != nil {
		return halt{err}
	}
	aimed := []vision.Kind{vision.Click, vision.Type, vision.MouseDown, vision.Drag, vision.Select, vision.Upload, vision.Press}
	switch {
	case !slices.Contains(aimed, action.Kind):
		return nil
	case action.At == nil && first && h.Page.URL() != h.view.URL:
		return errStale
	case action.At == nil:
		return nil
	}
	// The highlight takes time, so it comes before the check. It is only for show.
	_ = h.Page.Screen.Highlight(ctx, browser.Point(*action.At))
	same, err := h.Page.Screen.Unchanged(ctx, browser.Point(*action.At))
	if same && action.To != nil {
		same, err = h.Page.Screen.Unchanged(ctx, browser.Point(*action.To))
	}
	if err == nil && !same {
		return errStale
	}
	return err
}

func (h *hands) do(ctx context.Context, action vision.Action) error {
	switch action.Kind {
	case vision.Click:
		return h.click(ctx, action)
	case vision.Move:
		return h.hover(ctx, browser.Point(*action.At))
	case vision.MouseDown, vision.MouseUp:
		return h.moveAndHold(ctx, browser.Point(*action.At), action.Kind == vision.MouseDown)
	case vision.Drag:
		return h.drag(ctx, browser.Point(*action.At), browser.Point(*action.To))
	case vision.Scroll:
		return h.scroll(ctx, action)
	case vision.Type:
		return h.typeText(ctx, action)
	case vision.Press:
		return h.pressKey(ctx, strings.Join(action.Keys, "+"))
	case vision.KeyDown, vision.KeyUp:
		return h.holdKeys(ctx, action.Keys, action.Kind == vision.KeyDown)
	case vision.Select:
		return h.performAt(ctx, action, browser.Select)
	case vision.Upload:
		return h.performAt(ctx, action, browser.Upload)
	case vision.Dialog:
		return h.answerNextDialog(ctx, action.Accept, action.Text)
	case vision.Wait:
		return browser.Pause(ctx, action.Delay)
	case vision.Navigate:
		return h.navigate(ctx, action.Text)
	case vision.Search:
		return h.search(ctx)
	case vision.Back:
		return h.goBack(ctx)
	case vision.Forward:
		h.recorder.add("forward")
		return h.Page.Navigation.Forward(ctx)
	default:
		return errors.New(action.Text)
	}
}

func (h *hands) search(ctx context.Context) error {
	if !h.Run.Vision.Has("search_url") {
		return errors.New("there is no search engine here; use navigate with an address on the allowed origins")
	}
	address, err := h.Run.Address(h.Run.Vision.Text("search_url"))
	if err != nil {
		return halt{err}
	}
	return h.navigate(ctx, address)
}

// stepAt begins to record an action on whatever control lies at a point.
func (h *hands) stepAt(ctx context.Context, at browser.Point, kind browser.Kind) *draft {
	if !h.recorder.active() {
		return h.recorder.step(string(kind))
	}
	hit, err := h.Page.Screen.HitTest(ctx, at, kind)
	if err != nil || hit == nil || !hit.Suits || positional(ctx, hit.Element) {
		h.recorder.veto("it used a point that no locator can name, as on a canvas")
		return h.recorder.step(string(kind))
	}
	return h.recorder.stepOn(ctx, hit.Element, string(kind))
}

// positional is an element on which it matters where the click lands.
func positional(ctx context.Context, element *browser.Element) (matters bool) {
	const css = "input:is([type=range], [type=image]), select, [role=slider], svg, svg *, :has(canvas)"
	return element.Call(ctx, page.Core("matchesCSS"), &matters, css) != nil || matters
}

func (h *hands) click(ctx context.Context, action vision.Action) error {
	at := browser.Point(*action.At)
	step := h.stepAt(ctx, at, browser.Click)
	step.clicking(action.Button, action.Count)
	if err := h.Page.Input.ClickAt(ctx, at, action.Button, action.Count); err != nil {
		return err
	}
	h.Events.Acted(describeAction(action), 0)
	step.done()
	return nil
}

func (h *hands) hover(ctx context.Context, at browser.Point) error {
	h.stepAt(ctx, at, browser.Hover).done()
	return h.Page.Input.MoveMouse(ctx, at)
}

func (h *hands) moveAndHold(ctx context.Context, at browser.Point, down bool) error {
	h.recorder.veto("it dragged with the mouse")
	if err := h.Page.Input.MoveMouse(ctx, at); err != nil {
		return err
	}
	h.mouseHeld = down
	return h.Page.Input.HoldMouse(ctx, down)
}

func (h *hands) drag(ctx context.Context, from, to browser.Point) error {
	if err := h.moveAndHold(ctx, from, true); err != nil {
		return err
	}
	return h.moveAndHold(ctx, to, false)
}

func (h *hands) holdKeys(ctx context.Context, keys []string, down bool) error {
	h.recorder.veto("it held a key down")
	for _, key := range keys {
		if err := h.Page.Input.HoldKey(ctx, key, down); err != nil {
			return err
		}
		h.heldKeys = slices.DeleteFunc(h.heldKeys, func(held string) bool { return held == key })
		if down {
			h.heldKeys = append(h.heldKeys, key)
		}
	}
	return nil
}

// release lets go of what the model still holds, or the next step's click would be a Shift+click.
func (h *hands) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	// What goes wrong here will show in the next step.
	for _, key := range h.heldKeys {
		_ = h.Page.Input.HoldKey(ctx, key, false)
	}
	if h.mouseHeld {
		_ = h.Page.Input.HoldMouse(ctx, false)
	}
}

func (h *hands) scroll(ctx context.Context, action vision.Action) error {
	direction, pixels := scrollWords(action.DX, action.DY)
	if pixels == 0 {
		return nil
	}
	h.proof.acted = true
	h.recorder.add(scrollStep(direction, pixels))
	if action.At == nil {
		return h.Page.Input.Scroll(ctx, direction, pixels, nil)
	}
	return h.Page.Input.Wheel(ctx, browser.Point(*action.At), action.DX, action.DY)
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

func (h *hands) performAt(ctx context.Context, action vision.Action, kind browser.Kind) error {
	hit, err := h.Page.Screen.HitTest(ctx, browser.Point(*action.At), kind)
	switch {
	case err != nil:
		return err
	case hit == nil:
		return errors.New("nothing lies at that point")
	case !hit.Suits:
		return fmt.Errorf("%s lies at that point, and does not take a %s", hit.Element, kind)
	}
	return h.perform(ctx, hit.Element, kind, action.Values...)
}
