package cli

import (
	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/pkg/spec"
)

func newGraph(c *console) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "graph FLOW",
		Short: "Print the graph that a flow compiles to, as Mermaid",
		Example: `  rpa graph flows/login.yaml
  rpa graph --json flows/login.yaml`,
		Args: needs("one flow", cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			flow, err := spec.Load(args[0], c.verbDefs())
			if err != nil {
				return err
			}
			if asJSON {
				return graph.Compile(flow).WriteJSON(c.stdout)
			}
			return graph.Compile(flow).WriteMermaid(c.stdout)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print nodes and edges as JSON")
	return command
}
