package cli

import (
	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/report"
)

func newReport(c *console) *cobra.Command {
	var out string
	var asJSON, failOnHeal bool
	command := &cobra.Command{
		Use:   "report DIR...",
		Short: "Merge the results of shards, and write the reports again",
		Long:  "Merge the results of shards, and write the reports again.\nIt exits as the whole run would have, and with 3 where a shard is missing.",
		Example: `  rpa report shard-1 shard-2 shard-3 --out rpa-results
  rpa report rpa-results`,
		Args: needs("a results folder, or several", cobra.MinimumNArgs(1)),
		RunE: func(_ *cobra.Command, dirs []string) error {
			if out == "" {
				out = "rpa-results"
				if len(dirs) == 1 {
					out = dirs[0]
				}
			}
			run, err := report.Merge(out, dirs)
			if err != nil {
				return err
			}
			run.FailOnHeal = failOnHeal
			if err := report.Write(out, run); err != nil {
				return err
			}
			progress := c.stdout
			if asJSON {
				progress = c.stderr
				if err := report.JSON(c.stdout, run); err != nil {
					return err
				}
			}
			report.NewTerminal(progress, out, c.getenv).Summary(run)
			if err := report.GitHub(progress, out, run, c.getenv); err != nil {
				return err
			}
			return exitFor(run)
		},
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "the `folder` for the reports (default: the only DIR, or rpa-results for several)")
	flags.BoolVar(&asJSON, "json", false, "print results.json, and nothing else, on standard output")
	flags.BoolVar(&failOnHeal, "fail-on-heal", false, "exit with 4 where all passed but something healed")
	return command
}
