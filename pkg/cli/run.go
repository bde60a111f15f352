package cli

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

type runFlags struct {
	browser       browserFlags
	request       requestFlags
	cluster       clusterFlags
	inputs        []string
	asJSON, debug bool
}

func newRun(c *console) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run PATH...",
		Short: "Run flows, or every flow under a folder",
		Example: `  rpa run flows/login.yaml --input user=tomsmith
  rpa run flows/ --frozen --tag smoke --shard 1/3
  rpa run enter-orders.yaml --data orders.xlsx --resume`,
		Args: needs("a flow, or a folder of flows", cobra.MinimumNArgs(1)),
		RunE: func(command *cobra.Command, paths []string) error { return f.run(command.Context(), c, paths) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.inputs, "input", nil, "give an input its value, as `name=value`")
	flags.BoolVar(&f.asJSON, "json", false, "print results.json, and nothing else, on standard output")
	flags.BoolVar(&f.request.FailOnHeal, "fail-on-heal", false, "exit with 4 where all passed but something healed")
	f.request.add(flags)
	f.browser.add(flags)
	flags.BoolVar(&f.debug, "debug", false, "stop at a failure with the browser open, and offer a prompt; implies --headed")
	addSuiteFlags(flags, &f.request.Request)
	f.cluster.add(flags, "send the flows and rows to workers, through the Temporal server at `HOST:PORT`")
	flags.StringVar(&f.request.Store, "store", "", "bring the workers' pictures and downloads into the reports, through `s3://BUCKET/PREFIX`")
	return command
}

func addSuiteFlags(flags *pflag.FlagSet, options *runner.Request) {
	flags.StringSliceVar(&options.Tags, "tag", nil, "run only the flows that have this `tag`, or any of several")
	flags.StringVar(&options.Grep, "grep", "", "run only the flows whose name, path or @tag matches this `pattern`, in any letter case")
	flags.BoolVar(&options.LastFailed, "last-failed", false, "run only what did not pass in the last run in --out")
	flags.BoolVar(&options.List, "list", false, "print the flows and rows that would run, and run nothing")
	flags.IntVar(&options.RepeatEach, "repeat-each", 0, "run each flow or row this many times")
	flags.IntVar(&options.Workers, "workers", 0, "how many flows or rows run at once (default: flows by the processors, rows one at a time)")
	flags.StringVar(&options.Shard, "shard", "", "run one part of the suite, as `i/n`")
	flags.IntVar(&options.Retries, "retries", 0, "run a failed flow again up to this many times")
	flags.BoolVar(&options.FailFast, "fail-fast", false, "start nothing more after the first failure")
	flags.IntVar(&options.MaxConsecutiveFailures, "max-consecutive-failures", 0, "start nothing more after this many failures in a row")
	flags.StringVar(&options.Rate, "rate", "", "start at most this many flows or rows in a span of time, as in `30/m`")
	flags.StringVar(&options.Data, "data", "", "run the flow once for each row of this `file`: CSV, TSV, xlsx, JSON, JSON Lines or YAML")
	flags.StringVar(&options.Key, "key", "", "the `column` that identifies a row")
	flags.StringVar(&options.Sheet, "sheet", "", "the `name` of the workbook's sheet to read")
	flags.StringVar(&options.Ledger, "ledger", "", "remember in this `folder` what was sent, so that the same command skips those rows in later runs")
	flags.BoolVar(&options.Resume, "resume", false, "go on with the run in --out: keep what passed, and leave what is in doubt")
	flags.StringArrayVar(&options.Rerun, "rerun", nil, "resume, and run this `row` in doubt again: its key, else its number")
	flags.StringArrayVar(&options.MarkDone, "mark-done", nil, "resume, and take this `row` in doubt as done")
	flags.BoolVar(&options.Again, "again", false, "start over, and send again the rows that have reached a once step")
}

func (f *runFlags) run(ctx context.Context, c *console, paths []string) error {
	options, err := f.request.resolve(c)
	if err != nil {
		return err
	}
	if options.Inputs, err = parseInputs(f.inputs); err != nil {
		return err
	}
	if f.request.flags.Changed("ledger") && options.Ledger == "" {
		// An unset variable in a crontab must not send every row again.
		return fault.BadUsage("--ledger is empty").WithHint("name a folder for the ledger")
	}
	progress := c.stdout
	if f.asJSON {
		progress = c.stderr
	}
	terminal := report.NewTerminal(progress, options.Out, c.getenv)
	defer terminal.Close()
	person := c.newPrompter(terminal)
	options.OnEvent, options.Confirm, options.OnPause = terminal.Event, person.confirmer(), person.approver()
	if f.debug {
		if options.OnFailure, err = f.debugger(person); err != nil {
			return err
		}
		// One flow at a time, where it can be seen.
		f.browser.Headed, options.Workers = true, 1
	}
	if f.cluster.given() {
		if options.Cluster, err = f.cluster.cluster(); err != nil {
			return err
		}
	}
	r, err := f.browser.newRunner(c, options.Getenv, noteTo(terminal))
	if err != nil {
		return err
	}
	defer r.Close()
	options.Paths, options.Reports = paths, true
	run, runErr := r.Run(ctx, options)
	if run == nil {
		return runErr
	}
	if options.List {
		return cmp.Or(runErr, f.printList(c, run))
	}
	terminal.Summary(run)
	if err := report.GitHub(progress, options.Out, run, c.getenv); runErr == nil {
		runErr = err
	}
	if f.asJSON {
		if err := report.JSON(c.stdout, run); runErr == nil {
			runErr = err
		}
	}
	code := exitFor(run)
	if runErr != nil && code == exitFailed {
		_ = c.printError(runErr) // A failed flow's exit code takes priority.
	} else if runErr != nil {
		return runErr
	}
	return code
}

func (f *runFlags) printList(c *console, run *result.Run) error {
	if f.asJSON {
		return report.JSON(c.stdout, run)
	}
	_, err := io.WriteString(c.stdout, report.ListText(run))
	return err
}

// noteTo shows the browser's set-up work among the run's progress.
func noteTo(terminal *report.Terminal) func(string) {
	return func(message string) {
		terminal.Event(result.Event{Time: time.Now(), Type: result.RunNote, Message: message})
	}
}
