package cli

import (
	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/schemas"
)

func newSchema(c *console) *cobra.Command {
	names := []string{"flow", "project", "results"}
	documents := map[string]func() []byte{"flow": schemas.Flow, "project": schemas.Project, "results": schemas.Results}
	return &cobra.Command{
		Use:   "schema [flow|project|results]",
		Short: "Print the JSON Schema of flows, of rpa.yaml or of results.json",
		Long: "Print the JSON Schema of flows, of rpa.yaml (project) or of results.json.\n" +
			"An editor with YAML support completes and checks a flow whose first line is:\n" +
			"  # yaml-language-server: $schema=flow.schema.json",
		Example:   "  rpa schema > flow.schema.json",
		ValidArgs: names,
		Args:      needs("at most one name", cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			name := append(args, "flow")[0]
			if documents[name] == nil {
				return fault.BadUsage("there is no schema %q", name).WithHint("%s", suggest.Hint(name, names, "the schemas are"))
			}
			document := documents[name]()
			if name == "flow" && len(c.verbs) > 0 {
				var err error
				if document, err = spec.Schema(c.verbDefs()); err != nil {
					return err
				}
			}
			_, err := c.stdout.Write(document)
			return err
		},
	}
}
