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

// marking is a picture on which an action's points are being drawn.
type marking struct {
	action  vision.Action
	problem string
	drawn   chan []byte
}

// mark begins to draw on a copy of the newest picture. That takes about as long as the page takes to settle.
func (p *pointer) mark(action vision.Action) *marking {
	m := &marking{action: action}
	if action.At != nil && action.Kind != vision.Scroll {
		m.drawn = make(chan []byte, 1)
		go func(plain []byte) { m.drawn <- withRings(plain, action.At, action.To) }(p.shown)
		p.markings = append(p.markings, m)
	}
	return m
}

// showMarks adds the marked pictures to the step.
func (p *pointer) showMarks() {
	for _, m := range p.markings {
		caption := describeAction(m.action)
		for _, more := range []string{m.action.Intent, m.problem} {
			if more != "" {
				caption += ": " + more
			}
		}
		p.step.Events.Show(result.Picture{Path: p.step.Events.SavePicture(string(m.action.Kind), <-m.drawn), Caption: caption, Point: m.action.At})
	}
	p.markings = nil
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
