package browser

import (
	"context"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// Route says what becomes of some of the pages' requests. With neither Abort nor Reply, they go to the server.
type Route struct {
	RequestFilter
	Delay time.Duration
	// Times is how many requests it serves, or 0 for all.
	Times int
	Abort bool
	Reply *Response

	served int
}

// Routes are those of a session, in all of its tabs and frames. The list is guarded by the session's mutex.
type Routes struct {
	session *Session
	all     []*Route
}

// Add puts a route before the earlier ones. Requests are intercepted only from the first route on.
func (r *Routes) Add(ctx context.Context, route Route) error {
	if read(r.session, func() bool { return len(r.all) == 0 }) {
		for _, browserContext := range r.session.contexts {
			if err := r.intercept(ctx, browserContext); err != nil {
				return err
			}
		}
	}
	r.session.update(func() { r.all = append(r.all, &route) })
	return nil
}

// extendTo puts the routes in force in a context that was opened after them.
func (r *Routes) extendTo(ctx context.Context, browserContext playwright.BrowserContext) error {
	if read(r.session, func() bool { return len(r.all) == 0 }) {
		return nil
	}
	return r.intercept(ctx, browserContext)
}

func (r *Routes) intercept(ctx context.Context, browserContext playwright.BrowserContext) error {
	return r.session.do(ctx, func() error { return browserContext.Route(func(string) bool { return true }, r.serve) })
}

// take gives the newest route for a request, and counts the request against its Times.
func (r *Routes) take(request playwright.Request) *Route {
	return read(r.session, func() *Route {
		for _, route := range slices.Backward(r.all) {
			if (route.Times == 0 || route.served < route.Times) && route.matches(request.Method(), request.URL()) {
				route.served++
				r.session.Traffic.noteRouted(request, route)
				return route
			}
		}
		return &Route{}
	})
}

// serve has a goroutine of its own. An error means that the request or its page has gone.
func (r *Routes) serve(paused playwright.Route) {
	route := r.take(paused.Request())
	if route.Delay > 0 {
		_ = Pause(r.session.life, route.Delay)
	}
	switch reply := route.Reply; {
	case route.Abort:
		_ = paused.Abort()
	case reply != nil:
		_ = paused.Fulfill(playwright.RouteFulfillOptions{Status: &reply.Status, Headers: reply.Headers, Body: reply.Body})
	default:
		// Unlike Continue, this leaves the request to the route that adds the flow's headers.
		_ = paused.Fallback()
	}
}

// Unused describes the routes that were meant to give a reply, and that no request has matched.
func (r *Routes) Unused() []string {
	return read(r.session, func() (unused []string) {
		for _, route := range r.all {
			if route.served == 0 && route.Reply != nil {
				unused = append(unused, route.String())
			}
		}
		return unused
	})
}
