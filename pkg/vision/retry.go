package vision

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

const (
	maxAttempts = 5
	// An overloaded service takes up to a minute to recover. A lost connection is worth trying again at once.
	overloadBackoff   = 4 * time.Second
	connectionBackoff = 500 * time.Millisecond
	// longestDelay covers a per-minute quota.
	longestDelay = 65 * time.Second
	retryWindow  = 3 * time.Minute
)

// errNoComputerUse tells a conversation to go on without that tool.
var errNoComputerUse = errors.New("the Computer Use tool is not on Gemini's free tier")

func (m *Model) sendWithRetries(ctx context.Context, request provider.Request) (provider.Reply, error) {
	started := time.Now()
	for attempt := 1; ctx.Err() == nil; attempt++ {
		reply, refusal, backoff := m.send(ctx, request)
		switch {
		case ctx.Err() != nil:
			continue
		case refusal == nil:
			return reply, nil
		case refusal.NoComputerUse:
			m.client.noComputerUse.Store(m.name, true)
			m.noteRetry(errNoComputerUse.Error() + ", so the model points in a JSON answer instead")
			return reply, errNoComputerUse
		}
		failure := refusal.Failure
		if refusal.Said != "" {
			failure = failure.With("service", m.quote(refusal.Said))
		}
		if !refusal.Transient {
			return reply, failure
		}
		if attempt == maxAttempts || time.Since(started) > retryWindow {
			return reply, failure.With("tried", fmt.Sprintf("%d times", attempt))
		}
		delay := min(refusal.RetryAfter, longestDelay)
		if delay <= 0 {
			backoff <<= attempt - 1
			delay = backoff/2 + rand.N(backoff/2) //nolint:gosec // Jitter needs no secrecy.
		}
		m.noteRetry(fmt.Sprintf("%s; trying again in %s", failure.Message, delay.Round(time.Millisecond)))
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
	}
	return provider.Reply{}, context.Cause(ctx)
}

func (m *Model) noteRetry(reason string) {
	if m.options.OnRetry != nil {
		m.options.OnRetry(reason)
	}
}

// send makes one request. With a failure it gives the first backoff that suits it.
func (m *Model) send(ctx context.Context, request provider.Request) (provider.Reply, *provider.Error, time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	reply, err := m.provider.Send(ctx, request)
	if refusal, refused := errors.AsType[*provider.Error](err); refused || err == nil {
		return reply, refusal, overloadBackoff
	}
	info := m.provider.Info()
	failure := provider.Unreadable(info).Failure
	if transport, ok := errors.AsType[*url.Error](err); ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
		failure = fault.Broken("%s did not answer in %s", info.Name, request.Timeout).WithHint("run again later, or raise vision.timeout for a slow model")
	} else if ok {
		failure = fault.Broken("could not reach %s", info.Name).With("cause", m.quote(transport.Err.Error())).
			WithHint("check the network, the proxy settings and %s", info.URLVariable)
	}
	return reply, &provider.Error{Failure: failure, Transient: true}, connectionBackoff
}
