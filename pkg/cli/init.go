package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/tools/scaffold"
)

func newInit(c *console) *cobra.Command {
	var service string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project: settings, a first flow, and schemas for the editor",
		Example: `  rpa init && rpa run .
  rpa init browser-tests --ci github`,
		Args: needs("one folder at most", cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := filepath.Clean(append(args, ".")[0])
			outcomes, err := scaffold.Write(dir, service)
			for _, outcome := range outcomes {
				fmt.Fprintln(c.stdout, outcome)
			}
			if err == nil {
				fmt.Fprintf(c.stdout, "\nRun it with: rpa run %s\n", dir)
			}
			return err
		},
	}
	command.Flags().StringVar(&service, "ci", "", "add a workflow for this `service`: github or gitlab")
	return command
}
