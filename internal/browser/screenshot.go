package browser

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"github.com/mxschmitt/playwright-go"
)

var maskColour = color.RGBA{R: 0x33, G: 0x33, B: 0x33, A: 0xff}

// Shot says what to take a picture of. The zero value is the viewport.
type Shot struct {
	FullPage bool
	Of       *Element
}

// Screenshot gives a PNG with one pixel for each CSS pixel. It is the only way to a picture,
// and paints over every secret and mask, in frames too.
func (s *Session) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	// The page can move between a look at it and the picture, so it is looked at on both sides.
	const tries = 3
	return Steadily(ctx, func() ([]byte, error) {
		before, err := s.hiddenBoxes(ctx)
		if err != nil {
			return nil, err
		}
		for try := 1; ; try++ {
			picture, place, err := s.capture(ctx, shot)
			if err != nil {
				return nil, err
			}
			after, err := s.hiddenBoxes(ctx)
			if err != nil {
				return nil, err
			}
			if slices.Equal(before, after) {
				return paintOver(picture, after, place)
			}
			if try == tries {
				return paintOver(picture, sweep(before, after), place)
			}
			before = after
		}
	})
}

// sweep covers all that moving boxes may have passed over.
func sweep(before, after []Box) []Box {
	if len(before) != len(after) {
		return slices.Concat(before, after)
	}
	swept := make([]Box, len(before))
	for i, from := range before {
		to := after[i]
		left, top := math.Min(from.X, to.X), math.Min(from.Y, to.Y)
		swept[i] = Box{left, top, math.Max(from.X+from.Width, to.X+to.Width) - left, math.Max(from.Y+from.Height, to.Y+to.Height) - top}
	}
	return swept
}

// capture gives the picture, and the part of the top document that it shows.
func (s *Session) capture(ctx context.Context, shot Shot) ([]byte, view, error) {
	tab, err := s.activeTab()
	if err != nil {
		return nil, view{}, err
	}
	options := playwright.PageScreenshotOptions{
		Scale: playwright.ScreenshotScaleCss, Caret: playwright.ScreenshotCaretInitial, Timeout: milliseconds(s.Patience()),
	}
	var place view
	if shot.FullPage || shot.Of != nil {
		options.FullPage = new(true)
		place, options.Clip, err = s.pagePlace(ctx, tab, shot.Of)
	} else {
		place, err = s.mainFrame(tab).view(ctx)
	}
	if err != nil {
		return nil, place, err
	}
	picture, err := call(ctx, s, func() ([]byte, error) { return tab.page.Screenshot(options) })
	return picture, place, err
}

func (s *Session) pagePlace(ctx context.Context, tab *tab, of *Element) (view, *playwright.Rect, error) {
	var box Box
	var shown view
	if of != nil {
		if err := of.Reveal(ctx); err != nil {
			return shown, nil, err
		}
		var err error
		if box, _, err = of.topBox(ctx); err != nil {
			return shown, nil, err
		}
	}
	if err := s.mainFrame(tab).run(ctx, "rpa.view()", nil, &shown); err != nil || of == nil {
		return view{X: -shown.ScrollX, Y: -shown.ScrollY, Scale: 1}, nil, err
	}
	left, top := math.Max(box.X+shown.ScrollX, 0), math.Max(box.Y+shown.ScrollY, 0)
	clip := &playwright.Rect{X: left, Y: top, Width: box.Width, Height: box.Height}
	return view{X: left - shown.ScrollX, Y: top - shown.ScrollY, Scale: 1}, clip, nil
}

func paintOver(picture []byte, boxes []Box, place view) ([]byte, error) {
	if len(boxes) == 0 {
		return picture, nil
	}
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, image.Point{}, draw.Src)
	for _, box := range boxes {
		box = place.toScreen(box)
		// Letters can reach a little past their box.
		area := image.Rect(int(box.X), int(box.Y), int(math.Ceil(box.X+box.Width)), int(math.Ceil(box.Y+box.Height))).Inset(-1)
		draw.Draw(canvas, area, image.NewUniform(maskColour), image.Point{}, draw.Src)
	}
	var painted bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&painted, canvas)
	return painted.Bytes(), err
}
