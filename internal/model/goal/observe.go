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

// picture shows the page as it is. The caller has let it settle.
func picture(ctx context.Context, s *stepenv.Step) (vision.View, error) {
	png, err := s.Page.Screen.Screenshot(ctx, browser.Shot{})
	size := s.Page.Screen.Viewport()
	return vision.View{PNG: png, URL: s.Page.URL(), Width: size.Width, Height: size.Height}, err
}

// outlined is a picture with the accessibility outline, which the page writes while the browser draws and encodes.
func outlined(ctx context.Context, s *stepenv.Step) (vision.View, error) {
	var text string
	var reading errgroup.Group
	reading.Go(func() (err error) {
		text, err = outline(ctx, s)
		return err
	})
	view, err := picture(ctx, s)
	err = cmp.Or(err, reading.Wait())
	view.Outline = text
	return view, err
}

func outline(ctx context.Context, s *stepenv.Step) (string, error) {
	return browser.RetryOnNavigation(ctx, func() (string, error) { return s.Page.Outline.Text(ctx) })
}

// pointable is a picture that the page remembers, so that a point on it can be checked before it is used.
func pointable(ctx context.Context, s *stepenv.Step) (vision.View, error) {
	return browser.RetryOnNavigation(ctx, func() (vision.View, error) {
		if err := s.Page.Screen.Remember(ctx); err != nil {
			return vision.View{}, err
		}
		return picture(ctx, s)
	})
}

var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withoutMasked is for a problem that names elements, which vision.mask may hide. It keeps the names that the outline has too.
func withoutMasked(ctx context.Context, s *stepenv.Step, problem string) (string, error) {
	if !s.Run.Vision.Has("mask") || !quotedText.MatchString(problem) {
		return problem, nil
	}
	shown, err := outline(ctx, s)
	return quotedText.ReplaceAllStringFunc(problem, func(quoted string) string {
		if strings.Contains(shown, quoted[1:len(quoted)-1]) {
			return quoted
		}
		return secret.Mask
	}), err
}

// look clears what handlers can, and takes a view.
func (g *pursuit) look(ctx context.Context, take func(context.Context, *stepenv.Step) (vision.View, error)) (vision.View, error) {
	sent := g.Page.Effects.Sent()
	if err := g.Run.Handlers(ctx); err != nil {
		return vision.View{}, err
	}
	if g.Page.Effects.Sent() != sent {
		if err := g.Page.Settle(ctx); err != nil {
			return vision.View{}, err
		}
	}
	view, err := take(ctx, g.Step)
	if err == nil {
		// The page may have gone off by itself, and the model must not be shown where to.
		err = g.watch.check()
	}
	return view, err
}
