package browser

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// Expected is the response that a watch waits for. A Status of 0 is any.
type Expected struct {
	RequestFilter
	Status int
	// WithBody asks for the whole body, which a stream never gives.
	WithBody bool
}

// Answered is a response with its request.
type Answered struct {
	Request  Request
	Response Response
	// BodyLost is set where the browser had dropped the body, as it does when the page is left.
	BodyLost bool

	// complete is guarded by the session's mutex. Until it is set, so is the body.
	complete bool
}

// Watch follows the requests that begin after it does, in every tab and frame. Its fields are guarded by the session's mutex.
type Watch struct {
	session   *Session
	expected  *Expected
	exchanges []Exchange
	answered  *Answered
}

// Watch starts a watch, which must be closed. Expected may be nil.
func (t *Traffic) Watch(expected *Expected) *Watch {
	watch := &Watch{session: t.session, expected: expected}
	t.session.update(func() { t.watches = append(t.watches, watch) })
	return watch
}

// Close ends the watch.
func (w *Watch) Close() {
	t := &w.session.Traffic
	w.session.update(func() { t.watches = slices.DeleteFunc(t.watches, func(other *Watch) bool { return other == w }) })
}

// Restart forgets the requests that have begun so far.
func (w *Watch) Restart() { w.session.update(func() { w.exchanges, w.answered = nil, nil }) }

// Exchanges are the requests so far, the oldest first.
func (w *Watch) Exchanges() []Exchange {
	return read(w.session, func() []Exchange { return slices.Clone(w.exchanges) })
}

func (w *Watch) find(request playwright.Request) *Exchange {
	for i := len(w.exchanges) - 1; i >= 0; i-- {
		if w.exchanges[i].request == request {
			return &w.exchanges[i]
		}
	}
	return nil
}

// consider keeps the first response that fits. Its body is asked for at once, since the page may be about to leave.
func (w *Watch) consider(e Exchange, response playwright.Response) {
	expected := w.expected
	if expected == nil || w.answered != nil || !expected.matches(e.Method, e.URL) || expected.Status != 0 && expected.Status != e.Status {
		return
	}
	sent, _ := e.request.PostDataBuffer() // The driver's own base64 always decodes.
	answered := &Answered{
		Request:  Request{Method: e.Method, URL: e.URL, Headers: e.request.Headers(), Body: sent},
		Response: Response{Status: e.Status, Headers: response.Headers()},
		// The browser keeps no body of a redirect.
		complete: !expected.WithBody || e.Status/100 == 3 && response.Headers()["location"] != "",
	}
	if w.answered = answered; answered.complete {
		return
	}
	go func() {
		body, err := callWithin(w.session.life, w.session, transferLimit, response.Body)
		w.session.update(func() { answered.Response.Body, answered.BodyLost, answered.complete = body, err != nil, true })
	}()
}

// Response waits for the expected response.
func (w *Watch) Response(ctx context.Context, limit time.Duration) (*Answered, error) {
	came, err := w.session.await(ctx, limit, func() bool { return w.answered != nil && w.answered.complete })
	answered := read(w.session, func() *Answered { return w.answered })
	switch {
	case err != nil:
		return nil, err
	case came:
		return answered, nil
	case answered != nil:
		return nil, fault.Failed("the response to %s began, but its body did not end in %s", w.expected, limit).
			WithHint("without as, the step waits for the status and headers only")
	}
	return nil, w.explainMiss(limit)
}

func (w *Watch) explainMiss(limit time.Duration) error {
	wanted := w.expected.String()
	if w.expected.Status != 0 {
		wanted += fmt.Sprintf(" with status %d", w.expected.Status)
	}
	failure, seen := fault.Failed("no response to %s came in %s", wanted, limit), w.Exchanges()
	near := slices.DeleteFunc(slices.Clone(seen), func(e Exchange) bool { return !w.expected.URL.Matches(e.URL) })
	if len(near) == 0 {
		near = slices.DeleteFunc(seen, func(e Exchange) bool { return !e.LoadsData() && e.Kind != "document" })
		failure = failure.WithHint("the pattern must match the whole address; ** stands for any text, and * for any without a slash")
	}
	if len(near) == 0 {
		return failure.WithHint("the step set off no request for a page or for data")
	}
	var lines []string
	for _, e := range near {
		lines = append(lines, w.session.Traffic.Describe(e))
	}
	for _, line := range latestDistinct(lines, listedProblems) {
		failure = failure.With("request", line)
	}
	return failure
}
