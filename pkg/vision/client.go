// Package vision is everything that rpa says to Gemini and hears from it.
// Pictures and words go in and actions come out: it never touches a page.
package vision

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
)

// DefaultModel is used where neither the flow nor the command names a model.
const DefaultModel = "gemini-3.8-flash"

// Client is a run's connection to Gemini. It is safe for concurrent use, and
// costs nothing and needs no key until the first call.
type Client struct {
	config  genai.ClientConfig
	budget  budget
	connect func() (*genai.Client, error)
}

// NewClient reads the SDK's own variables through getenv. MaxCalls bounds the
// calls of all flows together: 0 is no bound, and less than 0 allows none.
func NewClient(getenv func(string) string, maxCalls int) *Client {
	client := &Client{config: configFrom(getenv), budget: budget{limit: maxCalls}}
	client.connect = sync.OnceValues(client.dial)
	return client
}

// Configured reports whether there is an API key or a Vertex AI set-up to try.
func (c *Client) Configured() bool {
	return c.config.APIKey != "" || c.config.Backend == genai.BackendVertexAI
}

// configFrom gives the variables the meaning that the SDK gives them. The SDK
// itself would miss those that come from --env-file.
func configFrom(getenv func(string) string) genai.ClientConfig {
	first := func(names ...string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, strings.TrimSpace(getenv(name)))
		}
		return value
	}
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

func (c *Client) dial() (*genai.Client, error) {
	if !c.Configured() {
		return nil, fault.Broken("this step needs Gemini, and no API key is set").
			WithHint("set GEMINI_API_KEY; keys are at https://aistudio.google.com/apikey")
	}
	config := c.config
	sdk, err := genai.NewClient(context.Background(), &config)
	if err == nil {
		return sdk, nil
	}
	// The SDK's errors print the whole configuration, key included, so their text stops here.
	if c.config.Project != "" {
		return nil, fault.Broken("found no usable Google Cloud credentials for Vertex AI").
			WithHint("run `gcloud auth application-default login`, or point GOOGLE_APPLICATION_CREDENTIALS at a key file")
	}
	return nil, fault.Broken("Vertex AI is switched on, and neither a project nor an API key is set").
		WithHint("set GOOGLE_CLOUD_PROJECT, or unset GOOGLE_GENAI_USE_VERTEXAI and set GEMINI_API_KEY")
}

// hideKey is for texts from the service or a proxy, which may quote the request.
func (c *Client) hideKey(text string) string {
	if c.config.APIKey == "" {
		return text
	}
	return strings.ReplaceAll(text, c.config.APIKey, "***")
}

// budget counts the calls that were answered or are under way.
type budget struct {
	mu    sync.Mutex
	limit int
	used  int
}

func (b *budget) take() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limit != 0 && b.used >= b.limit {
		return false
	}
	b.used++
	return true
}

func (b *budget) refund() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used--
}
