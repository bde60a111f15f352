package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/tools/mcp"
	"github.com/rpa/rpa/internal/tools/scaffold"
)

func newInit(c *console) *cobra.Command {
	var service string
	var agents bool
	var allowed mcp.Options
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project: settings, a first flow, and schemas for the editor",
		Example: `  rpa init && rpa run .
  rpa init browser-tests --ci github
  rpa init --agents --allow-origin http://localhost:3000 --allow-secret APP_PASSWORD`,
		Args: needs("one folder at most", cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := filepath.Clean(append(args, ".")[0])
			if err := mcp.CheckLimits(allowed.Origins, allowed.Secrets); err != nil {
				return err
			}
			if limitFlags(allowed) != nil && !agents {
				return fault.BadUsage("%s is for coding agents", limitFlags(allowed)[0]).WithHint("add --agents")
			}
			outcomes, err := scaffold.Write(dir, service)
			if err == nil && agents {
				var more []string
				more, err = scaffold.AddAgents(dir, scaffold.Agents{Flags: limitFlags(allowed), Variables: mcp.Variables(dir, allowed.Secrets, c.verbDefs())})
				outcomes = append(outcomes, more...)
			}
			for _, outcome := range outcomes {
				fmt.Fprintln(c.stdout, outcome)
			}
			if err == nil {
				fmt.Fprintf(c.stdout, "\nRun it with: rpa run %s\n", dir)
			}
			if err == nil && agents && allowed.Origins == nil {
				fmt.Fprintln(c.stdout, "An agent may open only the origin of base_url in rpa.yaml. For others, add --allow-origin URL to the server's args.")
			}
			return err
		},
	}
	command.Flags().StringVar(&service, "ci", "", "add a workflow for this `service`: github or gitlab")
	command.Flags().BoolVar(&agents, "agents", false, "add rpa mcp and a skill for Claude Code, Cursor, VS Code and Gemini CLI")
	addLimitFlags(command.Flags(), &allowed)
	return command
}
