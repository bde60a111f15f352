package browser

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
)

var (
	networkError = regexp.MustCompile(`net::ERR_[A-Z_]+`)
	networkCures = map[string]string{
		"net::ERR_CONNECTION_REFUSED":       "nothing listens there; start the site, or correct base_url",
		"net::ERR_NAME_NOT_RESOLVED":        "the host's name is unknown; check its spelling",
		"net::ERR_CERT_AUTHORITY_INVALID":   "for a test certificate, set browser.ignore_https_errors",
		"net::ERR_INVALID_AUTH_CREDENTIALS": "the site asks for a login; set browser.http_credentials",
	}
)

// Goto opens an absolute address in the current tab. An HTTP error status is no error.
func (s *Session) Goto(ctx context.Context, address string) error {
	err := s.navigate(ctx, address, func(page playwright.Page) (playwright.Response, error) {
		return page.Goto(address, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: milliseconds(s.Patience())})
	})
	if err == nil {
		reached := s.URL()
		s.update(func() { s.origins[origin.Of(address)], s.origins[origin.Of(reached)] = true, true })
	}
	return err
}

// Back goes one page back in the current tab's history.
func (s *Session) Back(ctx context.Context) error {
	return s.travel(ctx, "earlier", func(page playwright.Page) (playwright.Response, error) {
		return page.GoBack(playwright.PageGoBackOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: milliseconds(s.Patience())})
	})
}

// Forward goes one page forward in the current tab's history.
func (s *Session) Forward(ctx context.Context) error {
	return s.travel(ctx, "later", func(page playwright.Page) (playwright.Response, error) {
		return page.GoForward(playwright.PageGoForwardOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: milliseconds(s.Patience())})
	})
}

// Reload loads the current tab's page again.
func (s *Session) Reload(ctx context.Context) error {
	err := s.navigate(ctx, s.URL(), func(page playwright.Page) (playwright.Response, error) {
		return page.Reload(playwright.PageReloadOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: milliseconds(s.Patience())})
	})
	if err != nil {
		// It may have posted a form again, whether or not an answer came.
		s.CountEffect()
	}
	return err
}

type navigation func(playwright.Page) (playwright.Response, error)

// travel notices the end of the history, which the driver passes over in silence.
func (s *Session) travel(ctx context.Context, which string, move navigation) error {
	moves := func() int { return read(s, func() int { return s.current.arrivals }) }
	if _, err := s.activeTab(); err != nil {
		return err
	}
	before := moves()
	if err := s.navigate(ctx, "the "+which+" page", move); err != nil {
		return err
	}
	if moves() == before {
		return fault.Failed("this tab has no %s page", which)
	}
	return nil
}

func (s *Session) navigate(ctx context.Context, what string, move navigation) error {
	tab, err := s.activeTab()
	if err != nil {
		return err
	}
	sentBefore := s.Sent()
	err = s.send(ctx, func() error {
		_, err := call(ctx, s, func() (playwright.Response, error) { return move(tab.page) })
		return err
	})
	if refusal, ok := errors.AsType[*driverError](err); ok {
		if err = navigationRefused(what, refusal); err == nil {
			// The browser's own page for an empty error reply is still on its way.
			_, err = s.await(ctx, departureLimit, func() bool { return strings.HasPrefix(tab.page.URL(), "chrome-error:") })
		}
	}
	if err != nil {
		// No page came of it, so it may be asked for again.
		s.input.sent = sentBefore
		return err
	}
	return s.awaitDocument(ctx, tab)
}

func navigationRefused(what string, refusal *driverError) error {
	code := networkError.FindString(refusal.message)
	switch {
	case code == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return nil
	case code != "":
		return fault.Failed("%s could not be opened: %s", what, code).WithHint("%s", networkCures[code])
	case strings.Contains(refusal.message, "Download is starting"):
		return fault.Failed("%s is a download, not a page", what).WithHint("use download on a link to it, or request")
	}
	return fault.Failed("%s could not be opened: %w", what, refusal)
}

// Opened lists the origins that Goto was given or was redirected to.
func (s *Session) Opened() []string {
	origins := read(s, func() []string { return slices.Sorted(maps.Keys(s.origins)) })
	return slices.DeleteFunc(origins, func(origin string) bool { return origin == "" })
}

// URL is the current tab's address, or nothing once every tab has closed.
func (s *Session) URL() string {
	tab, err := s.activeTab()
	if err != nil {
		return ""
	}
	address := tab.page.URL()
	if strings.HasPrefix(address, "chrome-error:") {
		return read(s, func() string { return tab.requested })
	}
	return address
}

// Title is the current tab's title.
func (s *Session) Title(ctx context.Context) (title string, err error) {
	top, err := s.MainFrame()
	if err != nil {
		return "", err
	}
	err = top.run(ctx, "document.title", nil, &title)
	return title, err
}

// documentStatus holds until the tab's next arrival.
type documentStatus struct{ arrival, status int }

// Status is the HTTP status of the current tab's document, or 0 where it came from no server.
func (s *Session) Status(ctx context.Context) (status int, err error) {
	tab, err := s.activeTab()
	if err != nil {
		return 0, err
	}
	if strings.HasPrefix(tab.page.URL(), "chrome-error:") {
		return read(s, func() int { return tab.status }), nil
	}
	arrival := read(s, func() int { return tab.arrivals })
	if known := tab.shownStatus; known != nil && known.arrival == arrival {
		return known.status, nil
	}
	// The document knows its own status also where it opened a new tab, whose first events come too early.
	err = s.mainFrame(tab).run(ctx, `performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0`, nil, &status)
	if err == nil {
		tab.shownStatus = &documentStatus{arrival, status}
	}
	return status, err
}
