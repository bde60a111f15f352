package goal

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

// originWatch keeps a goal on its origins, and notices what a screenshot would not show.
type originWatch struct {
	step    *stepenv.Step
	page    *browser.Session
	guard   *browser.OriginGuard
	origins []string
	// start is the origin where the goal began. It may stay there, allowed or not.
	start string
	keep  KeepDownload

	downloads  int
	lastDialog string
	// embedded are the frames that were on an allowed origin at the last look.
	embedded []browser.Frame
}

func newOriginWatch(ctx context.Context, s *stepenv.Step, keep KeepDownload) (w *originWatch, err error) {
	w = &originWatch{step: s, page: s.Page, keep: keep, start: origin.Of(s.Page.URL()), downloads: s.Page.Downloads.Count(), lastDialog: s.Page.Dialogs.Last()}
	allowed := append(s.Page.Navigation.Opened(), w.start)
	if s.Run.Vision.Has("allowed_origins") {
		allowed = s.Run.Vision.Texts("allowed_origins")
	} else if len(s.Page.Navigation.Opened()) == 0 {
		// A flow may begin with its goal.
		allowed = append(allowed, s.Run.BaseURL)
	}
	search, _ := s.Run.Address(s.Run.Vision.Text("search_url"))
	w.origins = origin.OfEach(append(slices.Clip(allowed), search))
	if w.guard, err = s.Page.GuardOrigins(ctx, w.origins); err != nil {
		return nil, err
	}
	if err := w.checkFrames(); err != nil {
		w.end()
		return nil, err
	}
	return w, nil
}

func (w *originWatch) end() { w.guard.Close() }

func (w *originWatch) leftOrigins(address string) error {
	failure := fault.Failed("the goal tried to leave the allowed origins").With("address", address).With("allowed", strings.Join(w.origins, ", "))
	if origin := origin.Of(address); origin != "" {
		return fatal{failure.WithHint("if it should go there, list %s in vision.allowed_origins, beside the others", origin)}
	}
	return fatal{failure.WithHint("a goal may open only http and https addresses")}
}

// check fails once the goal has left its origins, or tried to. History and service workers can bring a page
// that the origin guard never saw a request for.
func (w *originWatch) check() error {
	if address := w.guard.Stopped(); address != "" {
		return w.leftOrigins(address)
	}
	if address := w.page.URL(); address != "" && address != "about:blank" && !w.guard.Allows(address) && origin.Of(address) != w.start {
		return w.leftOrigins(address)
	}
	return w.checkFrames()
}

// checkFrames lets a page embed what it likes, but no link inside a frame lead elsewhere.
func (w *originWatch) checkFrames() error {
	frames, err := w.page.Frames()
	if err != nil {
		return fatal{err}
	}
	was := w.embedded
	w.embedded = nil
	for _, frame := range frames[min(1, len(frames)):] {
		if address := frame.URL(); w.guard.Allows(address) {
			w.embedded = append(w.embedded, frame)
		} else if slices.Contains(was, frame) && origin.Of(address) != "" {
			return w.leftOrigins(address)
		}
	}
	return nil
}

// address makes what the model asked for absolute, and refuses it unless it is allowed.
func (w *originWatch) address(asked string) (string, error) {
	here := w.page.URL()
	if origin.Of(here) == "" {
		here = w.step.Run.BaseURL
	}
	if base, err := url.Parse(here); err == nil && strings.HasPrefix(asked, "/") {
		if resolved, err := base.Parse(asked); err == nil {
			asked = resolved.String()
		}
	}
	// The model may have left out the scheme of a site that is served without TLS.
	if plain := strings.Replace(asked, "https://", "http://", 1); !w.guard.Allows(asked) && w.guard.Allows(plain) {
		asked = plain
	}
	if !w.guard.Allows(asked) {
		return "", w.leftOrigins(asked)
	}
	return asked, nil
}
