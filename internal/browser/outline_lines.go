package browser

import (
	"context"

	"github.com/rpa/rpa/internal/browser/page"
)

// Line is a control, a group or a run of text, without secrets, passwords and masked targets.
type Line struct {
	Depth                   int
	Role, Name, Value, Hint string
	States, Options         []string
	// Element is nil where there is nothing to act on, and Holder where there is nothing to read.
	Element, Holder *Element
}

// Lines gives the whole outline of the page, or with inside, of one element and the frames in it.
func (o *Outline) Lines(ctx context.Context, inside *Element) (lines []Line, err error) {
	whole := map[Frame]bool{}
	err = o.inShownFrames(ctx, func(frame Frame) error {
		var own []struct {
			outlineLine
			Holder int64
		}
		var err error
		if inside != nil && frame == inside.Frame {
			err = inside.Call(ctx, page.Core("outlineWithIds"), &own)
		} else if whole[frame], err = frame.liesIn(ctx, inside, whole); whole[frame] {
			err = frame.Call(ctx, page.Core("outlineWithIds"), &own)
		}
		indent := 0
		if len(own) > 0 && whole[frame] && frame.frame.ParentFrame() != nil {
			lines, indent = append(lines, Line{Role: "iframe"}), 1
		}
		for _, read := range own {
			o.redact(&read.outlineLine)
			line := Line{Depth: read.Depth + indent, Role: read.Role, Name: read.Name, Value: read.Value, Hint: read.Hint, States: read.States, Options: read.Options}
			if read.ID != 0 {
				line.Element = &Element{Summary: Summary{ID: read.ID}, Frame: frame}
			}
			if read.Holder != 0 {
				line.Holder = &Element{Summary: Summary{ID: read.Holder}, Frame: frame}
			}
			lines = append(lines, line)
		}
		return err
	})
	return lines, err
}

// liesIn reports whether the frame lies in an element, where nil is the page. Outer has the answer for the frames around it.
func (f Frame) liesIn(ctx context.Context, element *Element, outer map[Frame]bool) (lies bool, err error) {
	if element == nil {
		return true, nil
	}
	owner, err := f.Owner(ctx)
	if err != nil || owner == nil {
		return false, err
	}
	if owner.Frame != element.Frame {
		return outer[owner.Frame], nil
	}
	err = owner.Call(ctx, page.Core("liesInHeld"), &lies, element.ID)
	return lies, err
}

// DrawnInPlace gives the label or wrapper that takes the clicks for a styled checkbox or radio button, and otherwise nil.
func (e *Element) DrawnInPlace(ctx context.Context) (drawn *Element, err error) {
	if err = e.Call(ctx, page.Core("drawnInPlaceOf"), &drawn); drawn != nil {
		drawn.Frame = e.Frame
	}
	return drawn, err
}
