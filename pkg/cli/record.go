package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/tools/recorder"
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
			return nil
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
		fmt.Fprintln(e.stdout, "  -", e.steps[e.printed])
	}
}

func (c *console) sayRecorded(path string, summary recorder.Summary) {
	fmt.Fprintf(c.stdout, "Wrote %s.\n", path)
	if len(summary.Files) > 0 {
		fmt.Fprintf(c.stdout, "A page is told only a file's name: copy %q into %s.\n", summary.Files, filepath.Dir(path))
	}
	settings := ""
	if len(summary.Variables) > 0 {
		settings = strings.Join(summary.Variables, "=... ") + "=... "
	}
	fmt.Fprintf(c.stdout, "Run it with: %srpa run %s\n", settings, path)
}
