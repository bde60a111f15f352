package browser

import (
	"context"
	"errors"

	"github.com/mxschmitt/playwright-go"
)

// Scripts and the browser itself begin a drag only after some movement, and notice a target only after more.
const dragSteps = 5

// A list that sorts as the pointer passes needs several moves over each item to end at an exact point.
const exactDragSteps = 25

// drag uses the mouse, which serves HTML5 and script-driven drags alike.
func (e *Element) drag(ctx context.Context, action Action) error {
	onto := action.Onto
	if err := e.Frame.session.Fields.beforeSending(ctx); err != nil {
		return err
	}
	if _, err := onto.prepare(ctx, Action{Kind: Drop}); err != nil {
		return err
	}
	aim, err := e.prepare(ctx, Action{Kind: Drag, Position: action.Position})
	if err != nil {
		return err
	}
	s := e.Frame.session
	active, err := s.Tabs.active()
	if err != nil {
		return err
	}
	mouse := active.page.Mouse()
	err = e.deliver(ctx, aim, Action{Kind: Drag}, func(*tab) error {
		return s.do(ctx, func() error { return errors.Join(mouse.Move(aim.Point.X, aim.Point.Y), mouse.Down()) })
	})
	if err != nil {
		_ = s.do(ctx, func() error { return mouse.Up() })
		return err
	}
	return s.Input.unguarded(ctx, func(*tab) error { return onto.dropOn(ctx, mouse, aim.Point, action.OntoPosition) })
}

// dropOn looks for its element only now: the page may have shifted or scrolled since the drag began.
func (e *Element) dropOn(ctx context.Context, mouse playwright.Mouse, from Point, position *Point) error {
	s := e.Frame.session
	moveTo := func(to Point, steps int) error {
		return s.do(ctx, func() error { return mouse.Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: &steps}) })
	}
	err := moveTo(Point{X: from.X + dragSteps, Y: from.Y + dragSteps}, dragSteps)
	var to Point
	steps := dragSteps
	if position != nil {
		steps = exactDragSteps
	}
	if err == nil {
		to, err = e.dropPoint(ctx, position)
	}
	if err == nil {
		err = moveTo(to, steps)
	}
	if err == nil {
		err = s.do(ctx, func() error { return mouse.Move(to.X, to.Y) })
	}
	if errors.Is(err, ErrPageChanged) {
		err = e.explainWait(obstacle{}, Action{})
	}
	return errors.Join(err, s.do(ctx, func() error { return mouse.Up() }))
}

// dropPoint is where the element lies uncovered. Some pages cover everything during a drag, and then it is its middle, or the position.
func (e *Element) dropPoint(ctx context.Context, position *Point) (Point, error) {
	aim, err := e.prepare(ctx, Action{Kind: Drop, Position: position})
	if _, notReady := errors.AsType[*NotReady](err); !notReady {
		return aim.Point, err
	}
	if err := e.Reveal(ctx); err != nil {
		return Point{}, err
	}
	box, err := e.Box(ctx)
	if err != nil {
		return Point{}, err
	}
	if position == nil {
		position = &Point{box.Width / 2, box.Height / 2}
	}
	return e.Frame.session.Screen.mousePoint(ctx, Point{box.X + position.X, box.Y + position.Y})
}
