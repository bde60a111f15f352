package browser

import (
	"context"

	"github.com/rpa/rpa/internal/browser/page"
)

// ShownAt is a point at which a screenshot would show the element. It is nil where the element is covered, clipped or out of view.
func (e *Element) ShownAt(ctx context.Context) *Point {
	var share *Point
	if e.Call(ctx, page.Core("uncoveredShare"), &share) != nil || share == nil {
		return nil
	}
	box, err := e.Box(ctx)
	screen := e.Frame.session.Screen
	size, at := screen.Viewport(), Point{box.X + box.Width*share.X, box.Y + box.Height*share.Y}
	if err != nil || at.X < 0 || at.Y < 0 || at.X > float64(size.Width) || at.Y > float64(size.Height) {
		return nil
	}
	// The documents around a frame may cover it too.
	if e.Frame.frame.ParentFrame() != nil {
		if hit, _ := screen.HitTest(ctx, at, Hover); hit == nil || hit.Element.Frame.frame != e.Frame.frame {
			return nil
		}
	}
	return &at
}

// Uncover scrolls until a screenshot would show the element, and gives ShownAt.
func (e *Element) Uncover(ctx context.Context) *Point {
	if e.Call(ctx, page.Core("uncover"), nil) != nil {
		return nil
	}
	return e.ShownAt(ctx)
}
