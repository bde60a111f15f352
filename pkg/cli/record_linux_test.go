package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/recorder"
)

// terminalWith gives a terminal at which this has been typed.
func terminalWith(t *testing.T, typed string) *os.File {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	check(err)
	t.Cleanup(func() { _ = keyboard.Close() })
	check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	check(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { _ = terminal.Close() })
	_, err = keyboard.WriteString(typed)
	check(err)
	return terminal
}

func TestARecordingIsReplayedOnlyAfterAYes(t *testing.T) {
	site := flowtest.Serve(t, flowtest.Pages{"/": `<input type=password onchange="hit(value)"><button>Send</button>`})
	flow := flowtest.NewProject(t, nil).Write("flow.yaml", "base_url: "+site.URL+`
secrets: {password: {env: PASSWORD}}
steps:
  - goto: /
  - fill: {selector: input, value: "${{ secrets.password }}"}
  - click: button
  - click: "#gone"
    timeout: 100ms
`)
	host := flowtest.NewRunner(t)
	offer := func(typed string, signal os.Signal, missing ...string) (string, int) {
		ctx, interrupt := context.WithCancelCause(t.Context())
		if signal != nil {
			interrupt(interruption{signal})
		}
		interrupt(nil) // With no signal, this stands for one that comes after the window was closed.
		var shown sharedBuffer
		c := &console{stdin: strings.NewReader(typed), stdout: &shown, stderr: &shown, getenv: func(string) string { return "" }}
		if typed, atTerminal := strings.CutPrefix(typed, "terminal "); atTerminal {
			terminal := terminalWith(t, typed)
			c.stdin, c.stderr = terminal, terminal
		}
		err := c.offerReplay(ctx, host, flow, t.TempDir(), recorder.Summary{Typed: map[string]string{"PASSWORD": "quince"}, Missing: missing})
		return shown.String(), c.conclude(ctx, err)
	}

	if shown, code := offer("y\n", os.Interrupt); code != 0 || !strings.Contains(shown, "has not been replayed. A replay repeats what you did") {
		t.Errorf("without a terminal: exit code %d, %q", code, shown)
	}
	for name, declined := range map[string]func() (string, int){
		"Enter":            func() (string, int) { return offer("terminal \n", os.Interrupt) },
		"the end of input": func() (string, int) { return offer("terminal \x04", os.Interrupt) },
		"SIGTERM":          func() (string, int) { return offer("terminal y\n", syscall.SIGTERM) },
		"a later signal":   func() (string, int) { return offer("terminal y\n", nil) },
		"a missing action": func() (string, int) { return offer("terminal y\n", os.Interrupt, "a drawing") },
	} {
		if shown, code := declined(); code != 0 || shown != "" {
			t.Errorf("after %s: exit code %d, %q", name, code, shown)
		}
	}
	site.ExpectHits(t)

	shown, code := offer("terminal y\n", os.Interrupt)
	if code != 1 || !strings.Contains(shown, "The step at "+flow+":7 does not hold") || strings.Contains(shown, "quince") {
		t.Errorf("after a yes: exit code %d\n%s", code, shown)
	}
	site.ExpectHits(t, "quince")
}
