package vision

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"google.golang.org/genai"
)

const (
	// callTimeout reaches the service as x-server-timeout, which may not be under 10 s.
	callTimeout  = 60 * time.Second
	maxAttempts  = 5
	firstBackoff = 500 * time.Millisecond
	// longestDelay covers a per-minute quota.
	longestDelay = 65 * time.Second
	retryWindow  = 3 * time.Minute
)

type sender func(context.Context) (*genai.GenerateContentResponse, error)

func (m *Model) withRetries(ctx context.Context, send sender) (*genai.GenerateContentResponse, error) {
	started := time.Now()
	for attempt := 1; ; attempt++ {
		response, err := underOwnDeadline(ctx, send)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err == nil {
			return response, nil
		}
		problem := m.diagnose(err)
		if !problem.transient {
			return nil, problem.failure
		}
		if attempt == maxAttempts || time.Since(started) > retryWindow {
			return nil, problem.failure.With("tried", fmt.Sprintf("%d times", attempt))
		}
		delay := problem.delayAfter(attempt)
		if m.options.OnRetry != nil {
			m.options.OnRetry(fmt.Sprintf("%s; trying again in %s", problem.failure.Message, delay.Round(time.Millisecond)))
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(delay):
		}
	}
}

// underOwnDeadline lets the caller cancel the request, and keeps the caller's deadline from the SDK, which would send it.
func underOwnDeadline(ctx context.Context, send sender) (*genai.GenerateContentResponse, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	own, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return send(own)
}

func (t trouble) delayAfter(attempt int) time.Duration {
	if t.askedDelay > 0 {
		return min(t.askedDelay, longestDelay)
	}
	backoff := firstBackoff << (attempt - 1)
	return backoff/2 + rand.N(backoff/2) //nolint:gosec // Jitter needs no secrecy.
}
