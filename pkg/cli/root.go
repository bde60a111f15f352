package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"
)

// console is all that a command may use of its process.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	environ        []string
}

// execute runs a command line, and gives its exit code.
func execute(ctx context.Context, c *console, args []string) int {
	root := newRoot(c)
	root.SetArgs(args)
	// Whatever goes wrong before a command starts is the command line's fault.
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := cmp.Or(command.ValidateFlagGroups(), command.ValidateRequiredFlags(), refuseFlagAsValue(command.Flags()))
		started = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = explainUsage(command, args, err)
	}
	return c.conclude(ctx, err)
}

func newRoot(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "rpa",
		Short: "Run browser workflows that are written in YAML",
		Example: `  rpa demo
  rpa validate flows/
  rpa run flows/login.yaml`,
		SilenceErrors: true, SilenceUsage: true, DisableSuggestions: true,
	}
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.AddCommand(newDemo(c))
	root.AddCommand(newDoctor(c))
	root.AddCommand(newGraph(c))
	root.AddCommand(newInit(c))
	root.AddCommand(newInstall(c))
	root.AddCommand(newRecord(c))
	root.AddCommand(newHeal(c))
	root.AddCommand(newReport(c))
	root.AddCommand(newRun(c))
	root.AddCommand(newSchema(c))
	root.AddCommand(newValidate(c))
	root.AddCommand(newWorker(c))
	addVersion(root)
	addCompletions(root)
	return root
}
