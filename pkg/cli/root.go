package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

// console holds the streams, environment and verbs that every command uses.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	// verbs are the program's own, beside the built-in ones.
	verbs []steps.Verb
	// signalSpent is set where a signal was the ordinary end of a command's first part, and says nothing of how the rest went.
	signalSpent bool
}

func (c *console) verbDefs() []spec.VerbDef {
	return steps.Defs(slices.Concat(steps.Builtins(), c.verbs))
}

// note prints a message about slow set-up work.
func (c *console) note(message string) { fmt.Fprintln(c.stderr, message) }

// execute runs a command line, and gives its exit code.
func execute(ctx context.Context, c *console, args []string) int {
	root := newRoot(c)
	root.SetArgs(args)
	// An error before a command starts is a usage error.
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
	root.AddCommand(newImport(c))
	root.AddCommand(newInit(c))
	root.AddCommand(newInstall(c))
	root.AddCommand(newMCP(c))
	root.AddCommand(newRecord(c))
	root.AddCommand(newHeal(c))
	root.AddCommand(newReport(c))
	root.AddCommand(newRun(c))
	root.AddCommand(newSchema(c))
	root.AddCommand(newServe(c))
	root.AddCommand(newValidate(c))
	root.AddCommand(newWorker(c))
	addVersion(root)
	c.addCompletions(root)
	return root
}
