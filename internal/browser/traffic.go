package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser/driver"
)

const keptFailures = 100

// Exchange is a request of a page, and what has come of it so far.
type Exchange struct {
	Method, URL string
	// Kind is Playwright's resource type, such as document, fetch or image.
	Kind string
	// Status is 0 until there is a response, and Failure is the browser's error where there will be none.
	Status  int
	Failure string
	Ended   bool
	// Stubbed is set where a route gave the response or aborted the request.
	Stubbed bool

	request playwright.Request
	at      time.Time
}

// Failed leaves out a request that its page cancelled, as pages do whenever they are left, and one that a route aborted.
func (e Exchange) Failed() bool {
	return e.Status >= http.StatusBadRequest || e.Failure != "" && e.Failure != "net::ERR_ABORTED" && !e.Stubbed
}

// LoadsData reports whether a script of the page sent the request.
func (e Exchange) LoadsData() bool { return e.Kind == "fetch" || e.Kind == "xhr" }

func (e Exchange) outcome() string {
	outcome := "no response yet"
	if e.Status != 0 {
		outcome = "status " + strconv.Itoa(e.Status)
	} else if e.Failure != "" {
		outcome = e.Failure
	}
	if e.Stubbed {
		outcome += ", from a route"
	}
	return outcome
}

// Traffic keeps the latest failed requests, and serves the watches. It listens only to events that Network needs anyway.
// Its fields are guarded by the session's mutex.
type Traffic struct {
	session *Session
	watches []*Watch
	failed  []Exchange
	// stubbed are the requests in flight that a route answers.
	stubbed map[playwright.Request]bool
}

func (t *Traffic) listen(browserContext playwright.BrowserContext) {
	browserContext.OnRequest(t.started)
	browserContext.OnResponse(t.responded)
	browserContext.OnRequestFinished(t.ended)
	browserContext.OnRequestFailed(t.ended)
}

func (t *Traffic) noteRouted(request playwright.Request, route *Route) {
	if route.Abort || route.Reply != nil {
		t.stubbed[request] = true
	}
}

func (t *Traffic) exchangeOf(request playwright.Request) Exchange {
	return Exchange{Method: request.Method(), URL: request.URL(), Kind: request.ResourceType(), Stubbed: t.stubbed[request], request: request, at: time.Now()}
}

func (t *Traffic) started(request playwright.Request) {
	if !read(t.session, func() bool { return len(t.watches) > 0 }) {
		return
	}
	t.session.update(func() {
		for _, watch := range t.watches {
			watch.exchanges = append(watch.exchanges, t.exchangeOf(request))
		}
	})
}

func (t *Traffic) responded(response playwright.Response) {
	t.session.update(func() {
		now := t.exchangeOf(response.Request())
		now.Status = response.Status()
		t.keepIfFailed(now)
		for _, watch := range t.watches {
			if known := watch.find(now.request); known != nil {
				*known = now
				watch.consider(now, response)
			}
		}
	})
}

func (t *Traffic) ended(request playwright.Request) {
	t.session.update(func() {
		now := t.exchangeOf(request)
		delete(t.stubbed, request)
		if err := request.Failure(); err != nil {
			now.Failure = driver.FirstLine(err)
		}
		if !slices.ContainsFunc(t.failed, func(known Exchange) bool { return known.request == request }) {
			t.keepIfFailed(now)
		}
		for _, watch := range t.watches {
			if known := watch.find(request); known != nil {
				known.Ended, known.Failure, known.Stubbed = true, now.Failure, now.Stubbed
			}
		}
	})
}

// keepIfFailed leaves out pictures, fonts, beacons and the like: their loss seldom explains a failure.
func (t *Traffic) keepIfFailed(e Exchange) {
	if e.Failed() && (e.LoadsData() || slices.Contains([]string{"document", "script", "stylesheet", "eventsource"}, e.Kind)) {
		t.failed = appendLatest(t.failed, e, keptFailures)
	}
}

// Describe gives one line, as in: POST https://shop.example.com/api/orders (status 500).
func (t *Traffic) Describe(e Exchange) string {
	return fmt.Sprintf("%s %s (%s)", e.Method, t.session.showAddress(e.URL), e.outcome())
}

func appendLatest[T any](list []T, item T, limit int) []T {
	return append(list[max(len(list)+1-limit, 0):], item)
}
