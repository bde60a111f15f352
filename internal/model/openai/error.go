package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

type serviceError struct {
	Message, Type string
	// Code is a word at OpenAI, and an HTTP status at OpenRouter and llama-server.
	Code any
}

// UnmarshalJSON also takes a bare string, as Ollama sends.
func (e *serviceError) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &e.Message) == nil {
		return nil
	}
	type fields serviceError
	return json.Unmarshal(text, (*fields)(e))
}

var (
	noCredit     = regexp.MustCompile(`insufficient_quota|credit_balance_exhausted|spend_limit_exceeded`)
	noImages     = regexp.MustCompile(`(?i)image.{0,40}(not supported|only supported)|(not|n't) support.{0,20}(image|vision|multimodal)|not a multimodal|support image input`)
	smallContext = regexp.MustCompile(`(?i)context.(size|length|window)`)
)

func (p *Provider) explain(model string, response provider.Response, said *serviceError) *provider.Error {
	said = cmp.Or(said, &serviceError{Message: string(response.Body)})
	status, kind := response.Status, fmt.Sprint(said.Type, " ", said.Code)
	if code, _ := said.Code.(float64); status == http.StatusOK {
		status = cmp.Or(int(code), http.StatusBadGateway)
	}
	if noCredit.MatchString(kind) {
		return provider.ErrorFor(p.info, model, http.StatusPaymentRequired, said.Message)
	}
	e := provider.ErrorFor(p.info, model, status, said.Message)
	switch {
	case noImages.MatchString(said.Message):
		e.Failure, e.Transient = fault.Broken("the model %s takes no pictures", model).WithHint("set vision.images to false, or choose a vision model"), false
	case smallContext.MatchString(kind + " " + said.Message):
		e.Failure, e.Transient = fault.Broken("the page does not fit into the context of %s", model).WithHint("give the model a context of 16,000 tokens or more"), false
	case status == http.StatusNotFound:
		e.Failure = e.Failure.WithHint("check the model's name, and that OPENAI_BASE_URL ends as the server expects, usually in /v1")
	case status == http.StatusConflict:
		e.Transient = true
	}
	return e.WithRetryHeaders(response.Header)
}
