// Package vision is everything that rpa says to a model and hears from it, whichever provider serves the model.
// Pictures and words go in and actions come out: it never touches a page.
package vision

import (
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/model/anthropic"
	"github.com/rpa/rpa/internal/model/gemini"
	"github.com/rpa/rpa/internal/model/openai"
	"github.com/rpa/rpa/internal/model/provider"
)

// DefaultModel is used where neither the flow nor the command names a model.
const DefaultModel = "gemini-3.8-flash"

const defaultProvider = "gemini"

// Client is a run's connection to the model services. It is safe for concurrent use, and
// costs nothing and needs no key until the first call.
type Client struct {
	// providers are by the prefix of a model's name.
	providers map[string]provider.Provider
	budget    budget
	// noComputerUse holds the names of the models for which the service has refused that tool.
	noComputerUse sync.Map
}

// NewClient reads the variables of each provider's SDK through getenv. MaxCalls bounds the
// calls of all flows together: 0 is no bound, and less than 0 allows none.
func NewClient(getenv func(string) string, maxCalls int) *Client {
	return &Client{budget: budget{limit: maxCalls}, providers: map[string]provider.Provider{
		defaultProvider: gemini.New(getenv),
		"openai":        openai.New(getenv),
		"anthropic":     anthropic.New(getenv),
	}}
}

// Configured reports whether there is an API key or a Vertex AI set-up to try for the default model.
func (c *Client) Configured() bool { return c.providers[defaultProvider].Info().Configured }

// providerFor splits a name such as openai/gpt-6-luna. One without a known prefix is Gemini's.
func (c *Client) providerFor(name string) (provider.Provider, string) {
	if prefix, model, found := strings.Cut(name, "/"); found && c.providers[strings.ToLower(prefix)] != nil {
		return c.providers[strings.ToLower(prefix)], model
	}
	return c.providers[defaultProvider], name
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
