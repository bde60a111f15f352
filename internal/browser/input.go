package browser

import (
	"context"
	"errors"

	"github.com/mxschmitt/playwright-go"
)

// Input for a model that works by pixels. It goes wherever the point or the focus is, with none of an action's checks.

func (s *Session) withMouse(ctx context.Context, at Point, work func(playwright.Page, Point) error) error {
	at, err := s.mousePoint(ctx, at)
	if err != nil {
		return err
	}
	return s.unaimed(ctx, func(tab *tab) error { return s.do(ctx, func() error { return work(tab.page, at) }) })
}

// ClickAt clicks on a point of the screenshot.
func (s *Session) ClickAt(ctx context.Context, at Point, button string, count int) error {
	return s.withMouse(ctx, at, func(page playwright.Page, at Point) error {
		return click(page, at, Action{Button: button, Count: count})
	})
}

// MoveMouse moves to a point of the screenshot, in the steps that a drag needs.
func (s *Session) MoveMouse(ctx context.Context, to Point) error {
	return s.withMouse(ctx, to, func(page playwright.Page, to Point) error {
		mouse := page.Mouse()
		return errors.Join(mouse.Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: new(dragSteps)}), mouse.Move(to.X, to.Y))
	})
}

// HoldMouse presses or releases the left button where the mouse is.
func (s *Session) HoldMouse(ctx context.Context, down bool) error {
	return s.hold(ctx, func(page playwright.Page) error {
		if down {
			return page.Mouse().Down()
		}
		return page.Mouse().Up()
	})
}

// HoldKey presses or releases a key.
func (s *Session) HoldKey(ctx context.Context, key string, down bool) error {
	return s.hold(ctx, func(page playwright.Page) error {
		if down {
			return page.Keyboard().Down(key)
		}
		return page.Keyboard().Up(key)
	})
}

func (s *Session) hold(ctx context.Context, work func(playwright.Page) error) error {
	return s.unaimed(ctx, func(tab *tab) error { return s.do(ctx, func() error { return work(tab.page) }) })
}

// Wheel scrolls whatever lies under a point of the screenshot. Like every scroll, it does not count as sent.
func (s *Session) Wheel(ctx context.Context, at Point, dx, dy float64) error {
	at, err := s.mousePoint(ctx, at)
	if err != nil {
		return err
	}
	tab, err := s.activeTab()
	if err != nil {
		return err
	}
	if err := s.do(ctx, func() error { return errors.Join(tab.page.Mouse().Move(at.X, at.Y), tab.page.Mouse().Wheel(dx, dy)) }); err != nil {
		return err
	}
	// The page learns of the scroll with its next frame.
	return s.mainFrame(tab).run(ctx, "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() => drawn(null))))", nil, nil)
}

// TypeText types key by key into the focused element, which Focused gave.
func (e *Element) TypeText(ctx context.Context, text string) error {
	s := e.Frame.session
	if err := s.checkTyping(text, e.Frame); err != nil {
		return err
	}
	return s.unaimed(ctx, func(tab *tab) error { return s.typeKeys(ctx, tab, text) })
}

// Highlight shows a point of the screenshot for a moment, where a person can see the browser.
func (s *Session) Highlight(ctx context.Context, at Point) error {
	if !s.Headed() {
		return nil
	}
	top, err := s.MainFrame()
	if err != nil {
		return err
	}
	shown, err := top.view(ctx)
	if err != nil {
		return err
	}
	return top.run(ctx, "rpa.highlight(arg)", Point{at.X/shown.Scale + shown.X, at.Y/shown.Scale + shown.Y}, nil)
}
