package debug

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Editor reads lines from a terminal, with line editing and the history of this run.
type Editor struct {
	keyboard *os.File
	typed    func() <-chan byte
	screen   io.Writer
	history  history
}

// NewEditor takes the keyboard's bytes from typed, which it shares with the run's other questions.
func NewEditor(keyboard *os.File, typed func() <-chan byte, screen io.Writer) *Editor {
	return &Editor{keyboard: keyboard, typed: typed, screen: screen}
}

// ReadLine is a [ReadLine]. The terminal is raw only while it runs, so that Ctrl-C interrupts a step as usual.
func (e *Editor) ReadLine(ctx context.Context, prompt string) (string, bool) {
	descriptor := int(e.keyboard.Fd())
	cooked, err := term.MakeRaw(descriptor)
	if err != nil {
		fmt.Fprintln(e.screen, "the terminal cannot be read:", err)
		return "", false
	}
	defer term.Restore(descriptor, cooked) //nolint:errcheck // Only a terminal that is gone refuses.
	terminal := term.NewTerminal(&keys{ctx: ctx, typed: e.typed(), Writer: e.screen}, prompt)
	terminal.History = &e.history
	if screen, isFile := e.screen.(*os.File); isFile {
		if width, height, err := term.GetSize(int(screen.Fd())); err == nil && width > 0 {
			_ = terminal.SetSize(width, height) // It fails only where the next write will.
		}
	}
	line, err := terminal.ReadLine()
	if err != nil {
		fmt.Fprint(e.screen, "\r\n")
	}
	return line, err == nil
}

// keys hands over one key at a time, so that what follows a line stays for the next one.
type keys struct {
	io.Writer
	ctx   context.Context
	typed <-chan byte
	// begun is set once there may be text in the line.
	begun bool
}

func (k *keys) Read(buffer []byte) (int, error) {
	const controlC, toEndAndErase = 3, "\x05\x15"
	select {
	case key, open := <-k.typed:
		if !open {
			return 0, io.EOF
		}
		// As in a shell, Ctrl-C drops the line. On an empty one it ends the input.
		if key == controlC && k.begun {
			k.begun = false
			return copy(buffer, toEndAndErase), nil
		}
		k.begun = true
		return copy(buffer, []byte{key}), nil
	case <-k.ctx.Done():
		return 0, context.Cause(k.ctx)
	}
}

// history is a term.History without empty lines, answers and repeats.
type history struct{ lines []string }

func (h *history) Add(line string) {
	if !slices.Contains([]string{"", "y", "yes", "n", "no"}, strings.TrimSpace(line)) && (h.Len() == 0 || h.At(0) != line) {
		h.lines = append(h.lines, line)
	}
}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(back int) string { return h.lines[len(h.lines)-1-back] }
