package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/tools/serve"
)

type serveFlags struct {
	serve.Options
	browser  browserFlags
	request  requestFlags
	cluster  clusterFlags
	keepDays int
}

func newServe(c *console) *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Serve a folder of flows: a web page, schedules, history, approvals and an API",
		Example: `  rpa serve flows/
  rpa serve flows/ --data /var/lib/rpa --url https://rpa.example.com --env-file portal.env`,
		Args: needs("one folder of flows, or none for this one", cobra.MaximumNArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			f.Dir = append(args, ".")[0]
			if !command.Flags().Changed("data") {
				if err := refuseSecondLedger(f.Dir, f.Data); err != nil {
					return err
				}
			}
			return f.serve(command.Context(), c)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Listen, "listen", "127.0.0.1:8470", "the `HOST:PORT` to listen on")
	flags.StringVar(&f.Data, "data", filepath.Join(".rpa", "server"), "the `folder` for the history, the runs' files and the ledger")
	flags.StringVar(&f.URL, "url", "", "the `address` at which people reach the server, where it has a reverse proxy")
	flags.IntVar(&f.Workers, "workers", 0, "how many runs work at once (default: by the processors)")
	flags.IntVar(&f.request.Workers, "row-workers", 1, "how many rows of one run work at once")
	flags.IntVar(&f.MaxQueued, "max-queued", 100, "how many runs may wait before more are refused")
	flags.IntVar(&f.keepDays, "keep-days", 90, "delete a run and its files this many days after its end; 0 keeps all")
	shared := pflag.NewFlagSet("", pflag.ContinueOnError)
	shared.SortFlags = false
	f.request.add(shared)
	shared.VisitAll(func(flag *pflag.Flag) {
		// Each run has its own folder, and nothing that callers can fetch may show a secret.
		if flag.Name != "out" && flag.Name != "update-snapshots" && flag.Name != "unredacted" {
			flags.AddFlag(flag)
		}
	})
	f.browser.add(flags)
	f.cluster.add(flags, "send the runs to workers, through the Temporal server at `HOST:PORT`")
	flags.StringVar(&f.request.Store, "store", "", "bring the workers' pictures and downloads into the reports, through `s3://BUCKET/PREFIX`")
	return command
}

// refuseSecondLedger notices a start from another working folder, where the default --data knows of no row that was sent.
func refuseSecondLedger(dir, data string) error {
	isUsed := func(data string) bool { return safefile.IsFile(filepath.Join(data, serve.DatabaseFile)) }
	for dir, last := safefile.Abs(dir), ""; dir != last && !isUsed(data); dir, last = filepath.Dir(dir), dir {
		if other := filepath.Join(dir, data); isUsed(other) {
			return fault.BadUsage("%s may hold the ledger of these flows, and a new one in %s would send their rows again", other, safefile.Abs(data)).
				WithHint("go on with it by --data %s, or start a new one by --data %s", suggest.ShellWord(other), data)
		}
	}
	return nil
}

func (f *serveFlags) resolve(c *console) (options serve.Options, err error) {
	options = f.Options
	const mostDays = 100 * 365
	switch {
	case f.Data == "":
		// An unset variable must not start a server with an empty ledger.
		return options, fault.BadUsage("--data is empty").WithHint("name a folder for the server's data")
	case f.Workers < 0 || f.request.Workers < 1 || f.MaxQueued < 1:
		return options, fault.BadUsage("--workers, --row-workers and --max-queued count from 1").WithHint("give a count, or leave the flag out")
	case f.keepDays < 0 || f.keepDays > mostDays:
		return options, fault.BadUsage("--keep-days cannot be %d", f.keepDays).WithHint("give a count of days, or 0 to keep every run")
	case f.request.Store != "" && !f.cluster.given():
		return options, fault.BadUsage("--store brings files from workers, and this server has none").WithHint("add --temporal HOST:PORT, or leave out --store")
	}
	if options.Request, err = f.request.resolve(c); err != nil {
		return options, err
	}
	if f.cluster.given() {
		options.Request.Cluster, err = f.cluster.cluster()
	}
	options.Workers, options.Keep = cmp.Or(f.Workers, suite.DefaultWorkers()), time.Duration(f.keepDays)*24*time.Hour
	options.Token, options.Verbs, options.Log = strings.TrimSpace(options.Request.Getenv("RPA_TOKEN")), c.verbDefs(), c.stderr
	return options, err
}

func (f *serveFlags) serve(ctx context.Context, c *console) error {
	options, err := f.resolve(c)
	if err != nil {
		return err
	}
	if options.Runner, err = f.browser.newRunner(c, options.Request.Getenv, c.note); err != nil {
		return err
	}
	defer options.Runner.Close()
	server, err := serve.Open(options)
	if err != nil {
		return err
	}
	// The token is not written into a service's log at every start.
	switch {
	case options.Token != "":
		fmt.Fprintf(c.stdout, "Serving %s at %s with the token in RPA_TOKEN\n", f.Dir, server.URL)
	case server.NewToken || isTerminal(c.stdout):
		fmt.Fprintf(c.stdout, "Serving %s at %s/?token=%s\n", f.Dir, server.URL, url.QueryEscape(server.Token))
	default:
		fmt.Fprintf(c.stdout, "Serving %s at %s with the token in %s\n", f.Dir, server.URL, filepath.Join(f.Data, serve.TokenFile))
	}
	fmt.Fprintf(c.stdout, "The history and the ledger are in %s\n", safefile.Abs(f.Data))
	return server.Serve(ctx)
}
