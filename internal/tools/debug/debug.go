// Package debug is the prompt at which an author looks into a failed step, with its page still open.
package debug

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

const help = `  target T   list what a target matches, as in: target {role: button, name: Save}
  eval E     show an expression's value, as in: eval text("h1")
  step S     run a step, as in: step click: "#save"
  retry      run the failed step again
  skip       go on without the step
  continue   go on, and let the flow fail
  quit       stop here, and run finally
`

var decisions = map[string]runner.Decision{"retry": runner.Retry, "skip": runner.Skip, "continue": runner.Continue, "quit": runner.Stop}

// Prompt talks to one person, about one failure at a time.
type Prompt struct {
	out   io.Writer
	style report.Style
	// pauseOutput keeps other output off the terminal until its result is called.
	pauseOutput func() (resume func())
	lines       func() <-chan string
	mutex       sync.Mutex
}

// New does not call lines, which gives what the person types, until the first failure.
func New(lines func() <-chan string, out io.Writer, style report.Style, pauseOutput func() (resume func())) *Prompt {
	return &Prompt{out: out, style: style, pauseOutput: pauseOutput, lines: lines}
}

// Ask implements runner.Request.OnFailure.
func (p *Prompt) Ask(ctx context.Context, paused runner.Paused) runner.Decision {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	defer p.pauseOutput()()
	p.printFailure(paused.Failure)
	if paused.Sent {
		fmt.Fprintln(p.out, "The step's action has reached the page: retry would send it again.")
	}
	fmt.Fprint(p.out, help)
	for {
		fmt.Fprint(p.out, "debug> ")
		var line string
		var open bool
		select {
		case line, open = <-p.lines():
		case <-ctx.Done():
		}
		if !open {
			fmt.Fprintln(p.out)
			return runner.Stop
		}
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if decision, decides := decisions[command]; decides {
			return decision
		}
		answer, err := execute(ctx, paused.Page, command, strings.TrimSpace(argument))
		if failed, is := errors.AsType[*runner.PageError](err); is {
			p.printFailure(failed.Failure)
		} else if err == nil {
			fmt.Fprint(p.out, answer)
		}
	}
}

func (p *Prompt) printFailure(failure result.Failure) {
	fmt.Fprintln(p.out, strings.TrimRight(report.FailureText(failure, p.style), "\n"))
}

// execute runs a command that looks at the page or acts on it, and returns what to print.
func execute(ctx context.Context, page *runner.Page, command, argument string) (string, error) {
	switch {
	case command == "":
		return "", nil
	case command == "target" && argument != "":
		element, err := page.Find(ctx, argument)
		return "one match: " + element + "\n", err
	case command == "eval" && argument != "":
		value, err := page.Eval(ctx, argument)
		return value + "\n", err
	case command == "step" && argument != "":
		return "passed\n", page.Step(ctx, argument)
	}
	return help, nil
}
