package vision

import (
	"cmp"
	"context"
	"time"

	"github.com/rpa/rpa/internal/model/provider"
	"github.com/rpa/rpa/pkg/result"
)

const (
	defaultMaxCalls = 50
	defaultTimeout  = 60 * time.Second
)

// Options are one flow's settings. Each may be left out.
type Options struct {
	// Name is openai/NAME, anthropic/NAME or gemini/NAME. Any other is the name of a Gemini model.
	Name string
	// Context is words given to every prompt.
	Context string
	// MaxCalls bounds the flow's calls: 0 is the default of 50, and less than 0 allows none.
	MaxCalls int
	// Redact is applied to every text before it is sent.
	Redact func(string) string
	// OnCall is told of each answered call, with the newest picture that went with it.
	OnCall func(call result.ModelCall, png []byte)
	// OnRetry is told, in a sentence, why a call is about to be sent again.
	OnRetry func(reason string)
	// Confirm asks a person whether an action that Gemini flagged may go ahead.
	// Without it, such an action is an error.
	Confirm func(ctx context.Context, question string) (bool, error)
	// Coordinates is the space that the model points in: pixels, thousandths or fractions. The default goes by Name.
	Coordinates string
	// Timeout bounds one request. The default is 60 seconds.
	Timeout time.Duration
	// TextOnly sends no pictures, so the model works from the outline alone.
	TextOnly bool
}

// Model is one flow's use of a Client.
type Model struct {
	client   *Client
	provider provider.Provider
	// name is the model's name without its provider's prefix.
	name    string
	options Options
	budget  budget
}

// Model starts a flow's budget.
func (c *Client) Model(options Options) *Model {
	options.Name, options.Timeout = cmp.Or(options.Name, DefaultModel), cmp.Or(options.Timeout, defaultTimeout)
	if options.Redact == nil {
		options.Redact = func(text string) string { return text }
	}
	service, name := c.providerFor(options.Name)
	options.Coordinates = cmp.Or(options.Coordinates, defaultCoordinates(name))
	return &Model{client: c, provider: service, name: name, options: options, budget: budget{limit: cmp.Or(options.MaxCalls, defaultMaxCalls)}}
}

// Configured reports whether the model's provider has a key, an address or a Vertex AI set-up to try.
func (m *Model) Configured() bool { return m.provider.Info().Configured }

// Setup gives the environment variable for the provider's key, and a hint on how to get configured.
func (m *Model) Setup() (keyVariable, hint string) {
	info := m.provider.Info()
	return info.KeyVariable, info.SetupHint
}

// PointsByRef reports whether Point and Operate want an outline in their views, and may answer with one of its refs.
// That is so wherever Gemini's Computer Use tool is not available.
func (m *Model) PointsByRef() bool {
	_, refused := m.client.noComputerUse.Load(m.name)
	return refused || m.options.TextOnly || !m.provider.Info().ComputerUse
}

// View is a page as the model is shown it.
type View struct {
	// PNG is a masked screenshot of the viewport.
	PNG []byte
	URL string
	// Width and Height are the viewport's size in CSS pixels, which the model's points are scaled to.
	Width, Height int
	// Outline is the accessibility tree as text, with a ref for each control. Computer Use does without it.
	Outline string
}
