package main

import (
	"context"

	"github.com/rpa/rpa/internal/debug"
	"github.com/rpa/rpa/internal/engine"
	"github.com/rpa/rpa/internal/fault"
	"github.com/rpa/rpa/internal/report"
)

// debugger gives --debug's prompt, and has flows run one at a time where they can be seen.
func (f *runFlags) debugger(c *console, terminal *report.Terminal) (func(context.Context, engine.Paused) engine.Decision, error) {
	if !c.interactive() {
		return nil, fault.BadUsage("--debug needs a terminal to ask at").Cure("in CI, use --step-screenshots or --trace and open report.html")
	}
	if f.cluster.given() {
		return nil, fault.BadUsage("--debug cannot stop a flow on another machine").Cure("leave out --temporal")
	}
	f.browser.Headed, f.suite.Workers = true, 1
	// After quit, neither another try nor the next row may start.
	f.suite.FailFast, f.suite.Retries = true, 0
	return debug.New(c.stdin, c.stderr, report.StyleFor(c.stderr, c.getenv), terminal.Pause).Ask, nil
}
