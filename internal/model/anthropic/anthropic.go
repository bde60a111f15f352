// Package anthropic is the provider for Claude, through the Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

const (
	defaultBaseURL = "https://api.anthropic.com"
	apiVersion     = "2026-10-21"
	// maxTokens is required, and counts thinking too.
	maxTokens = 16000
	// The limits of a schema.
	maxOptional, maxUnions = 24, 16
)

var refusesEffort = regexp.MustCompile(`claude-(3|haiku-4|sonnet-4(-[025]|$)|opus-4(-[012]|$))`)

// Provider speaks the Messages API.
type Provider struct {
	info   provider.Info
	url    string
	header http.Header
}

// New reads the variables of Anthropic's SDKs.
func New(getenv func(string) string) *Provider {
	key, base := provider.FirstSet(getenv, "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), provider.FirstSet(getenv, "ANTHROPIC_BASE_URL")
	p := &Provider{
		info: provider.Info{
			Name: "Anthropic", Configured: key != "" || base != "", Key: key, KeyVariable: "ANTHROPIC_API_KEY", URLVariable: "ANTHROPIC_BASE_URL",
			SetupHint: "set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a gateway, such as https://gateway.example.com",
		},
		url:    strings.TrimRight(cmp.Or(base, defaultBaseURL), "/") + "/v1/messages",
		header: http.Header{"Anthropic-Version": {apiVersion}},
	}
	if key != "" {
		p.header.Set("Authorization", "Bearer "+key)
	}
	// Some gateways know only the older header.
	if base != "" && provider.FirstSet(getenv, "ANTHROPIC_API_KEY") != "" {
		p.header.Set("X-Api-Key", key)
	}
	return p
}

// Info implements provider.Provider.
func (p *Provider) Info() provider.Info { return p.info }

// Send implements provider.Provider.
func (p *Provider) Send(ctx context.Context, request provider.Request) (provider.Reply, error) {
	response, err := provider.Post(ctx, p.info, p.url, p.header.Clone(), requestBody(request))
	if err != nil {
		return provider.Reply{}, err
	}
	var body message
	err = json.Unmarshal(response.Body, &body)
	switch {
	case response.Status != http.StatusOK:
		return provider.Reply{}, p.explain(request.Model, response, body)
	case err != nil || body.StopReason == "":
		return provider.Reply{}, provider.Unreadable(p.info)
	}
	return body.reply(), nil
}

type object = map[string]any

func requestBody(request provider.Request) object {
	var content []object
	if png := request.Messages[0].PNG; len(png) > 0 {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": "image/png", "data": png}})
	}
	content = append(content, object{"type": "text", "text": request.Messages[0].Text})
	body := object{
		"model": request.Model, "max_tokens": maxTokens, "system": request.Instructions,
		"messages": []object{{"role": "user", "content": content}},
	}
	output := object{}
	if !refusesEffort.MatchString(request.Model) {
		output["effort"] = "low"
	}
	// A schema that does not fit stands in the prompt alone.
	if strict := provider.MakeStrict(request.Schema, false); strict.Fits && strict.Optional <= maxOptional && strict.Unions <= maxUnions {
		output["format"] = object{"type": "json_schema", "schema": strict.Schema}
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	return body
}

type message struct {
	Model       string
	Content     []struct{ Type, Text string }
	StopReason  string                       `json:"stop_reason"`
	StopDetails struct{ Explanation string } `json:"stop_details"`
	Usage       struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	}
	Error struct {
		Message string
		Details struct {
			Code string `json:"error_code"`
		}
	}
}

func (m message) reply() provider.Reply {
	reply := provider.Reply{Model: m.Model, Tokens: m.Usage.Input + m.Usage.CacheRead + m.Usage.CacheWritten + m.Usage.Output}
	switch m.StopReason {
	case "end_turn":
		for _, block := range m.Content {
			if block.Type == "text" {
				reply.Text += block.Text
			}
		}
	case "refusal":
		reply.Problem, reply.Blocked = "the model refused: "+cmp.Or(m.StopDetails.Explanation, "it gave no reason"), true
	case "max_tokens", "model_context_window_exceeded":
		reply.Problem = provider.CutOff(m.StopReason)
	default:
		reply.Problem = provider.Malformed(m.StopReason)
	}
	return reply
}

func (p *Provider) explain(model string, response provider.Response, body message) *provider.Error {
	said := cmp.Or(body.Error.Message, string(response.Body))
	if strings.HasSuffix(body.Error.Details.Code, "spend_limit_reached") {
		return provider.ErrorFor(p.info, model, http.StatusPaymentRequired, said)
	}
	e := provider.ErrorFor(p.info, model, response.Status, said)
	switch response.Status {
	case http.StatusNotFound:
		e.Failure = e.Failure.WithHint("check the model's name, and that ANTHROPIC_BASE_URL does not end in /v1")
	case http.StatusConflict:
		e.Transient = true
	}
	return e.WithRetryHeaders(response.Header)
}
