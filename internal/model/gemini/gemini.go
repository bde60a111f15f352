// Package gemini is the provider for Google's Gemini API and Vertex AI. It is the only user of the genai SDK.
package gemini

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

// shortestDeadline is above the 10 s that the service demands of x-server-timeout.
const shortestDeadline = 15 * time.Second

// Provider speaks generateContent. It connects at its first request.
type Provider struct {
	config  genai.ClientConfig
	connect func() (*genai.Client, error)
}

// New reads the SDK's variables through getenv. The SDK itself would miss those that come from --env-file.
func New(getenv func(string) string) *Provider {
	p := &Provider{config: configFrom(getenv)}
	p.connect = sync.OnceValues(p.dial)
	return p
}

func configFrom(getenv func(string) string) genai.ClientConfig {
	first := func(names ...string) string { return provider.FirstSet(getenv, names...) }
	config := genai.ClientConfig{APIKey: first("GOOGLE_API_KEY", "GEMINI_API_KEY")}
	vertex := first("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI")
	if vertex != "1" && !strings.EqualFold(vertex, "true") {
		config.Backend = genai.BackendGeminiAPI
		// Computer Use is not offered on v1, the SDK's default.
		config.HTTPOptions = genai.HTTPOptions{BaseURL: first("GOOGLE_GEMINI_BASE_URL"), APIVersion: "v1beta"}
		return config
	}
	config.Backend = genai.BackendVertexAI
	config.HTTPOptions = genai.HTTPOptions{BaseURL: first("GOOGLE_VERTEX_BASE_URL"), APIVersion: "v1beta1"}
	if project := first("GOOGLE_CLOUD_PROJECT"); project != "" {
		config.APIKey = ""
		// A base URL stands for a gateway, which knows the project and signs the requests.
		if config.HTTPOptions.BaseURL == "" {
			config.Project = project
			config.Location = cmp.Or(first("GOOGLE_CLOUD_LOCATION", "GOOGLE_CLOUD_REGION"), "global")
		}
	}
	return config
}

func (p *Provider) onVertex() bool { return p.config.Backend == genai.BackendVertexAI }

// Info implements provider.Provider.
func (p *Provider) Info() provider.Info {
	info := provider.Info{
		Name: "Gemini", Configured: p.config.APIKey != "" || p.onVertex(), Key: p.config.APIKey, ComputerUse: true, ShowsSchema: true,
		KeyVariable: "GEMINI_API_KEY", URLVariable: "GOOGLE_GEMINI_BASE_URL",
		SetupHint: "set GEMINI_API_KEY; keys are at https://aistudio.google.com/apikey",
	}
	if p.onVertex() {
		info.Name, info.URLVariable = "Vertex AI", "GOOGLE_VERTEX_BASE_URL"
	}
	return info
}

func (p *Provider) dial() (*genai.Client, error) {
	config := p.config
	sdk, err := genai.NewClient(context.Background(), &config)
	if err == nil {
		return sdk, nil
	}
	// The SDK's errors print the whole configuration, key included, so their text is dropped.
	if p.config.Project != "" {
		return nil, &provider.Error{Failure: fault.Broken("found no usable Google Cloud credentials for Vertex AI").WithHint(loginHint)}
	}
	return nil, &provider.Error{Failure: fault.Broken("Vertex AI is switched on, and neither a project nor an API key is set").
		WithHint("set GOOGLE_CLOUD_PROJECT, or unset GOOGLE_GENAI_USE_VERTEXAI and set GEMINI_API_KEY")}
}

// Send implements provider.Provider.
func (p *Provider) Send(ctx context.Context, request provider.Request) (provider.Reply, error) {
	sdk, err := p.connect()
	if err != nil {
		return provider.Reply{}, err
	}
	// The SDK sends its context's deadline to the service, so it gets one of its own, and the caller only cancels.
	own, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(request.Timeout, shortestDeadline))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	response, err := sdk.Models.GenerateContent(own, request.Model, contents(request.Messages), configure(request))
	if err != nil {
		return provider.Reply{}, p.explain(request, err)
	}
	reply := readReply(response)
	if reply.Model = response.ModelVersion; response.UsageMetadata != nil {
		reply.Tokens = int(response.UsageMetadata.TotalTokenCount)
	}
	return reply, nil
}
