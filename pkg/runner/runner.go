// Package runner is the front door of the library: it validates flows and runs them.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/steps"
)

// Result is the outcome of a run. As JSON it is results.json.
type Result = result.Run

// Event is something that happened during a run.
type Event = result.Event

// Options are those of `rpa run` under the same names. The zero value is its defaults.
type Options struct {
	// Verbs are added to the built-in ones.
	Verbs []steps.Verb
	// Model names the Gemini model.
	Model string
	// OnEvent is told of each event, one at a time. The flow waits for it.
	OnEvent func(Event)

	// Inputs are Go values, or text as a person would type it.
	Inputs map[string]any
	// Getenv reads secrets, inputs' variables and Gemini's settings. It is os.Getenv where nil.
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
	_, err := discover.Flows(paths, steps.Defs(options.verbs()))
	return err
}

// Run runs flows, and folders of flows. How they ended is in the result: a flow that fails is no error.
// Without a result nothing ran, as for an invalid flow or a missing input or secret.
//
// When ctx ends, the flows in progress run their finally and end as interrupted.
func Run(ctx context.Context, paths []string, options Options) (*Result, error) {
	for _, verb := range options.Verbs {
		if verb.Run == nil {
			return nil, fmt.Errorf("the verb %s has no Run function", verb.Def.Name)
		}
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	out, verbs, onEvent := cmp.Or(options.Out, "rpa-results"), options.verbs(), oneAtATime(options.OnEvent)
	host := browser.NewHost(browser.Options{
		Path: cmp.Or(options.BrowserPath, options.Getenv("RPA_BROWSER_PATH")), Headed: options.Headed,
		Note: func(message string) { onEvent(Event{Time: time.Now(), Type: result.RunNote, Message: message}) },
	})
	defer host.Close()
	local := engine.New(host, engine.Options{
		Verbs: verbs, Out: out, BaseURL: options.BaseURL, Timeout: options.Timeout, Model: options.Model,
		Frozen: options.Frozen, Inputs: options.Inputs, Getenv: options.Getenv, OnEvent: onEvent,
	})
	return suite.Run(ctx, local, suite.Options{
		Paths: paths, Verbs: steps.Defs(verbs), Inputs: options.Inputs, Getenv: options.Getenv,
		BaseURL: options.BaseURL, Out: out, Workers: options.Workers, OnEvent: onEvent,
	})
}

func (o Options) verbs() []steps.Verb { return slices.Concat(steps.Builtins(), o.Verbs) }

func oneAtATime(onEvent func(Event)) func(Event) {
	var mutex sync.Mutex
	return func(event Event) {
		if onEvent != nil {
			mutex.Lock()
			defer mutex.Unlock()
			onEvent(event)
		}
	}
}
