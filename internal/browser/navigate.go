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
	"github.com/rpa/rpa/internal/browser/driver"
	"github.com/rpa/rpa/internal/browser/page"
)

var (
	networkError = regexp.MustCompile(`net::ERR_[A-Z_]+`)
	networkHints = map[string]string{
		"net::ERR_ABORTED":                  "the reply was empty, or the page began to load another address itself; for the latter, first wait for the page that the last action leads to",
		"net::ERR_CONNECTION_REFUSED":       "nothing listens there; start the site, or correct base_url",
		"net::ERR_NAME_NOT_RESOLVED":        "the host's name is unknown; check its spelling",
		"net::ERR_CERT_AUTHORITY_INVALID":   "for a test certificate, set browser.ignore_https_errors",
		"net::ERR_INVALID_AUTH_CREDENTIALS": "the site asks for a login; set browser.http_credentials",
	}
)

// Navigation opens addresses in the current tab, and waits for the documents that input asks for.
type Navigation struct {
	session *Session
	// origins are those that the flow itself has opened. They are guarded by the session's mutex.
	origins map[string]bool
}

// Goto opens an absolute address in the current tab. An HTTP error status is no error.
func (n *Navigation) Goto(ctx context.Context, address string) error {
	if err := n.session.host.Limits.CheckAddress(address); err != nil {
		return err
	}
	err := n.navigate(ctx, address, func(page playwright.Page) (playwright.Response, error) {
		return page.Goto(address, playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: driver.Milliseconds(n.session.callTimeout(ctx))})
	})
	if err == nil {
		reached := n.session.URL()
		n.session.update(func() { n.origins[origin.Of(address)], n.origins[origin.Of(reached)] = true, true })
	}
	return err
}

// Back goes one page back in the current tab's history.
func (n *Navigation) Back(ctx context.Context) error {
	return n.moveInHistory(ctx, "earlier", func(page playwright.Page) (playwright.Response, error) {
		return page.GoBack(playwright.PageGoBackOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: driver.Milliseconds(n.session.callTimeout(ctx))})
	})
}

// Forward goes one page forward in the current tab's history.
func (n *Navigation) Forward(ctx context.Context) error {
	return n.moveInHistory(ctx, "later", func(page playwright.Page) (playwright.Response, error) {
		return page.GoForward(playwright.PageGoForwardOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: driver.Milliseconds(n.session.callTimeout(ctx))})
	})
}

// Reload loads the current tab's page again.
func (n *Navigation) Reload(ctx context.Context) error {
	err := n.navigate(ctx, n.session.URL(), func(page playwright.Page) (playwright.Response, error) {
		return page.Reload(playwright.PageReloadOptions{WaitUntil: playwright.WaitUntilStateCommit, Timeout: driver.Milliseconds(n.session.callTimeout(ctx))})
	})
	if err != nil {
		// It may have posted a form again, whether or not an answer came.
		n.session.Effects.Add()
	}
	return err
}

type navigation func(playwright.Page) (playwright.Response, error)

// moveInHistory notices the end of the history, for which the driver gives no error.
func (n *Navigation) moveInHistory(ctx context.Context, which string, move navigation) error {
	moves := func() int { return read(n.session, func() int { return n.session.Tabs.current.arrivals }) }
	if _, err := n.session.Tabs.active(); err != nil {
		return err
	}
	before := moves()
	if err := n.navigate(ctx, "the "+which+" page", move); err != nil {
		return err
	}
	if moves() == before {
		return fault.Failed("this tab has no %s page", which)
	}
	return nil
}

func (n *Navigation) navigate(ctx context.Context, what string, move navigation) error {
	tab, err := n.session.Tabs.active()
	if err != nil {
		return err
	}
	n.session.Fields.Forget()
	sentBefore := n.session.Effects.Sent()
	err = n.session.Effects.Send(ctx, func() error {
		_, err := call(ctx, n.session, func() (playwright.Response, error) { return move(tab.page) })
		return err
	})
	if refusal, ok := errors.AsType[*driverError](err); ok {
		if err = navigationRefused(what, refusal); err == nil {
			// The browser's own page for an empty error reply is still on its way.
			_, err = n.session.await(ctx, departureLimit, func() bool { return strings.HasPrefix(tab.page.URL(), "chrome-error:") })
		}
	}
	if err != nil {
		// No page came of it, so it may be asked for again.
		n.session.Effects.sent = sentBefore
		return err
	}
	return n.awaitDocument(ctx, tab)
}

func navigationRefused(what string, refusal *driverError) error {
	code := networkError.FindString(refusal.message)
	switch {
	case code == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return nil
	case code != "":
		return fault.Failed("%s could not be opened: %s", what, code).WithHint("%s", networkHints[code])
	case strings.Contains(refusal.message, "Download is starting"):
		return fault.Failed("%s is a download, not a page", what).WithHint("use download on a link to it, or request")
	}
	return fault.Failed("%s could not be opened: %w", what, refusal)
}

// Opened lists the origins that Goto was given or was redirected to.
func (n *Navigation) Opened() []string {
	origins := read(n.session, func() []string { return slices.Sorted(maps.Keys(n.origins)) })
	return slices.DeleteFunc(origins, func(origin string) bool { return origin == "" })
}

// URL is the current tab's address, or nothing once every tab has closed.
func (s *Session) URL() string {
	tab, err := s.Tabs.active()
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
	err = top.Call(ctx, page.Core("documentTitle"), &title)
	return title, err
}

// cachedStatus holds until the tab's next arrival.
type cachedStatus struct{ arrival, status int }

// Status is the HTTP status of the current tab's document, or 0 where it came from no server.
func (s *Session) Status(ctx context.Context) (status int, err error) {
	tab, err := s.Tabs.active()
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
	err = s.mainFrame(tab).Call(ctx, page.Core("documentStatus"), &status)
	if err == nil {
		tab.shownStatus = &cachedStatus{arrival, status}
	}
	return status, err
}
