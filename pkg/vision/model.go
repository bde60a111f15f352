package vision

import (
	"cmp"
	"context"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/pkg/result"
)

const defaultMaxCalls = 50

// Options are one flow's settings. Each may be left out.
type Options struct {
	// Name is the model's name.
	Name string
	// Context is words given to every prompt.
	Context string
	// MaxCalls bounds the flow's calls: 0 is the default of 50, and less than 0 allows none.
	MaxCalls int
	// Redact is applied to every text before it is sent.
	Redact func(string) string
	// OnCall is told of each answered call, with the newest picture that went with it.
	OnCall func(call result.ModelCall, png []byte)
	// OnRetry is told, in a sentence, why a call is about to wait and be sent again.
	OnRetry func(reason string)
	// Confirm asks a person whether an action that Gemini flagged may go ahead.
	// Without it, such an action is an error.
	Confirm func(ctx context.Context, question string) (bool, error)
}

// Model is one flow's use of a Client.
type Model struct {
	client  *Client
	options Options
	budget  budget
}

// Model starts a flow's budget.
func (c *Client) Model(options Options) *Model {
	options.Name = cmp.Or(options.Name, DefaultModel)
	if options.Redact == nil {
		options.Redact = func(text string) string { return text }
	}
	return &Model{client: c, options: options, budget: budget{limit: cmp.Or(options.MaxCalls, defaultMaxCalls)}}
}

// Configured reports whether there is an API key or a Vertex AI set-up to try.
func (m *Model) Configured() bool { return m.client.Configured() }

// Check spends one tiny call to learn whether the key, the quota and the model's name all work.
func (m *Model) Check(ctx context.Context) error {
	_, err := m.call(ctx, request{purpose: "check", contents: []*genai.Content{m.userTurn("Reply with OK.", nil)}})
	return err
}

// View is a page as the model is shown it.
type View struct {
	// PNG is a masked screenshot of the viewport.
	PNG []byte
	URL string
	// Width and Height are the viewport's size in CSS pixels, which the model's points are scaled to.
	Width, Height int
	// Outline is the accessibility tree as text. Pointing and Computer Use do without it.
	Outline string
}

// request is one call. Its texts have passed the redactor.
type request struct {
	// purpose also names the file of instructions.
	purpose  string
	contents []*genai.Content
	tools    []*genai.Tool
	schema   any
}

func (m *Model) configure(req request) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{
		SystemInstruction: &genai.Content{Parts: []*genai.Part{{Text: m.instructions(req.purpose)}}},
		Tools:             req.tools,
		// The SDK would otherwise make further billed requests that no budget sees.
		AutomaticContinuation: new(false),
	}
	// Thinking levels came with Gemini 3.
	if !strings.Contains(m.options.Name, "gemini-2.") {
		config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelLow}
	}
	if req.schema != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", req.schema
	}
	return config
}

// call is the one way to the service. A request that gets no answer is not billed, and so is not counted.
func (m *Model) call(ctx context.Context, req request) (reply, error) {
	sdk, err := m.client.connect()
	if err != nil {
		return reply{}, err
	}
	if err := m.spend(); err != nil {
		return reply{}, err
	}
	config, started := m.configure(req), time.Now()
	response, err := m.withRetries(ctx, func(ctx context.Context) (*genai.GenerateContentResponse, error) {
		return sdk.Models.GenerateContent(ctx, m.options.Name, req.contents, config)
	})
	if err != nil {
		m.budget.refund()
		m.client.budget.refund()
		return reply{}, err
	}
	answer := readReply(response)
	m.audit(req, response, answer, time.Since(started))
	return answer, nil
}

func (m *Model) spend() error {
	if !m.budget.take() {
		return fault.Broken("the flow's budget of model calls is spent (vision.max_calls is %d)", max(m.budget.limit, 0)).
			WithHint("raise vision.max_calls, or turn part of the goal into ordinary steps")
	}
	if !m.client.budget.take() {
		m.budget.refund()
		return fault.Broken("the run's budget of model calls is spent (--max-model-calls is %d)", max(m.client.budget.limit, 0)).
			WithHint("raise --max-model-calls")
	}
	return nil
}
