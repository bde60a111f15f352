package vision

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/fault"
)

const (
	// callTimeout reaches the service as x-server-timeout, which may not be under 10 s.
	callTimeout  = 60 * time.Second
	maxAttempts  = 5
	firstBackoff = 500 * time.Millisecond
	// longestDelay covers a per-minute quota.
	longestDelay = 65 * time.Second
	retryWindow  = 3 * time.Minute

	statusOverloaded = 529
	longestQuote     = 400
)

var transientStatuses = []int{
	http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, statusOverloaded,
}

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

// trouble is a request that got no answer.
type trouble struct {
	failure   *fault.Error
	transient bool
	// askedDelay is how long the service asked us to wait, where it did.
	askedDelay time.Duration
}

func (t trouble) delayAfter(attempt int) time.Duration {
	if t.askedDelay > 0 {
		return min(t.askedDelay, longestDelay)
	}
	backoff := firstBackoff << (attempt - 1)
	return backoff/2 + rand.N(backoff/2) //nolint:gosec // Jitter needs no secrecy.
}

func (m *Model) diagnose(err error) trouble {
	refusal, ok := errors.AsType[genai.APIError](err)
	if !ok {
		return trouble{failure: m.unreachable(err), transient: true}
	}
	details := readDetails(refusal.Details)
	failure := m.explain(refusal, details)
	if refusal.Message != "" {
		failure = failure.With("service", m.quote(refusal.Message))
	}
	return trouble{
		failure:    failure,
		transient:  slices.Contains(transientStatuses, refusal.Code) && !details.dailyQuota,
		askedDelay: details.retryDelay,
	}
}

func (m *Model) unreachable(err error) *fault.Error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.Broken("Gemini did not answer in %s", callTimeout).Cure("run again later")
	}
	const cure = "check the network, the proxy settings and GOOGLE_GEMINI_BASE_URL"
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return fault.Broken("could not reach Gemini").With("cause", m.quote(transport.Err.Error())).Cure(cure)
	}
	return fault.Broken("the answer from Gemini's address could not be read").Cure(cure)
}

func (m *Model) explain(refusal genai.APIError, details errorDetails) *fault.Error {
	name, code := m.options.Name, refusal.Code
	switch {
	case details.badKey || code == http.StatusUnauthorized:
		return fault.Broken("Gemini rejected the API key or credentials").
			Cure("check GEMINI_API_KEY, and GOOGLE_API_KEY, which wins where both are set")
	case code == http.StatusForbidden:
		return fault.Broken("the API key or credentials may not use %s (HTTP 403)", name).
			Cure("check GEMINI_API_KEY, and that the Gemini API is enabled for its project")
	case code == http.StatusNotFound:
		return fault.Broken("the model %s is retired or unknown", name).
			Cure("choose another with --model or vision.model; the default is %s", DefaultModel)
	case details.dailyQuota:
		return fault.Broken("the daily quota for %s is spent", name).
			Cure("it resets at midnight Pacific time; a paid key or another --model has a quota of its own")
	case code == http.StatusTooManyRequests:
		return fault.Broken("Gemini's rate limit or quota was reached (HTTP 429)").
			Cure("lower --workers, or use a key with a higher quota")
	case slices.Contains(transientStatuses, code):
		return fault.Broken("Gemini is unavailable (HTTP %d)", code).Cure("run again later")
	}
	return fault.Broken("Gemini refused the request (HTTP %d)", code).
		Cure("check that %s supports Computer Use and structured output, or choose another with --model", name)
}

// quote makes outside text fit for a message.
func (m *Model) quote(text string) string {
	runes := []rune(strings.Join(strings.Fields(m.options.Redact(m.client.hideKey(text))), " "))
	if len(runes) > longestQuote {
		return string(runes[:longestQuote]) + "…"
	}
	return string(runes)
}

type errorDetails struct {
	badKey, dailyQuota bool
	retryDelay         time.Duration
}

// readDetails reads google.rpc's ErrorInfo, RetryInfo and QuotaFailure.
func readDetails(details []map[string]any) errorDetails {
	var read errorDetails
	for _, detail := range details {
		if detail["reason"] == "API_KEY_INVALID" {
			read.badKey = true
		}
		if delay, ok := detail["retryDelay"].(string); ok {
			read.retryDelay, _ = time.ParseDuration(delay)
		}
		violations, _ := detail["violations"].([]any)
		for _, violation := range violations {
			fields, _ := violation.(map[string]any)
			if id, _ := fields["quotaId"].(string); strings.Contains(id, "PerDay") {
				read.dailyQuota = true
			}
		}
	}
	return read
}
