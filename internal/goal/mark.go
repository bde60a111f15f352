package goal

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

var markColour = color.RGBA{R: 0xe1, G: 0x1d, B: 0x48, A: 0xff}

// mark begins to draw an action's points on a copy of the newest picture, which takes about as long as the action.
// The function that it gives adds that copy to the step.
func (h *hands) mark(action vision.Action) func(problem string) {
	if action.At == nil || action.Kind == vision.Scroll {
		return func(string) {}
	}
	marked, plain := make(chan []byte, 1), h.shown
	go func() { marked <- withRings(plain, action.At, action.To) }()
	return func(problem string) {
		caption := describeAction(action)
		for _, more := range []string{action.Intent, problem} {
			if more != "" {
				caption += ": " + more
			}
		}
		h.Trail.Show(result.Picture{Path: h.Trail.SavePicture(string(action.Kind), <-marked), Caption: caption, Point: action.At})
	}
}

// withRings gives the picture back as it is where it cannot be drawn on.
func withRings(plain []byte, points ...*result.Point) []byte {
	decoded, err := png.Decode(bytes.NewReader(plain))
	canvas, drawable := decoded.(draw.Image)
	if err != nil || !drawable {
		return plain
	}
	for _, point := range points {
		if point != nil {
			drawRing(canvas, image.Pt(int(point.X), int(point.Y)))
		}
	}
	var out bytes.Buffer
	if (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas) != nil {
		return plain
	}
	return out.Bytes()
}

// drawRing gives the ring a white edge, so that it shows on any colour.
func drawRing(canvas draw.Image, centre image.Point) {
	const dot, radius, stroke, edge = 2.5, 15, 2, 4
	for dy := -radius - edge; dy <= radius+edge; dy++ {
		for dx := -radius - edge; dx <= radius+edge; dx++ {
			switch distance := math.Hypot(float64(dx), float64(dy)); {
			case distance <= dot || math.Abs(distance-radius) <= stroke:
				canvas.Set(centre.X+dx, centre.Y+dy, markColour)
			case math.Abs(distance-radius) <= edge:
				canvas.Set(centre.X+dx, centre.Y+dy, color.White)
			}
		}
	}
}
