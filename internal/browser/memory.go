package browser

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/browser/page"
)

// Remember notes what the viewport shows, for Unchanged. Call it just before the screenshot that a model will point on.
func (sc *Screen) Remember(ctx context.Context) error {
	return sc.session.inEachFrame(func(frame Frame) error { return frame.Call(ctx, page.Core("remember"), nil) })
}

// Unchanged reports whether what lies under a point is what lay there at the last Remember.
func (sc *Screen) Unchanged(ctx context.Context, point Point) (bool, error) {
	same, err := sc.recall(ctx, point)
	if errors.Is(err, ErrPageChanged) {
		return false, nil
	}
	return same, err
}

func (sc *Screen) recall(ctx context.Context, point Point) (bool, error) {
	frame, err := sc.session.MainFrame()
	if err != nil {
		return false, err
	}
	shown, err := frame.view(ctx)
	point = Point{point.X/shown.Scale + shown.X, point.Y/shown.Scale + shown.Y}
	for loaded := true; loaded && err == nil; {
		var found struct {
			Same  bool
			Frame int64
			Local Point
		}
		if err := frame.Call(ctx, page.Core("recall"), &found, point); err != nil || !found.Same || found.Frame == 0 {
			return found.Same, err
		}
		owner := Element{Summary: Summary{ID: found.Frame}, Frame: frame}
		frame, loaded, err = owner.Content(ctx)
		point = found.Local
	}
	return false, err
}
