package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/rpa/rpa/internal/report"
)

// interactive reports whether a person can be asked.
func (c *console) interactive() bool {
	return isTerminal(c.stdin) && isTerminal(c.stderr)
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// confirmer asks one question at a time. It is nil where nobody could answer.
func (c *console) confirmer(terminal *report.Terminal) func(context.Context, string) (bool, error) {
	if !c.interactive() {
		return nil
	}
	var mutex sync.Mutex
	lines := bufio.NewReader(c.stdin)
	return func(ctx context.Context, question string) (bool, error) {
		mutex.Lock()
		defer mutex.Unlock()
		defer terminal.Pause()()
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
		fmt.Fprintf(c.stderr, "The model asks for confirmation: %q\nGo ahead? [y/N] ", question)
		answered := make(chan string, 1)
		go func() {
			line, _ := lines.ReadString('\n')
			answered <- strings.ToLower(strings.TrimSpace(line))
		}()
		select {
		case answer := <-answered:
			return answer == "y" || answer == "yes", nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}
