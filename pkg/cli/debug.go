package cli

import (
	"context"
	"os"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/debug"
	"github.com/rpa/rpa/pkg/runner"
)

// debugger gives --debug's prompt.
func (f *runFlags) debugger(p *prompter) (func(context.Context, runner.Paused) runner.Decision, error) {
	if !p.interactive() {
		return nil, fault.BadUsage("--debug needs a terminal to ask at").WithHint("in CI, use --step-screenshots or --trace and open report.html")
	}
	if f.cluster.given() {
		return nil, fault.BadUsage("--debug cannot stop a flow on another machine").WithHint("leave out --temporal")
	}
	editor := debug.NewEditor(p.stdin.(*os.File), p.typed, p.stderr)
	prompt := debug.New(editor.ReadLine, p.stderr, report.StyleFor(p.stderr, p.getenv), p.terminal.Pause)
	return prompt.Ask, nil
}
