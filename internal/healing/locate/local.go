package locate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
)

// scoringTimeout is how long a page may take to answer one call of a heal. A very large one needs longer than a short step allows.
const scoringTimeout = 30 * time.Second

// byLocal scores the page's controls against the fingerprint. It returns nil if there is no fingerprint, or if it refuses.
func (c *search) byLocal(ctx context.Context) (*choice, error) {
	fingerprints := c.fingerprints()
	if len(fingerprints) == 0 {
		if c.locates() {
			c.note(result.ByLocal, "not tried; no passing run has left a fingerprint of this element")
		}
		return nil, nil
	}
	withParts := slices.ContainsFunc(fingerprints, func(f *fingerprint.Fingerprint) bool { return f.Part })
	ctx = browser.WithCallTimeout(ctx, max(c.Timeout, scoringTimeout))
	controls, frames, err := c.controls(ctx, withParts)
	if err != nil {
		return nil, err
	}
	best := fingerprints[0].Choose(controls, c.run)
	if !best.Healed && len(fingerprints) > 1 {
		if other := fingerprints[1].Choose(controls, c.run); other.Healed {
			best = other
		}
	}
	if best.Index < 0 {
		c.refuse(ctx, refusal{method: result.ByLocal, reason: best.Reason})
		return nil, nil
	}
	control := controls[best.Index]
	element, err := frames[best.Index].Element(ctx, int64(control.ID))
	if err != nil {
		return nil, err
	}
	if !best.Healed {
		c.refuse(ctx, refusal{method: result.ByLocal, element: element, words: control.String(), reason: best.Reason})
		return nil, nil
	}
	described, err := describe(ctx, element, fingerprint.DescribeScript)
	if err != nil {
		return nil, err
	}
	return c.choose(ctx, choice{method: result.ByLocal, found: Found{Element: element}, reason: best.Reason}, described)
}

// fingerprints are those of the last healed element and of the original one.
func (c *search) fingerprints() []*fingerprint.Fingerprint {
	var fingerprints []*fingerprint.Fingerprint
	known := c.known()
	if known.Heal != nil {
		fingerprints = append(fingerprints, &known.Heal.Fingerprint)
	}
	if known.Fingerprint != nil {
		fingerprints = append(fingerprints, known.Fingerprint)
	}
	return fingerprints
}

// controls lists the page's controls, and the frame of each. Another site's frame, such as an advertisement,
// counts only for a target that was in a frame.
func (c *search) controls(ctx context.Context, withParts bool) (controls []fingerprint.Control, frameOf []browser.Frame, err error) {
	frames, err := c.page.Frames()
	if err != nil {
		return nil, nil, err
	}
	heal := c.known().Heal
	framed := len(c.Target.Target.Frames()) > 0 || heal != nil && len(heal.To.Frames()) > 0
	for i, frame := range frames {
		if !framed && frame.Origin() != frames[0].Origin() {
			continue
		}
		listed, err := listControls(ctx, frame, withParts)
		if err != nil && (i == 0 || !errors.Is(err, browser.ErrPageChanged)) {
			return nil, nil, err
		}
		for _, control := range listed {
			controls, frameOf = append(controls, control), append(frameOf, frame)
		}
	}
	return controls, frameOf, nil
}

// listControls gives none for a frame that is hidden.
func listControls(ctx context.Context, frame browser.Frame, withParts bool) ([]fingerprint.Control, error) {
	owner, err := frame.Owner(ctx)
	shown := owner == nil
	if err == nil && owner != nil {
		err = owner.Call(ctx, page.Core("isVisible"), &shown)
	}
	if err != nil || !shown {
		return nil, err
	}
	var answer string
	if err := frame.Call(ctx, fingerprint.ListScript, &answer, withParts); err != nil {
		return nil, err
	}
	return fingerprint.ParseControls(answer)
}
