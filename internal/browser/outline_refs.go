package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

// ErrStaleRef is a ref whose element has gone, or now stands for something else.
var ErrStaleRef = errors.New("its element has changed or left the page since the outline was made")

func (s *Snapshot) line(ref string) (outlineLine, error) {
	if s != nil && ref != "" {
		if i := slices.IndexFunc(s.lines, func(line outlineLine) bool { return line.ref == ref }); i >= 0 {
			return s.lines[i], nil
		}
	}
	return outlineLine{}, fault.Failed("the outline has no ref %q", ref)
}

// NameOf gives the role and name on a ref's line.
func (s *Snapshot) NameOf(ref string) (Name, error) {
	line, err := s.line(ref)
	return Name{Role: line.Role, Label: line.Name}, err
}

// Element gives the element that a ref names, or ErrStaleRef.
func (s *Snapshot) Element(ctx context.Context, ref string) (*Element, error) {
	line, err := s.line(ref)
	if err != nil {
		return nil, err
	}
	unique := !slices.ContainsFunc(s.lines, func(other outlineLine) bool { return other.ID != 0 && other.ID != line.ID && other.Mark == line.Mark })
	var element *Element
	err = line.frame.Call(ctx, page.Core("refElement"), &element, map[string]any{"id": line.ID, "mark": line.Mark, "unique": unique})
	if errors.Is(err, ErrPageChanged) || err == nil && element == nil {
		return nil, ErrStaleRef
	}
	if err != nil {
		return nil, err
	}
	element.Frame = line.frame
	return element, nil
}

// Hit is HitTest for a ref. It scrolls the element into view, and gives its middle too.
func (s *Snapshot) Hit(ctx context.Context, ref string, kind Kind) (*Hit, Point, error) {
	element, at, err := s.reveal(ctx, ref)
	if err != nil {
		return nil, at, err
	}
	var control *Element
	if err := element.Call(ctx, page.Core("controlFor"), &control, kind); err != nil || control == nil {
		return &Hit{Element: element}, at, err
	}
	control.Frame = element.Frame
	return &Hit{Element: control, Suits: true}, at, nil
}

// Point scrolls a ref's element into view, and gives a point where the mouse reaches it.
func (s *Snapshot) Point(ctx context.Context, ref string) (Point, error) {
	element, at, err := s.reveal(ctx, ref)
	if err != nil {
		return at, err
	}
	// With this kind, the hit is whatever is on top.
	hit, err := element.Frame.session.Screen.HitTest(ctx, at, Select)
	reaches := false
	if err == nil && hit != nil && hit.Element.Frame == element.Frame {
		err = hit.Element.Call(ctx, page.Core("pressReaches"), &reaches, element.ID)
	}
	if err == nil && !reaches {
		err = fault.Failed("something else lies over the middle of %s", element)
	}
	return at, err
}

func (s *Snapshot) reveal(ctx context.Context, ref string) (element *Element, middle Point, err error) {
	if element, err = s.Element(ctx, ref); err == nil {
		err = element.Call(ctx, page.Core("reveal"), nil, "nearest")
	}
	if err == nil {
		middle, err = element.Centre(ctx)
	}
	return element, middle, err
}

// Name is how a model names a control of the outline. Row is words from the row, card or section that it stands in.
type Name struct{ Role, Label, Row string }

// Named gives the elements of that whole name in all visible frames.
func (o *Outline) Named(ctx context.Context, name Name) ([]*Element, error) {
	listed := func(frame Frame) (elements []*Element, err error) {
		err = frame.Call(ctx, page.Core("controlsNamed"), &elements, map[string]any{"role": name.Role, "name": name.Label, "inRow": name.Row != ""})
		return elements, err
	}
	by := func(t target.Target) func(Frame) ([]*Element, error) {
		return func(frame Frame) ([]*Element, error) {
			if name.Label == "" {
				return nil, nil
			}
			matches, err := frame.Find(ctx, t, Query{Every: true})
			return matches.Elements, err
		}
	}
	// The model may have read the words off the screenshot instead.
	searches := []func(Frame) ([]*Element, error){
		listed, by(target.Target{Label: name.Label, Exact: true}), by(target.Target{Placeholder: name.Label, Exact: true}),
		by(target.Target{Text: name.Label, Exact: true}),
	}
	for _, search := range searches {
		var named, inRow []*Element
		err := o.inShownFrames(ctx, func(frame Frame) error {
			elements, err := search(frame)
			if err != nil {
				return err
			}
			named = append(named, elements...)
			elements, err = frame.inRow(ctx, elements, name.Row)
			inRow = append(inRow, elements...)
			return err
		})
		if err != nil || len(named) > 0 {
			return inRow, err
		}
	}
	return nil, nil
}

func (f Frame) inRow(ctx context.Context, elements []*Element, row string) (kept []*Element, err error) {
	ids := make([]int64, len(elements))
	for i, element := range elements {
		element.Frame, ids[i] = f, element.ID
	}
	if row == "" || len(elements) == 0 {
		return elements, nil
	}
	var fits []bool
	err = f.Call(ctx, page.Core("standInRow"), &fits, map[string]any{"ids": ids, "row": row})
	for i, fit := range fits {
		if fit {
			kept = append(kept, elements[i])
		}
	}
	return kept, err
}

// StandsInRow reports whether the element's row, card or section holds these words.
func (e *Element) StandsInRow(ctx context.Context, words string) (bool, error) {
	kept, err := e.Frame.inRow(ctx, []*Element{e}, words)
	return len(kept) == 1, err
}
