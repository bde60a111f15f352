package locate

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
)

// byLocal is rung 3. It gives nil where it has nothing to go by, or refuses.
func (c *climb) byLocal(ctx context.Context) (*choice, error) {
	prints := c.fingerprints()
	if len(prints) == 0 {
		if c.locates() {
			c.note(result.ByLocal, "not tried; no passing run has left a fingerprint of this element")
		}
		return nil, nil
	}
	controls, frames, err := c.controls(ctx)
	if err != nil {
		return nil, err
	}
	best := prints[0].Choose(controls, c.run)
	if !best.Healed && len(prints) > 1 {
		if other := prints[1].Choose(controls, c.run); other.Healed {
			best = other
		}
	}
	if best.Index < 0 {
		c.refuse(ctx, refusal{rung: result.ByLocal, reason: best.Reason})
		return nil, nil
	}
	control := controls[best.Index]
	element, err := frames[best.Index].Element(ctx, int64(control.ID))
	if err != nil {
		return nil, err
	}
	if !best.Healed {
		c.refuse(ctx, refusal{rung: result.ByLocal, element: element, words: control.String(), reason: best.Reason})
		return nil, nil
	}
	seen, err := sight(ctx, element, fingerprint.DescribeScript)
	if err != nil {
		return nil, err
	}
	return c.choose(ctx, choice{rung: result.ByLocal, found: Found{Element: element}, reason: best.Reason}, seen)
}

// fingerprints are the element as it was last seen, and then as it was first.
func (c *climb) fingerprints() []*fingerprint.Fingerprint {
	var prints []*fingerprint.Fingerprint
	known := c.known()
	if known.Heal != nil {
		prints = append(prints, &known.Heal.Fingerprint)
	}
	if known.Fingerprint != nil {
		prints = append(prints, known.Fingerprint)
	}
	return prints
}

// controls lists the page's controls, and the frame of each. Another site's frame, such as an advertisement,
// counts only for a target that was in a frame.
func (c *climb) controls(ctx context.Context) (controls []fingerprint.Control, homes []browser.Frame, err error) {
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
		listed, err := listControls(ctx, frame)
		if err != nil && (i == 0 || !errors.Is(err, browser.ErrPageChanged)) {
			return nil, nil, err
		}
		for _, control := range listed {
			controls, homes = append(controls, control), append(homes, frame)
		}
	}
	return controls, homes, nil
}

// listControls gives none for a frame that is hidden.
func listControls(ctx context.Context, frame browser.Frame) ([]fingerprint.Control, error) {
	owner, err := frame.Owner(ctx)
	shown := owner == nil
	if err == nil && owner != nil {
		err = owner.Call(ctx, page.Core("isVisible"), &shown)
	}
	if err != nil || !shown {
		return nil, err
	}
	var answer string
	if err := frame.Call(ctx, fingerprint.ListScript, &answer); err != nil {
		return nil, err
	}
	return fingerprint.ParseControls(answer)
}
