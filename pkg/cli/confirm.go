package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

// interactive reports whether a person can be asked.
func (c *console) interactive() bool {
	return isTerminal(c.stdin) && isTerminal(c.stderr)
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// prompter asks the person at the terminal one question at a time.
type prompter struct {
	*console
	terminal *report.Terminal
	// typed starts reading standard input when it is first called. All prompts share it, so that none takes another's answer.
	typed func() <-chan byte
	// turn holds a token while a question is open.
	turn  chan struct{}
	asked bool
}

func (c *console) newPrompter(terminal *report.Terminal) *prompter {
	return &prompter{console: c, terminal: terminal, turn: make(chan struct{}, 1), typed: sync.OnceValue(func() <-chan byte {
		typed := make(chan byte, 64<<10)
		go func() {
			defer close(typed)
			for reader := bufio.NewReader(c.stdin); ; {
				next, err := reader.ReadByte()
				if err != nil {
					return
				}
				typed <- next
			}
		}()
		return typed
	})}
}

// confirmer is Request.Confirm. It is nil where nobody could answer.
func (p *prompter) confirmer() func(context.Context, string) (bool, error) {
	if !p.interactive() {
		return nil
	}
	return func(ctx context.Context, question string) (bool, error) {
		return p.ask(ctx, fmt.Sprintf("The model asks for confirmation: %q\nGo ahead?", question))
	}
}

// approver is Request.OnPause. It is nil where nobody could answer.
func (p *prompter) approver() func(context.Context, result.Pause) (bool, error) {
	if !p.interactive() {
		return nil
	}
	return p.approve
}

func (p *prompter) approve(ctx context.Context, pause result.Pause) (bool, error) {
	who := pause.Flow
	if pause.Row > 0 {
		who += fmt.Sprintf(", row %d", pause.Row)
	}
	question := "Approve?"
	if pause.Until != "" {
		question = "It goes on by itself once the page is dealt with. Done?"
	}
	// Quoting keeps a page's control characters away from the terminal.
	return p.ask(ctx, fmt.Sprintf("%s waits until %s: %q\n%s", who, pause.Deadline.Format(time.TimeOnly), pause.Message, question))
}

func (p *prompter) ask(ctx context.Context, question string) (bool, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	defer p.terminal.Pause()()
	// What was typed since the last question, such as a late answer to it, must not answer this one.
	for p.asked && len(p.typed()) > 0 {
		<-p.typed()
	}
	p.asked = true
	fmt.Fprintf(p.stderr, "%s [y/N] ", question)
	for line := ""; ; {
		select {
		case next, open := <-p.typed():
			if !open {
				fmt.Fprintln(p.stderr)
				return false, errors.New("the terminal's input ended with no answer")
			}
			if line += string(rune(next)); next == '\n' {
				answer := strings.ToLower(strings.TrimSpace(line))
				return answer == "y" || answer == "yes", nil
			}
		case <-ctx.Done():
			fmt.Fprintln(p.stderr, "(no longer asked)")
			return false, context.Cause(ctx)
		}
	}
}
