package browser

import (
	"context"

	"github.com/rpa/rpa/internal/browser/page"
)

// Point is a place on a screenshot of the viewport, unless said otherwise.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in the same space as Point.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// view is the part of the top document that the screen shows.
type view struct{ X, Y, Scale, ScrollX, ScrollY float64 }

// view asks the page only on a device, where a page can be zoomed out.
func (f Frame) view(ctx context.Context) (view, error) {
	shown := view{Scale: 1}
	if f.session.settings.Device == "" {
		return shown, nil
	}
	err := f.Call(ctx, page.Core("view"), &shown)
	return shown, err
}

// toMouse takes a point of the top document. The mouse counts CSS pixels from the corner of the view.
func (f Frame) toMouse(ctx context.Context, point Point) (Point, error) {
	shown, err := f.view(ctx)
	return Point{point.X - shown.X, point.Y - shown.Y}, err
}

// mousePoint takes a point of a screenshot.
func (sc *Screen) mousePoint(ctx context.Context, point Point) (Point, error) {
	top, err := sc.session.MainFrame()
	if err != nil {
		return point, err
	}
	shown, err := top.view(ctx)
	return Point{point.X / shown.Scale, point.Y / shown.Scale}, err
}

// toTop converts boxes of this frame, in place, to the top document's coordinates, less what the frames' edges cut off.
func (f Frame) toTop(ctx context.Context, boxes []Box) (top Frame, err error) {
	for {
		owner, err := f.Owner(ctx)
		if err != nil || owner == nil {
			return f, err
		}
		var outer []Box
		if err := owner.Call(ctx, page.Core("boxesFromFrame"), &outer, boxes); err != nil {
			return f, err
		}
		copy(boxes, outer)
		f = owner.Frame
	}
}

func (v view) toScreen(box Box) Box {
	return Box{(box.X - v.X) * v.Scale, (box.Y - v.Y) * v.Scale, box.Width * v.Scale, box.Height * v.Scale}
}

func (e *Element) topBox(ctx context.Context) (Box, Frame, error) {
	boxes := make([]Box, 1)
	if err := e.Call(ctx, page.Core("boxOf"), &boxes[0]); err != nil {
		return Box{}, Frame{}, err
	}
	top, err := e.Frame.toTop(ctx, boxes)
	return boxes[0], top, err
}

// Box is where the element lies on a screenshot, which may be beyond its edges.
func (e *Element) Box(ctx context.Context) (Box, error) {
	box, top, err := e.topBox(ctx)
	if err != nil {
		return box, err
	}
	shown, err := top.view(ctx)
	return shown.toScreen(box), err
}

// Centre is the middle of Box.
func (e *Element) Centre(ctx context.Context) (Point, error) {
	box, err := e.Box(ctx)
	return Point{box.X + box.Width/2, box.Y + box.Height/2}, err
}

// Viewport is the size of a screenshot.
func (sc *Screen) Viewport() Size {
	return read(sc.session, func() Size { return Size(*sc.session.Tabs.current.page.ViewportSize()) })
}

// Hit is what lies under a point.
type Hit struct {
	// Element is the control that the action would work where Suits, and else whatever is on top.
	Element  *Element
	Suits    bool
	IsCanvas bool
	// Local is the point as an Action's Position.
	Local Point
}

// HitTest looks through frames and open shadow roots. It gives nil for a point outside the page.
func (sc *Screen) HitTest(ctx context.Context, point Point, kind Kind) (*Hit, error) {
	frame, err := sc.session.MainFrame()
	if err != nil {
		return nil, err
	}
	shown, err := frame.view(ctx)
	if err != nil {
		return nil, err
	}
	point = Point{point.X/shown.Scale + shown.X, point.Y/shown.Scale + shown.Y}
	for {
		var found *struct {
			Hit
			IsFrame bool
		}
		if err := frame.Call(ctx, page.Core("hitTest"), &found, map[string]any{"point": point, "kind": kind}); err != nil || found == nil {
			return nil, err
		}
		found.Element.Frame = frame
		if !found.IsFrame {
			return &found.Hit, nil
		}
		var loaded bool
		if frame, loaded, err = found.Element.Content(ctx); err != nil || !loaded {
			return &found.Hit, err
		}
		point = found.Local
	}
}
