package browser

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser/page"
)

const sessionStorageVersion = 1

var errNotAState = fault.Failed("storage_state is not a saved state").WithHint("give a file that save_state wrote")

// stateExtras is what rpa adds to Playwright's format for a saved state.
type stateExtras struct {
	SessionStorage *sessionStorage `json:"sessionStorage,omitempty"`
}

type sessionStorage struct {
	Version int                          `json:"version"`
	Origins map[string]map[string]string `json:"origins"`
}

// State is the session's cookies and local storage in Playwright's JSON format, with the session storage of the current tab's documents.
func (s *Session) State(ctx context.Context) ([]byte, error) {
	stored, err := RetryOnNavigation(ctx, func() (*sessionStorage, error) { return s.readSessionStorage(ctx) })
	if err != nil {
		return nil, err
	}
	state, err := call(ctx, s, func() (*playwright.StorageState, error) { return s.context.StorageState() })
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(struct {
		*playwright.StorageState
		stateExtras
	}{state, stateExtras{stored}}, "", "  ")
}

// readSessionStorage gives nil where there is none.
func (s *Session) readSessionStorage(ctx context.Context) (*sessionStorage, error) {
	if s.Tabs.Count() == 0 {
		return nil, nil
	}
	origins := map[string]map[string]string{}
	err := s.inEachFrame(func(frame Frame) error {
		var own struct {
			Origin string
			Items  [][2]string
		}
		if err := frame.Call(ctx, page.Core("sessionItems"), &own); err != nil || len(own.Items) == 0 || origin.Of(own.Origin) == "" {
			return err
		}
		origins[own.Origin] = map[string]string{}
		for _, item := range own.Items {
			origins[own.Origin][item[0]] = item[1]
		}
		return nil
	})
	if err != nil || len(origins) == 0 {
		return nil, err
	}
	return &sessionStorage{sessionStorageVersion, origins}, nil
}

// restoreSessionStorage fills the first tab's session storage on an empty page of each origin, which no server is asked for.
// A script in every new document would put back what a logout has removed.
func (s *Session) restoreSessionStorage(ctx context.Context) error {
	var extras stateExtras
	if s.settings.State != nil && json.Unmarshal(s.settings.State, &extras) != nil {
		return errNotAState
	}
	if extras.SessionStorage == nil {
		return nil
	}
	if extras.SessionStorage.Version != sessionStorageVersion {
		return fault.Failed("storage_state holds session storage in a format that this rpa does not know").WithHint("save it again with save_state, or upgrade rpa")
	}
	tab, err := s.Tabs.active()
	if err != nil {
		return err
	}
	empty := playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: `<link rel="icon" href="data:,">`}
	if err := s.do(ctx, func() error { return tab.page.Route("**", func(route playwright.Route) { _ = route.Fulfill(empty) }) }); err != nil {
		return err
	}
	open := func(address string) error {
		_, err := call(ctx, s, func() (playwright.Response, error) { return tab.page.Goto(address) })
		return err
	}
	for address, items := range extras.SessionStorage.Origins {
		if origin.Of(address) == "" {
			return errNotAState
		}
		if err := open(address); err != nil {
			return err
		}
		if err := s.mainFrame(tab).Call(ctx, page.Core("setSessionItems"), nil, items); err != nil {
			return err
		}
	}
	if err := open("about:blank"); err != nil {
		return err
	}
	return s.do(ctx, func() error {
		devtools, err := s.context.NewCDPSession(tab.page)
		if err != nil {
			return err
		}
		_, err = devtools.Send("Page.resetNavigationHistory", nil)
		return errors.Join(err, devtools.Detach(), tab.page.Unroute("**"))
	})
}
