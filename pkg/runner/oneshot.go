package runner

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/steps"
)

// Options are for Run and Validate: the most common fields of Config and Request.
type Options struct {
	// Verbs are added to the built-in ones.
	Verbs []steps.Verb
	// Model is openai/NAME, anthropic/NAME or the name of a Gemini model.
	Model string
	// OnEvent is told of each event, one at a time. The flow waits for it.
	OnEvent func(Event)

	// Inputs are Go values, or text as a person would type it.
	Inputs map[string]any
	// Getenv reads secrets, inputs' variables and the model providers' settings. It is os.Getenv where nil.
	Getenv func(string) string
	// Out is the folder for events and screenshots: rpa-results where empty.
	Out         string
	BaseURL     string
	Timeout     time.Duration
	Workers     int
	Frozen      bool
	BrowserPath string
	Headed      bool
}

// Validate checks flows, and folders of flows, with no browser, key, secret or network.
// The error of an invalid flow is of type spec.Diagnostics.
func Validate(paths []string, options Options) error {
	_, err := discover.Validate(paths, steps.Defs(withBuiltins(options.Verbs)))
	return err
}

// Run starts a browser, runs flows and folders of flows as [Runner.Run] does, and stops the browser.
func Run(ctx context.Context, paths []string, options Options) (*Result, error) {
	onEvent := oneAtATime(options.OnEvent)
	r, err := New(Config{
		Verbs: options.Verbs, Getenv: options.Getenv, BrowserPath: options.BrowserPath, Headed: options.Headed,
		OnNote: func(message string) { onEvent(Event{Time: time.Now(), Type: result.RunNote, Message: message}) },
	})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Run(ctx, Request{
		Paths: paths, Inputs: options.Inputs, Out: options.Out, BaseURL: options.BaseURL, Timeout: options.Timeout,
		Model: options.Model, Workers: options.Workers, Frozen: options.Frozen, OnEvent: onEvent,
	})
}
