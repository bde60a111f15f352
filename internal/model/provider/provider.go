// Package provider is the contract between pkg/vision and a model service. A provider translates one request and
// its reply or error. Prompts, budgets, retries, redaction and the audit trail are the same for all, in pkg/vision.
package provider

import (
	"context"
	"time"
)

// Provider is a model service. It is safe for concurrent use.
type Provider interface {
	Info() Info
	// Send makes one request, with no retries. An error is an *Error, or else a failure to reach the service.
	Send(ctx context.Context, request Request) (Reply, error)
}

// Info is what callers need to know about a provider's set-up.
type Info struct {
	// Name is what messages call the service.
	Name string
	// Configured is whether there is a key or an address to try.
	Configured bool
	// KeyVariable and URLVariable name the environment variables. SetupHint says how to get configured.
	KeyVariable, URLVariable, SetupHint string
	// Key is removed from every text that the service sends back.
	Key string
	// ComputerUse is whether a Request may have a Computer.
	ComputerUse bool
	// ShowsSchema is whether the service shows the schema to the model. If not, the prompt has to.
	ShowsSchema bool
}

// Request is one call. Its texts are already redacted.
type Request struct {
	Model, Instructions string
	// Messages has one entry, except in a Computer Use conversation.
	Messages []Message
	// JSON asks for a JSON object. Schema, if set, describes it: it has no $ref, and propertyOrdering gives the order
	// of an object's keys. A provider enforces as much of it as its service can.
	JSON   bool
	Schema map[string]any
	// Computer offers the Computer Use tool.
	Computer *Computer
	// Timeout is how long the caller will wait.
	Timeout time.Duration
}

// Message is one turn: a prompt (Text and PNG), the Results of the last reply's calls, or an earlier Reply.
type Message struct {
	Text    string
	PNG     []byte
	Results []Result
	Reply   *Reply
}

// Computer configures the Computer Use tool.
type Computer struct {
	// Excluded are predefined functions that the model may not call.
	Excluded  []string
	Functions []Function
}

// Function is a custom function beside the predefined ones.
type Function struct {
	Name, Description string
	Parameters        map[string]any
}

// Call is a function call by the model.
type Call struct {
	ID, Name string
	Args     map[string]any
}

// Result answers a Call.
type Result struct {
	Call   Call
	Fields map[string]any
	PNG    []byte
}

// Reply is an answered request.
type Reply struct {
	Text  string
	Calls []Call
	// Model is the version that answered, where the service says.
	Model  string
	Tokens int
	// Problem says why none of the reply can be used. Blocked means that asking again will not help.
	Problem string
	Blocked bool
	// Native is the reply in the provider's own form, for sending back unchanged in a conversation.
	Native any
}

// CutOff is the Problem of a reply that ended early.
func CutOff(reason string) string { return "the model's reply was cut off (" + reason + ")" }

// Malformed is the Problem of a reply that cannot be read.
func Malformed(reason string) string { return "the model's reply was malformed (" + reason + ")" }
