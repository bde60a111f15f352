package locate

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// seeksCanvas reports whether the target was the canvas itself, and not something drawn on it.
func (c *search) seeksCanvas() bool {
	fingerprints := c.fingerprints()
	return len(fingerprints) > 0 && fingerprints[0].Tag == "canvas"
}

// checkCanvas allows bare coordinates. A fingerprint cannot check a drawing, so the step's until has to confirm the result.
func (c *search) checkCanvas(ctx context.Context, hit *browser.Hit, refused refusal, view vision.View) (*choice, error) {
	switch {
	case c.Kind != browser.Click && c.Kind != browser.Hover:
		refused.reason = "a point on a canvas is nothing to " + verbInWords(c.Kind)
	case c.Step.Until == nil:
		refused.reason = "a point on a canvas is used only where the step has until to confirm it"
	case c.untilHolds(ctx):
		refused.reason = "the step's until holds already, so it could not confirm a point on a canvas"
	}
	if refused.reason != "" {
		c.refuse(ctx, refused)
		return nil, nil
	}
	now, err := c.page.Screen.Screenshot(ctx, browser.Shot{})
	if err != nil {
		return nil, err
	}
	if !looksTheSame(view.PNG, now, *refused.at) {
		return nil, errStale
	}
	described, err := describe(ctx, hit.Element, fingerprint.DescribeAloneScript)
	if err != nil {
		return nil, err
	}
	c.show(now, "found a point on "+hit.Element.String(), refused.at)
	found := Found{Element: hit.Element, Position: &hit.Local}
	return &choice{method: result.ByVision, found: found, control: described.Control, reason: "the model pointed at it"}, nil
}

func (c *search) untilHolds(ctx context.Context) bool {
	verdict, err := c.Eval.Condition(ctx, c.Step.Until.Text)
	return err == nil && verdict.Holds
}

// looksTheSame compares two pictures around a point, and tolerates small differences.
func looksTheSame(before, after []byte, at browser.Point) bool {
	const reach, tolerated = 10, 0.25
	then, err := png.Decode(bytes.NewReader(before))
	if err != nil {
		return false
	}
	now, err := png.Decode(bytes.NewReader(after))
	if err != nil {
		return false
	}
	patch := image.Rect(int(at.X), int(at.Y), int(at.X), int(at.Y)).Inset(-reach).Intersect(then.Bounds())
	changed := 0
	for y := patch.Min.Y; y < patch.Max.Y; y++ {
		for x := patch.Min.X; x < patch.Max.X; x++ {
			if differ(then.At(x, y), now.At(x, y)) {
				changed++
			}
		}
	}
	return float64(changed) <= tolerated*float64(patch.Dx()*patch.Dy())
}

func differ(a, b color.Color) bool {
	const noticeable = 0x2000
	apart := func(x, y uint32) bool { return max(x, y)-min(x, y) > noticeable }
	redA, greenA, blueA, _ := a.RGBA()
	redB, greenB, blueB, _ := b.RGBA()
	return apart(redA, redB) || apart(greenA, greenB) || apart(blueA, blueB)
}
