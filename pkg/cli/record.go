package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/recorder"
	"github.com/rpa/rpa/pkg/runner"
)

func newRecord(c *console) *cobra.Command {
	var chosen browserFlags
	options := recorder.Options{Verbs: c.verbDefs()}
	command := &cobra.Command{
		Use:     "record URL",
		Short:   "Write a flow by doing it once in a browser",
		Example: "  rpa record https://portal.example.com/login -o flows/login.yaml",
		Args:    needs("the address to start at", cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			if options.URL = args[0]; origin.Of(options.URL) == "" {
				return fault.BadUsage("%q is not an absolute URL", options.URL).WithHint("start it with https:// or http://")
			}
			chosen.Headed = true
			r, err := chosen.newRunner(c, c.getenv, c.note)
			if err != nil {
				return err
			}
			defer r.Close()
			echo := &stepEcho{console: c}
			options.OnSave, options.OnReady = echo.saved, func() {
				fmt.Fprintf(c.stdout, "Recording to %s. Alt+A adds an assertion on what is under the pointer. Close the window, or press Ctrl-C, to end.\n", options.Path)
			}
			summary, err := recorder.Run(command.Context(), r, options)
			if err != nil {
				return err
			}
			echo.flush(len(echo.steps))
			c.sayRecorded(options.Path, summary)
			// The results of the project's last run stay as they are.
			out := filepath.Join(os.TempDir(), "rpa-replay-"+rand.Text())
			return c.offerReplay(command.Context(), r, options.Path, out, summary)
		},
	}
	command.Flags().StringVarP(&options.Path, "output", "o", "flow.yaml", "the `file` to write, which must be new")
	chosen.add(command.Flags())
	_ = command.Flags().MarkHidden("headed") // Recording always shows the browser.
	return command
}

// stepEcho prints each step once the next has begun, since until then it may still change.
type stepEcho struct {
	*console
	steps   []string
	printed int
}

func (e *stepEcho) saved(steps []string) {
	e.steps = steps
	e.flush(len(steps) - 1)
}

func (e *stepEcho) flush(count int) {
	for ; e.printed < count; e.printed++ {
		fmt.Fprintln(e.stdout, "  -", strings.ReplaceAll(e.steps[e.printed], "\n", "\n    "))
	}
}

func (c *console) sayRecorded(path string, summary recorder.Summary) {
	fmt.Fprintf(c.stdout, "Wrote %s.\n", path)
	for _, file := range summary.Files {
		fmt.Fprintf(c.stdout, "Kept a copy of an upload, which the flow needs: %q\n", filepath.Join(filepath.Dir(path), file))
	}
	if len(summary.Missing) > 0 {
		fmt.Fprintln(c.stdout, "The flow is incomplete, and fails at each TODO until you replace it. Not recorded:")
	}
	for _, what := range summary.Missing {
		fmt.Fprintln(c.stdout, " ", what)
	}
	settings := ""
	if len(summary.Variables) > 0 {
		settings = strings.Join(summary.Variables, "=... ") + "=... "
	}
	fmt.Fprintf(c.stdout, "Run it with: %srpa run %s\n", settings, path)
}

// offerReplay runs the new flow if the person at the terminal agrees. Nothing heals, so a step that does not hold fails.
func (c *console) offerReplay(ctx context.Context, r *runner.Runner, path, out string, summary recorder.Summary) error {
	// Ctrl-C is how a recording ends. Another signal means that nobody wants more.
	signalled, interrupted := errors.AsType[interruption](context.Cause(ctx))
	if len(summary.Missing) > 0 || interrupted && signalled.signal != os.Interrupt {
		return nil
	}
	if !c.interactive() {
		fmt.Fprintln(c.stdout, "It has not been replayed. "+replayWarning)
		return nil
	}
	if interrupted {
		ctx = context.WithoutCancel(ctx) // The next Ctrl-C is the second, which quits at once.
		c.signalSpent = true
	}
	terminal := report.NewTerminal(c.stdout, out, c.getenv)
	defer terminal.Close()
	if agreed, _ := c.newPrompter(terminal).ask(ctx, replayWarning+"\nReplay it now, to check that every step holds?"); !agreed {
		return nil
	}
	run, err := r.Run(ctx, runner.Request{
		Paths: []string{path}, Out: out, Reports: true, Fallback: "off", Frozen: true, OnEvent: terminal.Event,
		Getenv: func(name string) string { return cmp.Or(summary.Typed[name], c.getenv(name)) },
	})
	if run == nil {
		return err
	}
	terminal.Summary(run)
	if len(run.Flows) > 0 && run.Flows[0].Error != nil {
		fmt.Fprintf(c.stdout, "The step at %s:%d does not hold. The steps before it were carried out.\n", path, run.Flows[0].Error.Line)
	}
	if code := exitFor(run); err == nil && code != exitPassed {
		return code
	}
	return err
}

const replayWarning = "A replay repeats what you did: whatever you sent, created or deleted, it sends, creates or deletes again."
