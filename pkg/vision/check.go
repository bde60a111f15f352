package vision

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

// Check spends one tiny call to learn whether the key, the quota and the model's name all work.
func (m *Model) Check(ctx context.Context) error {
	_, err := m.call(ctx, "check", provider.Request{Instructions: m.instructions("check"), Messages: []provider.Message{{Text: "Reply with OK."}}})
	return err
}

// Ability is the result of trying one thing that flows need of a model.
type Ability struct {
	// Name is judging or pointing.
	Name string
	// Found says what works. Warning says what works badly or not at all, although the service answered.
	Found, Warning string
	// Err is set where the service refused the request.
	Err error
}

// CheckAbilities tries a verdict and pointing on a made-up page whose answers are known. That takes two calls as a rule.
func (m *Model) CheckAbilities(ctx context.Context) []Ability {
	button := image.Rect(1040, 180, 1240, 300)
	picture := image.NewRGBA(image.Rect(0, 0, 1440, 900))
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(picture, button, image.NewUniform(color.RGBA{R: 0xff, A: 0xff}), image.Point{}, draw.Src)
	png, _ := encodePNG(picture) // Writing to memory does not fail.
	view := View{PNG: png, URL: "https://example.com/", Width: 1440, Height: 900}
	abilities := []Ability{m.checkJudging(ctx, view), m.checkPointing(ctx, view, button)}
	for i, ability := range abilities {
		if ability.Err != nil && fault.From(ability.Err).Blame == fault.Flow {
			abilities[i].Warning, abilities[i].Err = ability.Err.Error(), nil
		}
	}
	return abilities
}

func (m *Model) checkJudging(ctx context.Context, view View) Ability {
	view.Outline = `text "Invoice A-17 is paid. Invoice B-42 is overdue."`
	verdict, err := m.Verify(ctx, "All invoices are paid", view)
	ability := Ability{Name: "judging", Found: "takes a picture and a schema, and rejects a false claim", Err: err}
	if m.options.TextOnly {
		ability.Found = "takes a schema, and rejects a false claim"
	}
	if verdict.Succeeded {
		ability.Warning = "it said yes to a false claim: give each goal an until, and do not rely on verify or ask"
	}
	return ability
}

func (m *Model) checkPointing(ctx context.Context, view View, button image.Rectangle) Ability {
	ability := Ability{Name: "pointing", Found: "points through Computer Use"}
	if m.options.TextOnly {
		view.Outline = "link \"Help\" [ref=e1]\nbutton \"Red\" [ref=e2]"
	}
	hadTool := !m.PointsByRef()
	action, err := m.Point(Sought{Verb: "click", Describe: "the red button"}).Next(ctx, view, "")
	hit := action.Kind == Click && action.At != nil && image.Pt(int(action.At.X), int(action.At.Y)).In(button)
	switch ability.Err = err; {
	case hadTool && m.PointsByRef():
		ability.Warning = "Computer Use is not on the free tier, so the model points in JSON answers instead; Google may train on what a free key sends"
	case m.options.TextOnly:
		if ability.Found = "points by ref"; action.Ref != "e2" {
			ability.Warning = "it named the wrong ref on a page with two controls"
		}
	case !hit && hadTool:
		ability.Warning = "it missed a large red button"
	case !hit:
		ability.Warning = fmt.Sprintf("it missed a large red button when asked for %s: try another vision.coordinates", m.options.Coordinates)
	case !hadTool:
		ability.Found = "points in " + m.options.Coordinates
	}
	return ability
}
