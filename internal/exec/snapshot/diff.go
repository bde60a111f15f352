package snapshot

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// tolerance is how far a channel may differ, of 255. It lets rounding in gradients and at edges by, and no letter.
const tolerance = 8

var differs = color.NRGBA{R: 0xff, A: 0xff}

func decode(picture []byte) (*image.NRGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	// Tools that shrink committed pictures may store them with a palette.
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels, nil
}

// difference counts the pixels that differ, those that only one picture has among them, and marks them on a pale copy.
func difference(expected, actual *image.NRGBA) (count int, marked *image.NRGBA) {
	marked = image.NewNRGBA(expected.Rect.Union(actual.Rect))
	shared := expected.Rect.Intersect(actual.Rect)
	for y := range marked.Rect.Dy() {
		for x := range marked.Rect.Dx() {
			was := expected.NRGBAAt(x, y)
			if image.Pt(x, y).In(shared) && alike(was, actual.NRGBAAt(x, y)) {
				pale := uint8(204 + (int(was.R)+int(was.G)+int(was.B))/15)
				marked.SetNRGBA(x, y, color.NRGBA{R: pale, G: pale, B: pale, A: 0xff})
			} else {
				marked.SetNRGBA(x, y, differs)
				count++
			}
		}
	}
	return count, marked
}

func alike(a, b color.NRGBA) bool {
	gap := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A)) <= tolerance
}

func encode(picture image.Image) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture) // Writes to a buffer cannot fail.
	return out.Bytes()
}
