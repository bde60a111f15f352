package browser

import (
	"context"
	"errors"
)

// Remember notes what the viewport shows, for Unchanged. Call it just before the screenshot that a model will point on.
func (s *Session) Remember(ctx context.Context) error {
	return s.inEachFrame(func(frame Frame) error { return frame.run(ctx, "rpa.remember()", nil, nil) })
}

// inEachFrame passes over a frame that goes away meanwhile, unless it is the top one.
func (s *Session) inEachFrame(visit func(Frame) error) error {
	frames, err := s.Frames()
	if err != nil {
		return err
	}
	for i, frame := range frames {
		if err := visit(frame); err != nil && (i == 0 || !errors.Is(err, ErrPageChanged)) {
			return err
		}
	}
	return nil
}

// Unchanged reports whether what lies under a point is what lay there at the last Remember.
func (s *Session) Unchanged(ctx context.Context, point Point) (bool, error) {
	same, err := s.recall(ctx, point)
	if errors.Is(err, ErrPageChanged) {
		return false, nil
	}
	return same, err
}

func (s *Session) recall(ctx context.Context, point Point) (bool, error) {
	frame, err := s.MainFrame()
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
		if err := frame.run(ctx, "rpa.recall(arg)", point, &found); err != nil || !found.Same || found.Frame == 0 {
			return found.Same, err
		}
		owner := Element{Summary: Summary{ID: found.Frame}, Frame: frame}
		frame, loaded, err = owner.Content(ctx)
		point = found.Local
	}
	return false, err
}
