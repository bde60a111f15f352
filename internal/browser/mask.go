package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser/page"
)

func (sc *Screen) hidesAnything() bool {
	return !sc.session.settings.Redactor.Empty() || len(sc.session.settings.Masks) > 0
}

// hiddenBoxes are the places of the top document that show a secret or a masked target.
func (sc *Screen) hiddenBoxes(ctx context.Context) ([]Box, error) {
	if !sc.hidesAnything() {
		return nil, nil
	}
	frames, err := sc.session.Frames()
	if err != nil {
		return nil, err
	}
	var all []Box
	for _, frame := range frames {
		boxes, err := frame.hiddenBoxes(ctx)
		if errors.Is(err, ErrPageChanged) && frame.frame.IsDetached() {
			continue
		}
		if err != nil {
			return nil, err
		}
		all = append(all, boxes...)
	}
	return slices.DeleteFunc(all, func(box Box) bool { return box.Width <= 0 || box.Height <= 0 }), nil
}

func (f Frame) hiddenBoxes(ctx context.Context) ([]Box, error) {
	boxes, err := f.secretBoxes(ctx)
	if err != nil {
		return nil, err
	}
	// A mask holds in every frame, whichever one it names: hiding too much does no harm.
	for _, mask := range f.session.settings.Masks {
		var masked []Box
		if err := f.Call(ctx, page.Core("maskedBoxesOf"), &masked, mask.Playwright(), mask.Nth); err != nil {
			return nil, err
		}
		boxes = append(boxes, masked...)
	}
	if len(boxes) > 0 {
		_, err = f.toTop(ctx, boxes)
	}
	return boxes, err
}

func (f Frame) secretBoxes(ctx context.Context) (boxes []Box, err error) {
	redactor := f.session.settings.Redactor
	if redactor.Empty() {
		return nil, nil
	}
	var pieces []string
	if err := f.Call(ctx, page.Core("shownText"), &pieces); err != nil {
		return nil, err
	}
	// Joined, so that a secret is found across the elements that mark part of it up.
	if parts := partsOf(pieces, redactor.Spans(strings.Join(pieces, ""))); len(parts) > 0 {
		err = f.Call(ctx, page.Core("shownBoxes"), &boxes, parts)
	}
	return boxes, err
}

// part is some of a piece of text, counted in UTF-16 as the page does.
type part struct {
	Piece int `json:"piece"`
	From  int `json:"from"`
	To    int `json:"to"`
}

func partsOf(pieces []string, spans []secret.Span) []part {
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	var parts []part
	start := 0
	for i, piece := range pieces {
		end := start + len(piece)
		for len(spans) > 0 && spans[0].To <= start {
			spans = spans[1:]
		}
		for _, span := range spans {
			if span.From >= end {
				break
			}
			parts = append(parts, part{i, units(piece[:max(span.From-start, 0)]), units(piece[:min(span.To, end)-start])})
		}
		start = end
	}
	return parts
}
