package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
)

func newInstall(c *console) *cobra.Command {
	var choice browserFlags
	command := &cobra.Command{
		Use:   "install",
		Short: "Fetch the Playwright driver, and a browser if there is none",
		Long: "Fetch the Playwright driver, and a browser if there is none, and check that both start.\n" +
			"A first run does the same by itself; this is for images and CI caches. It exits with 3 where it cannot get them.",
		Example: `  rpa install
  rpa install --headed
  rpa install --browser-path /opt/chrome/chrome`,
		Args: needs("no arguments", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			r, err := choice.newRunner(c, c.getenv, c.note)
			if err != nil {
				return err
			}
			defer r.Close()
			found, err := wiring.LocalOf(r).Host.Describe(command.Context())
			if err != nil {
				return err
			}
			driver, err := browser.DescribeDriver()
			if err != nil {
				return err
			}
			fmt.Fprintf(c.stdout, "driver:  %s\nbrowser: %s\n", driver, found)
			return nil
		},
	}
	choice.add(command.Flags())
	command.Flags().Lookup("headed").Usage = "get a browser that can be shown"
	return command
}
