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

	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

var maskColour = color.RGBA{R: 0x33, G: 0x33, B: 0x33, A: 0xff}

// Screen is the current tab as pixels: pictures of it, and what lies at a point.
type Screen struct{ session *Session }

// Shot says what to take a picture of. The zero value is the viewport.
type Shot struct {
	FullPage bool
	Of       *Element
	// Masks are painted over in this picture, beside the session's own.
	Masks []target.Target
	// Still stops animations and hides the caret, so that the same page gives the same picture.
	Still bool
}

// shotLayout is where things lie for a screenshot at one moment.
type shotLayout struct {
	// clip is the part of the whole page to take, where that is neither the viewport nor all of it.
	clip *playwright.Rect
	// hidden is what to paint over, in the picture's own pixels.
	hidden []Box
}

// Screenshot gives a PNG with one pixel for each CSS pixel. It is the only way to a picture,
// and paints over every secret and mask, in frames too.
func (sc *Screen) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	// The page can move while the picture is taken, so it is measured before and after.
	const tries = 3
	if settings := &sc.session.settings; len(shot.Masks) > 0 {
		defer func(own []target.Target) { settings.Masks = own }(settings.Masks)
		settings.Masks = slices.Concat(settings.Masks, shot.Masks)
	}
	return RetryOnNavigation(ctx, func() ([]byte, error) {
		if err := sc.awaitFonts(ctx); err != nil {
			return nil, err
		}
		if shot.Of != nil {
			if err := shot.Of.Reveal(ctx); err != nil {
				return nil, err
			}
		}
		before, err := sc.measure(ctx, shot)
		if err != nil {
			return nil, err
		}
		for try := 1; ; try++ {
			picture, err := sc.take(ctx, shot, before)
			if err != nil || !sc.hidesAnything() {
				return picture, err
			}
			after, err := sc.measure(ctx, shot)
			if err != nil {
				return nil, err
			}
			if slices.Equal(before.hidden, after.hidden) || try == tries {
				return paintOver(picture, spanMoves(before.hidden, after.hidden))
			}
			before = after
		}
	})
}

func (sc *Screen) awaitFonts(ctx context.Context) error {
	top, err := sc.session.MainFrame()
	if err != nil {
		return err
	}
	return top.Call(ctx, page.Core("fontsLoaded"), nil, settleLimit.Milliseconds())
}

// spanMoves covers all that moving boxes may have passed over.
func spanMoves(before, after []Box) []Box {
	if len(before) != len(after) {
		return slices.Concat(before, after)
	}
	spans := make([]Box, len(before))
	for i, from := range before {
		to := after[i]
		left, top := math.Min(from.X, to.X), math.Min(from.Y, to.Y)
		spans[i] = Box{left, top, math.Max(from.X+from.Width, to.X+to.Width) - left, math.Max(from.Y+from.Height, to.Y+to.Height) - top}
	}
	return spans
}

func (sc *Screen) take(ctx context.Context, shot Shot, layout shotLayout) ([]byte, error) {
	tab, err := sc.session.Tabs.active()
	if err != nil {
		return nil, err
	}
	if len(layout.hidden) > 0 {
		// To take more than the viewport the browser lays the page out again, and things may then lie elsewhere than they were seen.
		inAll := func(function page.Function) error {
			return sc.session.inEachFrame(func(frame Frame) error { return frame.Call(ctx, function, nil) })
		}
		defer inAll(page.Core("unconceal")) //nolint:errcheck // A page that does not answer fails the next call too.
		if err := inAll(page.Core("conceal")); err != nil {
			return nil, err
		}
	}
	options := playwright.PageScreenshotOptions{
		Scale: playwright.ScreenshotScaleCss, Caret: playwright.ScreenshotCaretInitial, Timeout: driver.Milliseconds(sc.session.callTimeout(ctx)),
		FullPage: new(shot.FullPage || layout.clip != nil), Clip: layout.clip,
	}
	if shot.Still {
		options.Caret, options.Animations = playwright.ScreenshotCaretHide, playwright.ScreenshotAnimationsDisabled
	}
	return call(ctx, sc.session, func() ([]byte, error) { return tab.page.Screenshot(options) })
}

func (sc *Screen) measure(ctx context.Context, shot Shot) (layout shotLayout, err error) {
	top, err := sc.session.MainFrame()
	if err != nil {
		return layout, err
	}
	var shown struct {
		view
		OverflowLeft float64
	}
	if err := top.Call(ctx, page.Core("view"), &shown); err != nil {
		return layout, err
	}
	// A picture counts from the page's left edge, where a right-to-left page does not.
	scrollX := shown.ScrollX + shown.OverflowLeft
	place, part := shown.view, Box{}
	switch {
	case shot.Of != nil:
		if part, _, err = shot.Of.topBox(ctx); err != nil {
			return layout, err
		}
	case shot.FullPage:
		place = view{X: -scrollX, Y: -shown.ScrollY, Scale: 1}
	case shown.OverflowLeft > 0 && shown.Scale == 1:
		size := sc.Viewport()
		part = Box{shown.X, shown.Y, float64(size.Width), float64(size.Height)}
	}
	if part != (Box{}) {
		layout.clip = &playwright.Rect{X: max(part.X+scrollX, 0), Y: max(part.Y+shown.ScrollY, 0), Width: part.Width, Height: part.Height}
		place = view{X: layout.clip.X - scrollX, Y: layout.clip.Y - shown.ScrollY, Scale: 1}
	}
	layout.hidden, err = sc.hiddenBoxes(ctx)
	for i, box := range layout.hidden {
		layout.hidden[i] = place.toScreen(box)
	}
	return layout, err
}

func paintOver(picture []byte, boxes []Box) ([]byte, error) {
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
		// Letters can reach a little past their box.
		area := image.Rect(int(box.X), int(box.Y), int(math.Ceil(box.X+box.Width)), int(math.Ceil(box.Y+box.Height))).Inset(-1)
		draw.Draw(canvas, area, image.NewUniform(maskColour), image.Point{}, draw.Src)
	}
	var painted bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&painted, canvas)
	return painted.Bytes(), err
}

// MissingGlyphs gives those of these characters that the browser has no font for.
func (sc *Screen) MissingGlyphs(ctx context.Context, characters []string) (missing []string, err error) {
	top, err := sc.session.MainFrame()
	if err != nil {
		return nil, err
	}
	err = top.Call(ctx, page.Core("undrawable"), &missing, characters)
	return missing, err
}

// PDF prints the current tab.
func (sc *Screen) PDF(ctx context.Context) ([]byte, error) {
	tab, err := sc.session.Tabs.active()
	if err != nil {
		return nil, err
	}
	return call(ctx, sc.session, func() ([]byte, error) { return tab.page.PDF(playwright.PagePdfOptions{PrintBackground: new(true)}) })
}
