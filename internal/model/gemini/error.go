package gemini

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

const loginHint = "run `gcloud auth application-default login`, or point GOOGLE_APPLICATION_CREDENTIALS at a key file"

// notOnFreeTier matches a free quota of zero, which is how the service refuses what only paying projects get.
var notOnFreeTier = regexp.MustCompile(`(?i)free_tier\w*, limit: 0\b|(not available|not supported|unavailable).{0,30}free tier`)

func (p *Provider) explain(request provider.Request, err error) error {
	refusal, ok := errors.AsType[genai.APIError](err)
	if !ok {
		return err
	}
	details, status := readDetails(refusal.Details), refusal.Code
	if details.badKey {
		status = http.StatusUnauthorized
	}
	e := provider.ErrorFor(p.Info(), request.Model, status, refusal.Message)
	e.RetryAfter = details.retryDelay
	switch unpaid := details.noFreeQuota || notOnFreeTier.MatchString(refusal.Message); {
	case unpaid && request.Computer != nil:
		e.Transient, e.NoComputerUse = false, true
		e.Failure = fault.Broken("Computer Use is not on Gemini's free tier").WithHint("set up billing for the key's project to use it")
	case unpaid:
		e.Transient = false
		e.Failure = fault.Broken("%s is not on Gemini's free tier", request.Model).WithHint("set up billing for the key's project, or choose another --model")
	case details.dailyQuota:
		e.Transient = false
		e.Failure = fault.Broken("the daily quota for %s is spent", request.Model).
			WithHint("it resets at midnight Pacific time; a paid key or another --model has a quota of its own")
	default:
		if hint := p.hints()[status]; hint != "" {
			e.Failure = e.Failure.WithHint("%s", hint)
		}
	}
	return e
}

// hints are by HTTP status. Vertex AI has projects, roles and locations where the Gemini API has a key.
func (p *Provider) hints() map[int]string {
	if !p.onVertex() {
		return map[int]string{
			http.StatusUnauthorized:    "check GEMINI_API_KEY, and GOOGLE_API_KEY, which wins where both are set",
			http.StatusPaymentRequired: "add prepaid credit to the key's project in Google AI Studio, or turn on auto-reload",
			http.StatusForbidden:       "check GEMINI_API_KEY, and that the Gemini API is enabled for its project",
			http.StatusNotFound:        "choose another with --model or vision.model, or leave both out for the default",
		}
	}
	hints := map[int]string{
		http.StatusUnauthorized:    loginHint,
		http.StatusPaymentRequired: "check the billing account of GOOGLE_CLOUD_PROJECT",
		http.StatusForbidden:       "enable the Vertex AI API and billing in GOOGLE_CLOUD_PROJECT, and give the account the role roles/aiplatform.user",
		http.StatusNotFound:        "check that the model is offered in GOOGLE_CLOUD_LOCATION (try global), or choose another with --model",
		http.StatusTooManyRequests: "Vertex AI shares its capacity between projects: run again later, lower --workers, or set GOOGLE_CLOUD_LOCATION to global",
	}
	if p.config.APIKey != "" {
		hints[http.StatusUnauthorized] = "Vertex AI takes only its own API keys; set GOOGLE_CLOUD_PROJECT to use Google Cloud credentials instead"
	}
	return hints
}

type errorDetails struct {
	badKey, dailyQuota, noFreeQuota bool
	retryDelay                      time.Duration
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
			id, _ := fields["quotaId"].(string)
			read.dailyQuota = read.dailyQuota || strings.Contains(id, "PerDay")
			read.noFreeQuota = read.noFreeQuota || strings.Contains(id, "FreeTier") && fields["quotaValue"] == "0"
		}
	}
	return read
}
