// Package openai is the provider for any Chat Completions server: OpenAI, Azure, OpenRouter, vLLM, llama-server, Ollama.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

const (
	defaultBaseURL = "https://api.openai.com/v1"
	// The limits of a strict schema.
	maxDepth, maxEnumItems = 10, 1000
)

var (
	// Other servers and older models refuse reasoning_effort and detail: original.
	reasons        = regexp.MustCompile(`(^|/)gpt-([5-9]|[1-9]\d)(\.\d+)?($|-)`)
	keepsImageSize = regexp.MustCompile(`(^|/)gpt-(5\.[4-9]|[6-9])`)
)

// Provider speaks Chat Completions.
type Provider struct {
	info provider.Info
	url  string
}

// New reads the variables of OpenAI's SDKs.
func New(getenv func(string) string) *Provider {
	key, base := provider.FirstSet(getenv, "OPENAI_API_KEY"), provider.FirstSet(getenv, "OPENAI_BASE_URL")
	info := provider.Info{
		Name: "OpenAI", Configured: key != "" || base != "", Key: key, KeyVariable: "OPENAI_API_KEY", URLVariable: "OPENAI_BASE_URL",
		SetupHint: "set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own, such as http://127.0.0.1:8080/v1",
	}
	if base != "" {
		info.Name = "the server at OPENAI_BASE_URL"
	}
	return &Provider{info: info, url: strings.TrimRight(cmp.Or(base, defaultBaseURL), "/") + "/chat/completions"}
}

// Info implements provider.Provider.
func (p *Provider) Info() provider.Info { return p.info }

// Send implements provider.Provider.
func (p *Provider) Send(ctx context.Context, request provider.Request) (provider.Reply, error) {
	header := http.Header{}
	if p.info.Key != "" {
		header.Set("Authorization", "Bearer "+p.info.Key)
	}
	response, err := provider.Post(ctx, p.info, p.url, header, requestBody(request))
	if err != nil {
		return provider.Reply{}, err
	}
	var body completion
	err = json.Unmarshal(response.Body, &body)
	switch {
	case response.Status != http.StatusOK || body.failure() != nil:
		return provider.Reply{}, p.explain(request.Model, response, body.failure())
	case err != nil || body.Choices == nil:
		return provider.Reply{}, provider.Unreadable(p.info)
	}
	return body.reply(), nil
}

type object = map[string]any

// requestBody sets no limit on tokens: servers disagree on that field's name, and refuse a value above their context size.
func requestBody(request provider.Request) object {
	message := request.Messages[0]
	var content any = message.Text
	if len(message.PNG) > 0 {
		image := object{"url": "data:image/png;base64," + base64.StdEncoding.EncodeToString(message.PNG)}
		if keepsImageSize.MatchString(request.Model) {
			image["detail"] = "original"
		}
		content = []object{{"type": "image_url", "image_url": image}, {"type": "text", "text": message.Text}}
	}
	body := object{
		"model":    request.Model,
		"messages": []object{{"role": "system", "content": request.Instructions}, {"role": "user", "content": content}},
	}
	if reasons.MatchString(request.Model) && !strings.Contains(request.Model, "-chat") {
		body["reasoning_effort"] = "low"
	}
	if request.JSON {
		body["response_format"] = responseFormat(request.Schema)
	}
	return body
}

func responseFormat(schema map[string]any) object {
	strict := provider.MakeStrict(schema, true)
	if !strict.Fits {
		return object{"type": "json_object"}
	}
	// Outside strict mode OpenAI takes the schema as advice, and local servers still enforce it.
	enforced := strict.Optional == 0 && strict.Depth <= maxDepth && strict.EnumItems <= maxEnumItems
	return object{"type": "json_schema", "json_schema": object{"name": "answer", "strict": enforced, "schema": strict.Schema}}
}

type completion struct {
	Model   string
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content, Refusal, Reasoning string
			ReasoningContent            string `json:"reasoning_content"`
		}
		Error *serviceError
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	}
	Error *serviceError
}

// failure may be set in an HTTP 200, as OpenRouter does.
func (c completion) failure() *serviceError {
	if c.Error == nil && len(c.Choices) > 0 {
		return c.Choices[0].Error
	}
	return c.Error
}

var thinking = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)

func (c completion) reply() provider.Reply {
	reply := provider.Reply{Model: c.Model, Tokens: c.Usage.Prompt + c.Usage.Completion}
	if len(c.Choices) == 0 {
		return reply
	}
	switch choice := c.Choices[0]; {
	case choice.Message.Refusal != "":
		reply.Problem, reply.Blocked = "the model refused: "+choice.Message.Refusal, true
	case choice.FinishReason == "content_filter":
		reply.Problem, reply.Blocked = "the service blocked the reply (content_filter)", true
	case choice.FinishReason == "length":
		reply.Problem = provider.CutOff(choice.FinishReason)
	default:
		reply.Text = strings.TrimSpace(thinking.ReplaceAllString(choice.Message.Content, ""))
		// Some servers put a thinking model's whole answer into its reasoning.
		if thought := cmp.Or(choice.Message.ReasoningContent, choice.Message.Reasoning); reply.Text == "" && json.Valid([]byte(thought)) {
			reply.Text = thought
		}
	}
	return reply
}
