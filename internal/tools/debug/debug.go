// Package debug is the prompt at which an author looks into a failed step, with its page still open.
package debug

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
)

const help = `  pick       click an element in the browser, to get its target
  target T   list what a target matches, as in: target {role: button, name: Save}
  eval E     show an expression's value, as in: eval text("h1")
  step S     run a step, as in: step click: "#save"
  reload     read the edited flow, and go on from the failed step
  retry      run the failed step again
  skip       go on without the step
  continue   go on with the next step, and let the flow fail
  next       end this flow, and go on with the next flow or row
  quit       end this flow, and start no other
`

var decisions = map[string]runner.Decision{"retry": runner.Retry, "skip": runner.Skip, "continue": runner.Continue, "next": runner.Fail, "quit": runner.Stop}

// ReadLine shows a prompt and gives the line that a person types. It reports false when ctx or the input ends.
type ReadLine func(ctx context.Context, prompt string) (line string, typed bool)

// Prompt talks to one person, about one failure at a time.
type Prompt struct {
	out   io.Writer
	style report.Style
	// pauseOutput keeps other output off the terminal until its result is called.
	pauseOutput func() (resume func())
	readLine    ReadLine
	mutex       sync.Mutex
}

// New does not call readLine until the first failure.
func New(readLine ReadLine, out io.Writer, style report.Style, pauseOutput func() (resume func())) *Prompt {
	return &Prompt{out: out, style: style, pauseOutput: pauseOutput, readLine: readLine}
}

// pause is the talk about one failure.
type pause struct {
	*Prompt
	runner.Paused
	// stepped is set once a step has been typed.
	stepped bool
	// replaced is set while the flow has been read again, and has another action in the failed step's place.
	replaced bool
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
	for talk := (&pause{Prompt: p, Paused: paused}); ; {
		line, typed := p.readLine(ctx, "debug> ")
		if !typed {
			return runner.Stop
		}
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if command == "reload" && argument == "" {
			if !talk.reload() {
				continue
			}
			command = "retry"
		}
		if decision, decides := decisions[command]; !decides || argument != "" {
			talk.execute(ctx, command, strings.TrimSpace(argument))
		} else if talk.allows(ctx, decision) {
			return decision
		}
	}
}

func (p *Prompt) printFailure(failure result.Failure) {
	fmt.Fprintln(p.out, strings.TrimRight(report.FailureText(failure, p.style), "\n"))
}

func (p *pause) printError(err error) {
	if failed, is := errors.AsType[*runner.PageError](err); is {
		p.printFailure(failed.Failure)
	} else if mistakes, invalid := errors.AsType[spec.Diagnostics](err); invalid {
		for _, d := range mistakes {
			p.printFailure(report.FailureOfDiagnostic(d))
		}
	} else {
		p.printFailure(wiring.PageOf(p.Page).Failure(err))
	}
}

// execute runs a command that looks at the page or acts on it.
func (p *pause) execute(ctx context.Context, command, argument string) {
	var answer string
	var err error
	switch {
	case command == "":
		return
	case command == "pick" && argument == "":
		answer, err = p.pick(ctx)
	case command == "target" && argument != "":
		answer, err = p.Page.Find(ctx, argument)
		answer = "one match: " + answer
	case command == "eval" && argument != "":
		answer, err = p.Page.Eval(ctx, argument)
	case command == "step" && argument != "":
		answer, err, p.stepped = "passed", p.Page.Step(ctx, argument), true
	default:
		answer = strings.TrimRight(help, "\n")
	}
	if err != nil {
		p.printError(err)
	} else {
		fmt.Fprintln(p.out, answer)
	}
}

// reload reads the flow again, and reports whether it can go on with no further word.
func (p *pause) reload() bool {
	reloaded, err := wiring.PageOf(p.Page).Reload()
	if p.replaced = err == nil && !reloaded.SameAction; err != nil {
		p.printError(err)
		return false
	}
	fmt.Fprintf(p.out, "The flow goes on at %s: %s\n", reloaded.At, strings.TrimSpace(reloaded.At.Snippet()))
	if !p.Sent && !p.stepped {
		return true
	}
	choices := "retry runs that step, and skip goes on after it."
	if p.replaced {
		choices = "retry runs that step and all after it."
	}
	fmt.Fprintln(p.out, "The failed step or one that you typed may have had its effect already:", choices)
	return false
}

// allows keeps a decision from repeating or leaving out an effect unawares.
func (p *pause) allows(ctx context.Context, decision runner.Decision) bool {
	var question string
	switch {
	case p.replaced && (decision == runner.Skip || decision == runner.Continue):
		fmt.Fprintln(p.out, "Another step now stands in the failed one's place, and it has not run. retry runs it.")
		return false
	case p.Once && decision == runner.Retry && (p.Sent || p.stepped):
		question = "This step is marked once, and may have been sent. Send it again?"
	case p.Once && decision == runner.Skip:
		question = "This step is marked once. If the flow passes without it, it counts as sent. Skip it?"
	default:
		return true
	}
	answer, _ := p.readLine(ctx, question+" [y/N] ")
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
