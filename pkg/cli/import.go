package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/tools/importer"
)

func newImport(c *console) *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Write flows from a Chrome DevTools recording or a Selenium IDE project",
		Example: `  rpa import checkout.json -o flows/checkout.yaml
  rpa import shop.side -o flows/shop`,
		Args: needs("a recording's JSON or a .side file", cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			if output == "" {
				output = strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0])) + ".yaml"
			}
			imported, err := importer.Import(args[0], output, c.verbDefs())
			if err != nil {
				return err
			}
			c.sayImported(imported)
			return nil
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `flow` to write, or the folder for several tests; by default, named after FILE")
	return command
}

func (c *console) sayImported(imported importer.Result) {
	missing := 0
	for _, flow := range imported.Flows {
		fmt.Fprintf(c.stdout, "Wrote %s.\n", flow.Path)
		for _, what := range flow.Missing {
			fmt.Fprintln(c.stdout, "  TODO:", what)
		}
		for _, note := range flow.Notes {
			fmt.Fprintln(c.stdout, "  note:", note)
		}
		missing += len(flow.Missing)
	}
	if missing > 0 {
		fmt.Fprintf(c.stdout, "Not imported: %d. A flow fails at each step that says TODO, until you have replaced it.\n", missing)
	}
	fmt.Fprintln(c.stdout, "A password is known only by its field's name: read the typed values before you commit.")
	settings := ""
	for _, variable := range imported.Variables {
		settings += variable + "=... "
	}
	fmt.Fprintf(c.stdout, "Run it with: %srpa run %s\n", settings, suggest.ShellWord(imported.Path))
}
