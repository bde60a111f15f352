package goal

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/vision"
)

// observation is the page as it was sent to the model.
type observation struct {
	view vision.View
	// outline resolves the refs in the view. It is nil where none was sent.
	outline *browser.Snapshot
	legible browser.Legible
}

// needs says what an observation holds besides the picture.
type needs struct {
	outline bool
	// legible is for checking what the model quotes.
	legible bool
	// points has the page remember what it showed, so that a point on the picture can be checked before it is used.
	points bool
}

var (
	forPlan   = needs{outline: true}
	forAnswer = needs{outline: true, legible: true}
)

// observe takes the page as it is, once its animations have ended. The caller has let it settle.
func observe(ctx context.Context, s *stepenv.Step, need needs) (observation, error) {
	return browser.RetryOnNavigation(ctx, func() (seen observation, err error) {
		if err = s.Page.Screen.AwaitAnimations(ctx); err == nil && need.points {
			err = s.Page.Screen.Remember(ctx)
		}
		if err != nil {
			return seen, err
		}
		// The page writes its text while the browser draws and encodes the picture.
		var reading errgroup.Group
		reading.Go(func() (err error) {
			if need.outline {
				seen.outline, err = s.Page.Outline.Read(ctx)
			}
			if need.legible && err == nil {
				seen.legible, err = s.Page.Outline.Legible(ctx)
			}
			return err
		})
		png, err := s.Page.Screen.Screenshot(ctx, browser.Shot{})
		err = cmp.Or(err, reading.Wait())
		size := s.Page.Screen.Viewport()
		seen.view = vision.View{PNG: png, URL: s.Page.URL(), Width: size.Width, Height: size.Height}
		if seen.outline != nil {
			seen.view.Outline = seen.outline.Text
		}
		return seen, err
	})
}

// texts are all the page's words that the model can have read.
func (o observation) texts() []string {
	return []string{o.legible.Prose, o.legible.Labels, o.legible.Fields, o.outline.Words}
}

var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withoutMasked is for a problem that names elements, which vision.mask may hide. It keeps the names that the outline has too.
func withoutMasked(ctx context.Context, s *stepenv.Step, problem string) (string, error) {
	if !s.Page.Screen.HasMasks() || !quotedText.MatchString(problem) {
		return problem, nil
	}
	shown, err := browser.RetryOnNavigation(ctx, func() (*browser.Snapshot, error) { return s.Page.Outline.Read(ctx) })
	if err != nil {
		return "", err
	}
	return quotedText.ReplaceAllStringFunc(problem, func(quoted string) string {
		if strings.Contains(shown.Text, quoted[1:len(quoted)-1]) {
			return quoted
		}
		return secret.Mask
	}), nil
}

// look runs the flow's handlers, and then observes the page.
func (g *goalRun) look(ctx context.Context, need needs) (observation, error) {
	sent := g.page.Effects.Sent()
	if err := g.step.Run.Handlers(ctx); err != nil {
		return observation{}, err
	}
	if g.page.Effects.Sent() != sent {
		if err := g.page.Settle(ctx); err != nil {
			return observation{}, err
		}
	}
	seen, err := observe(ctx, g.step, need)
	if err == nil {
		// The page may have navigated by itself, and the model must not be shown another origin.
		err = g.watch.check()
	}
	return seen, err
}
