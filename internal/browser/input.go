package browser

import (
	"context"
	"errors"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser/page"
)

// Input is the mouse and the keyboard. It goes wherever the point or the focus is, with none of an action's checks.
type Input struct{ session *Session }

func (in *Input) withMouse(ctx context.Context, at Point, work func(playwright.Page, Point) error) error {
	at, err := in.session.Screen.mousePoint(ctx, at)
	if err != nil {
		return err
	}
	return in.untargeted(ctx, func(tab *tab) error { return in.session.do(ctx, func() error { return work(tab.page, at) }) })
}

// ClickAt clicks on a point of the screenshot.
func (in *Input) ClickAt(ctx context.Context, at Point, button string, count int) error {
	return in.withMouse(ctx, at, func(page playwright.Page, at Point) error {
		return click(page, at, Action{Button: button, Count: count})
	})
}

// MoveMouse moves to a point of the screenshot, in the steps that a drag needs.
func (in *Input) MoveMouse(ctx context.Context, to Point) error {
	return in.withMouse(ctx, to, func(page playwright.Page, to Point) error {
		mouse := page.Mouse()
		return errors.Join(mouse.Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: new(dragSteps)}), mouse.Move(to.X, to.Y))
	})
}

// HoldMouse presses or releases the left button where the mouse is.
func (in *Input) HoldMouse(ctx context.Context, down bool) error {
	return in.hold(ctx, func(page playwright.Page) error {
		if down {
			return page.Mouse().Down()
		}
		return page.Mouse().Up()
	})
}

// HoldKey presses or releases a key.
func (in *Input) HoldKey(ctx context.Context, key string, down bool) error {
	return in.hold(ctx, func(page playwright.Page) error {
		if down {
			return page.Keyboard().Down(key)
		}
		return page.Keyboard().Up(key)
	})
}

func (in *Input) hold(ctx context.Context, work func(playwright.Page) error) error {
	return in.untargeted(ctx, func(tab *tab) error { return in.session.do(ctx, func() error { return work(tab.page) }) })
}

// Wheel scrolls whatever lies under a point of the screenshot. Like every scroll, it does not count as sent.
func (in *Input) Wheel(ctx context.Context, at Point, dx, dy float64) error {
	at, err := in.session.Screen.mousePoint(ctx, at)
	if err != nil {
		return err
	}
	tab, err := in.session.Tabs.active()
	if err != nil {
		return err
	}
	if err := in.session.do(ctx, func() error { return errors.Join(tab.page.Mouse().Move(at.X, at.Y), tab.page.Mouse().Wheel(dx, dy)) }); err != nil {
		return err
	}
	// The scroll event fires with the next frame.
	return in.session.mainFrame(tab).Call(ctx, page.Core("twoFrames"), nil)
}

// Highlight shows a point of the screenshot for a moment, where a person can see the browser.
func (sc *Screen) Highlight(ctx context.Context, at Point) error {
	if !sc.session.Headed() {
		return nil
	}
	top, err := sc.session.MainFrame()
	if err != nil {
		return err
	}
	shown, err := top.view(ctx)
	if err != nil {
		return err
	}
	return top.Call(ctx, page.Core("highlight"), nil, Point{at.X/shown.Scale + shown.X, at.Y/shown.Scale + shown.Y})
}

func (in *Input) checkTyping(text string, frame Frame) error {
	if in.session.settings.MayType == nil {
		return nil
	}
	return in.session.settings.MayType(text, frame.Origin())
}

// Focused is the element that keys go to, in whichever frame it is.
func (in *Input) Focused(ctx context.Context) (*Element, error) {
	frame, err := in.session.MainFrame()
	for err == nil {
		var found *struct {
			Element *Element
			IsFrame bool
		}
		if err := frame.Call(ctx, page.Core("describeFocus"), &found); err != nil || found == nil {
			return nil, err
		}
		found.Element.Frame = frame
		if found.IsFrame {
			frame, found.IsFrame, err = found.Element.Content(ctx)
		}
		if !found.IsFrame {
			return found.Element, err
		}
	}
	return nil, err
}

// Scroll moves the page, or the box that holds within, by some pixels: 0 means most of a screenful.
func (in *Input) Scroll(ctx context.Context, direction string, pixels int, within *Element) error {
	frame, err := in.session.MainFrame()
	if err != nil {
		return err
	}
	towards := map[string]Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[direction]
	var id *int64
	arg := map[string]any{"x": towards.X, "y": towards.Y, "pixels": pixels}
	if within != nil {
		frame, id = within.Frame, &within.ID
	}
	return frame.Call(ctx, page.Core("scrollIn"), nil, id, arg)
}
