package vision

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
)

const (
	statusOverloaded = 529
	longestQuote     = 400
)

var transientStatuses = []int{
	http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, statusOverloaded,
}

// trouble is a request that got no answer.
type trouble struct {
	failure   *fault.Error
	transient bool
	// askedDelay is how long the service asked us to wait, where it did.
	askedDelay time.Duration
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
		return fault.Broken("Gemini did not answer in %s", callTimeout).WithHint("run again later")
	}
	const cure = "check the network, the proxy settings and GOOGLE_GEMINI_BASE_URL"
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return fault.Broken("could not reach Gemini").With("cause", m.quote(transport.Err.Error())).WithHint(cure)
	}
	return fault.Broken("the answer from Gemini's address could not be read").WithHint(cure)
}

func (m *Model) explain(refusal genai.APIError, details errorDetails) *fault.Error {
	name, code := m.options.Name, refusal.Code
	switch {
	case details.badKey || code == http.StatusUnauthorized:
		return fault.Broken("Gemini rejected the API key or credentials").
			WithHint("check GEMINI_API_KEY, and GOOGLE_API_KEY, which wins where both are set")
	case code == http.StatusForbidden:
		return fault.Broken("the API key or credentials may not use %s (HTTP 403)", name).
			WithHint("check GEMINI_API_KEY, and that the Gemini API is enabled for its project")
	case code == http.StatusNotFound:
		return fault.Broken("the model %s is retired or unknown", name).
			WithHint("choose another with --model or vision.model; the default is %s", DefaultModel)
	case details.dailyQuota:
		return fault.Broken("the daily quota for %s is spent", name).
			WithHint("it resets at midnight Pacific time; a paid key or another --model has a quota of its own")
	case code == http.StatusTooManyRequests:
		return fault.Broken("Gemini's rate limit or quota was reached (HTTP 429)").
			WithHint("lower --workers, or use a key with a higher quota")
	case slices.Contains(transientStatuses, code):
		return fault.Broken("Gemini is unavailable (HTTP %d)", code).WithHint("run again later")
	}
	return fault.Broken("Gemini refused the request (HTTP %d)", code).
		WithHint("check that %s supports Computer Use and structured output, or choose another with --model", name)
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
