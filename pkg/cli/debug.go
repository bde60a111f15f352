package cli

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/debug"
)

// debugger gives --debug's prompt, and has flows run one at a time where they can be seen.
func (f *runFlags) debugger(c *console, terminal *report.Terminal) (func(context.Context, engine.Paused) engine.Decision, error) {
	if !c.interactive() {
		return nil, fault.BadUsage("--debug needs a terminal to ask at").WithHint("in CI, use --step-screenshots or --trace and open report.html")
	}
	if f.cluster.given() {
		return nil, fault.BadUsage("--debug cannot stop a flow on another machine").WithHint("leave out --temporal")
	}
	f.browser.Headed, f.suite.Workers = true, 1
	prompt := debug.New(c.stdin, c.stderr, report.StyleFor(c.stderr, c.getenv), terminal.Pause)
	f.suite.Quit = prompt.HasQuit
	return prompt.Ask, nil
}
