package provider

import (
	"net/http"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
)

// Error is a request that the service refused, or that could not be made.
type Error struct {
	Failure *fault.Error
	// Said is the service's own message, which may quote the request and its key.
	Said string
	// Transient means that the same request may work later. RetryAfter is the wait that the service asked for.
	Transient  bool
	RetryAfter time.Duration
	// NoComputerUse means that the account may not use the Computer Use tool.
	NoComputerUse bool
}

func (e *Error) Error() string { return e.Failure.Message }

const statusOverloaded = 529

var transientStatuses = []int{
	http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, statusOverloaded,
}

// ErrorFor gives the usual meaning of an HTTP status. A provider then corrects what its service means differently.
func ErrorFor(info Info, model string, status int, said string) *Error {
	e := &Error{Said: said, Transient: slices.Contains(transientStatuses, status)}
	switch {
	case status == http.StatusUnauthorized:
		e.Failure = fault.Broken("%s rejected the API key or credentials", info.Name).WithHint("check %s", info.KeyVariable)
	case status == http.StatusPaymentRequired:
		e.Failure = fault.Broken("the account at %s has no credit left, or has reached its spending limit", info.Name).
			WithHint("add credit or raise the limit in the account's billing settings")
	case status == http.StatusForbidden:
		e.Failure = fault.Broken("the API key or credentials may not use %s (HTTP 403)", model).
			WithHint("check %s, and that its account has access to this model", info.KeyVariable)
	case status == http.StatusNotFound:
		e.Failure = fault.Broken("the model %s is retired or unknown", model).
			WithHint("choose another with --model or vision.model, or check %s", info.URLVariable)
	case status == http.StatusTooManyRequests:
		e.Failure = fault.Broken("the rate limit or quota of %s was reached (HTTP 429)", info.Name).
			WithHint("lower --workers, or use a key with a higher quota")
	case e.Transient:
		e.Failure = fault.Broken("%s is unavailable (HTTP %d)", info.Name, status).WithHint("run again later")
	case status < http.StatusBadRequest:
		e.Failure = fault.Broken("%s answered with a redirect (HTTP %d), which is not followed", info.Name, status).
			WithHint("set %s to the final address", info.URLVariable)
	default:
		e.Failure = fault.Broken("%s refused the request (HTTP %d)", info.Name, status).
			WithHint("check that %s takes pictures and a JSON schema (`rpa doctor` tries both), or choose another with --model", model)
	}
	return e
}

// NotConfigured is the error of a provider that has neither a key nor an address.
func NotConfigured(info Info) *Error {
	return &Error{Failure: fault.Broken("this step needs %s, and no API key is set", info.Name).WithHint("%s", info.SetupHint)}
}
