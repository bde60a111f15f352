package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/tools/mcp"
)

// addLimitFlags adds the flags that rpa mcp takes, and that rpa init --agents passes on to it.
func addLimitFlags(flags *pflag.FlagSet, options *mcp.Options) {
	flags.StringSliceVar(&options.Origins, "allow-origin", nil, "let an agent's steps reach this `origin`; without it, only that of rpa.yaml's base_url")
	flags.StringSliceVar(&options.Secrets, "allow-secret", nil, "let them use this secret of rpa.yaml, or this environment variable, by its `name`")
	flags.BoolVar(&options.Script, "allow-script", false, "let them run JavaScript in the page")
}

// limitFlags writes those flags out again.
func limitFlags(options mcp.Options) (args []string) {
	for _, origin := range options.Origins {
		args = append(args, "--allow-origin", origin)
	}
	for _, name := range options.Secrets {
		args = append(args, "--allow-secret", name)
	}
	if options.Script {
		args = append(args, "--allow-script")
	}
	return args
}

func newMCP(c *console) *cobra.Command {
	var chosen browserFlags
	var options mcp.Options
	command := &cobra.Command{
		Use:     "mcp [DIR]",
		Short:   "Let a coding agent write, run and mend flows, as an MCP server on stdio",
		Example: "  rpa mcp --allow-origin http://localhost:3000 --allow-secret APP_PASSWORD",
		Args:    needs("one folder at most", cobra.MaximumNArgs(1)),
		RunE: func(command *cobra.Command, args []string) (err error) {
			options.Dir, options.Version = append(args, ".")[0], command.Root().Version
			if options.Getenv, err = withEnvFiles(c.getenv, options.EnvFiles); err != nil {
				return err
			}
			r, err := chosen.newRunner(c, options.Getenv, c.note)
			if err != nil {
				return err
			}
			return mcp.Serve(command.Context(), r, options, c.stdin, c.stdout)
		},
	}
	flags := command.Flags()
	addLimitFlags(flags, &options)
	flags.StringArrayVar(&options.EnvFiles, "env-file", nil, "read variables from this `file`; the environment's own win")
	flags.StringVar(&options.Environment, "env", "", "use the settings of this `name` in rpa.yaml's environments")
	// The limits bind the whole browser, so there is no --connect to one that a person uses too.
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	chosen.add(all)
	all.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "connect" {
			flags.AddFlag(flag)
		}
	})
	return command
}
