package vision

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"regexp"

	"golang.org/x/image/draw"
)

// The values of Options.Coordinates.
const (
	inPixels      = "pixels"
	inThousandths = "thousandths"
	inFractions   = "fractions"
)

const (
	// grid is the side of the square that thousandths lie on, whatever the picture's size.
	grid = 1000
	// Models that point in pixels count them after resizing the picture. None resizes one whose
	// sides are multiples of the patch, and that is no larger than 1344x840.
	patch, longestSide, largestArea = 28, 1344, 1344 * 840
)

var (
	pointsInThousandths = regexp.MustCompile(`(?i)gemini|gemma|qwen-?3|glm|doubao|holo-?[23]|ui-tars-(1\.0|\d+b)`)
	pointsInFractions   = regexp.MustCompile(`(?i)kimi`)
)

func defaultCoordinates(model string) string {
	switch {
	case pointsInThousandths.MatchString(model):
		return inThousandths
	case pointsInFractions.MatchString(model):
		return inFractions
	}
	return inPixels
}

// space maps a model's coordinates to the viewport.
type space struct {
	// width and height are the viewport's, in CSS pixels.
	width, height float64
	// right and bottom are the model's coordinates for the viewport's far edges.
	right, bottom float64
	// description tells the model.
	description string
}

func gridSpace(view View) space {
	return space{
		width: float64(view.Width), height: float64(view.Height), right: grid, bottom: grid,
		description: "thousandths of the screenshot's width and height, from 0 to 999",
	}
}

// spaceFor gives the space that the model points in, and the view with a picture that suits it.
func (m *Model) spaceFor(view View) (space, View, error) {
	s := gridSpace(view)
	switch {
	case m.options.TextOnly:
		s.right, s.bottom = 0, 0
	case m.options.Coordinates == inFractions:
		s.right, s.bottom, s.description = 1, 1, "fractions of the screenshot's width and height, from 0 to 1"
	case m.options.Coordinates == inPixels:
		scale := min(1, longestSide/max(s.width, s.height), math.Sqrt(largestArea/(s.width*s.height)))
		side := func(full float64) float64 { return max(math.Floor((full*scale+0.5)/patch), 1) * patch }
		s.right, s.bottom = side(s.width), side(s.height)
		s.description = fmt.Sprintf("pixels of the screenshot, which is %.0f wide and %.0f high", s.right, s.bottom)
		var err error
		if view.PNG, err = resized(view.PNG, int(s.right), int(s.bottom)); err != nil {
			return s, view, fmt.Errorf("the screenshot could not be resized: %w", err)
		}
	}
	return s, view, nil
}

func resized(picture []byte, width, height int) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.ApproxBiLinear.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Src, nil)
	return encodePNG(scaled)
}

func encodePNG(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}
