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

// watch keeps a goal on its origins, and notices what a screenshot would not show.
type watch struct {
	*stepenv.Step
	fence   *browser.OriginGuard
	origins []string
	// start is the origin where the goal began. It may stay there, allowed or not.
	start string
	keep  KeepDownload

	downloads  int
	lastDialog string
	// embedded are the frames that were on an allowed origin at the last look.
	embedded []browser.Frame
}

func originsIn(addresses []string) []string {
	origins := make([]string, len(addresses))
	for i, address := range addresses {
		origins[i] = origin.Of(address)
	}
	slices.Sort(origins)
	return slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == "" })
}

func newWatch(ctx context.Context, s *stepenv.Step, keep KeepDownload) (w *watch, err error) {
	w = &watch{Step: s, keep: keep, start: origin.Of(s.Page.URL()), downloads: s.Page.Downloads.Count(), lastDialog: s.Page.Dialogs.Last()}
	allowed := append(s.Page.Navigation.Opened(), w.start)
	if s.Run.Vision.Has("allowed_origins") {
		allowed = s.Run.Vision.Texts("allowed_origins")
	} else if len(s.Page.Navigation.Opened()) == 0 {
		// A flow may begin with its goal.
		allowed = append(allowed, s.Run.BaseURL)
	}
	search, _ := s.Run.Address(s.Run.Vision.Text("search_url"))
	w.origins = originsIn(append(slices.Clip(allowed), search))
	if w.fence, err = s.Page.GuardOrigins(ctx, w.origins); err != nil {
		return nil, err
	}
	if err := w.checkFrames(); err != nil {
		w.end()
		return nil, err
	}
	return w, nil
}

func (w *watch) end() { w.fence.Close() }

func (w *watch) strayed(address string) error {
	failure := fault.Failed("the goal tried to leave the allowed origins").With("address", address).With("allowed", strings.Join(w.origins, ", "))
	if origin := origin.Of(address); origin != "" {
		return halt{failure.WithHint("if it should go there, list %s in vision.allowed_origins, beside the others", origin)}
	}
	return halt{failure.WithHint("a goal may open only http and https addresses")}
}

// check fails once the goal has left its origins, or tried to. History and service workers can bring a page
// that the fence never saw a request for.
func (w *watch) check() error {
	if address := w.fence.Stopped(); address != "" {
		return w.strayed(address)
	}
	if address := w.Page.URL(); address != "" && address != "about:blank" && !w.fence.Allows(address) && origin.Of(address) != w.start {
		return w.strayed(address)
	}
	return w.checkFrames()
}

// checkFrames lets a page embed what it likes, but no link inside a frame lead elsewhere.
func (w *watch) checkFrames() error {
	frames, err := w.Page.Frames()
	if err != nil {
		return halt{err}
	}
	was := w.embedded
	w.embedded = nil
	for _, frame := range frames[min(1, len(frames)):] {
		if address := frame.URL(); w.fence.Allows(address) {
			w.embedded = append(w.embedded, frame)
		} else if slices.Contains(was, frame) && origin.Of(address) != "" {
			return w.strayed(address)
		}
	}
	return nil
}

// address makes what the model asked for absolute, and refuses it unless it is allowed.
func (w *watch) address(asked string) (string, error) {
	here := w.Page.URL()
	if origin.Of(here) == "" {
		here = w.Run.BaseURL
	}
	if base, err := url.Parse(here); err == nil && strings.HasPrefix(asked, "/") {
		if resolved, err := base.Parse(asked); err == nil {
			asked = resolved.String()
		}
	}
	// The model may have left out the scheme of a site that is served without TLS.
	if plain := strings.Replace(asked, "https://", "http://", 1); !w.fence.Allows(asked) && w.fence.Allows(plain) {
		asked = plain
	}
	if !w.fence.Allows(asked) {
		return "", w.strayed(asked)
	}
	return asked, nil
}
