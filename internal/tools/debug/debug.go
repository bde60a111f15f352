// Package debug is the prompt at which an author looks into a failed step, with its page still open.
package debug

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const help = `  target T   list what a target matches, as in: target {role: button, name: Save}
  eval E     show an expression's value, as in: eval text("h1")
  step S     run a step, as in: step click: "#save"
  retry      run the failed step again
  skip       go on without the step
  continue   go on, and let the flow fail
  quit       stop here, and run finally
`

var decisions = map[string]engine.Decision{"retry": engine.Retry, "skip": engine.Skip, "continue": engine.GoOn, "quit": engine.Stop}

// Prompt talks to one person, about one failure at a time.
type Prompt struct {
	out   io.Writer
	style report.Style
	// hush keeps other output off the terminal until its result is called.
	hush  func() (resume func())
	lines func() <-chan string
	mutex sync.Mutex
	quit  atomic.Bool
}

// New reads nothing until the first failure.
func New(in io.Reader, out io.Writer, style report.Style, hush func() (resume func())) *Prompt {
	return &Prompt{out: out, style: style, hush: hush, lines: sync.OnceValue(func() <-chan string {
		lines := make(chan string)
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(in); scanner.Scan(); {
				lines <- scanner.Text()
			}
		}()
		return lines
	})}
}

// HasQuit reports whether the person has asked for the run to end.
func (p *Prompt) HasQuit() bool { return p.quit.Load() }

// Ask implements engine.Options.OnFailure.
func (p *Prompt) Ask(ctx context.Context, paused engine.Paused) engine.Decision {
	decision := p.converse(ctx, paused)
	if decision == engine.Stop {
		p.quit.Store(true)
	}
	return decision
}

func (p *Prompt) converse(ctx context.Context, paused engine.Paused) engine.Decision {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	defer p.hush()()
	p.complain(paused.Flow, paused.Failure)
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
			return engine.Stop
		}
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if decision, decides := decisions[command]; decides {
			return decision
		}
		if err := p.try(ctx, paused, command, strings.TrimSpace(argument)); err != nil {
			p.complain(paused.Flow, *fault.From(err).Failure())
		}
	}
}

func (p *Prompt) complain(flow *stepenv.Flow, failure result.Failure) {
	fmt.Fprintln(p.out, strings.TrimRight(report.FailureText(secret.Clean(flow.Run.Redactor, failure), p.style), "\n"))
}

func (p *Prompt) try(ctx context.Context, paused engine.Paused, command, argument string) error {
	flow := paused.Flow
	loader, err := flow.Run.Loader()
	switch {
	case err != nil || command == "":
		return err
	case command == "target" && argument != "":
		return p.showMatches(ctx, flow, loader, argument)
	case command == "eval" && argument != "":
		value, err := flow.Eval.Eval(ctx, argument)
		if err == nil {
			fmt.Fprintln(p.out, flow.Run.Show(value))
		}
		return flow.Run.ExplainMiss(ctx, err)
	case command == "step" && argument != "":
		step, err := loader.ParseStep("step", argument)
		if err == nil {
			err = paused.RunStep(ctx, step)
		}
		if err == nil {
			fmt.Fprintln(p.out, "passed")
		}
		return err
	}
	fmt.Fprint(p.out, help)
	return nil
}

func (p *Prompt) showMatches(ctx context.Context, flow *stepenv.Flow, loader *spec.Loader, text string) error {
	// At a prompt, # starts an id rather than a comment.
	var written any = text
	if strings.ContainsAny(text[:1], `{"'`) {
		value, err := loader.ParseTarget("target", text)
		if err != nil {
			return err
		}
		written = value.Spelled()
	}
	wanted, err := flow.Eval.ResolveTarget(ctx, written)
	if err != nil {
		return err
	}
	matches, err := flow.Run.Page.Find(ctx, wanted.Target, browser.Query{})
	switch {
	case err != nil:
		return err
	case matches.Count == 0:
		return flow.Run.Page.Suggestions.Explain(ctx, fault.Failed("nothing visible matches"), wanted.Target, matches)
	case matches.Count > 1:
		return matches.Several(wanted.Target)
	}
	element := matches.Elements[0]
	fmt.Fprintln(p.out, "one match:", element)
	if err := element.Reveal(ctx); err != nil {
		return err
	}
	centre, err := element.Centre(ctx)
	if err != nil {
		return err
	}
	return flow.Run.Page.Screen.Highlight(ctx, centre)
}
