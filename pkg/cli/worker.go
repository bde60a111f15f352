package cli

import (
	"cmp"
	"context"
	"log"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/pkg/runner/temporal"
)

type workerFlags struct {
	cluster  clusterFlags
	browser  browserFlags
	slots    int
	out      string
	envFiles []string
}

func newWorker(c *console) *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use:   "worker",
		Short: "Run the flows and rows that `rpa run --temporal` sends to a queue",
		Long: `Run the flows and rows that "rpa run --temporal" sends to a queue.

A worker runs any flow that reaches its queue, with its own environment, files
and network. Join only a server whose clients you would give a shell here.`,
		Example: `  rpa worker --temporal localhost:7233
  rpa worker --temporal temporal.internal:7233 --queue billing --workers 4 --env-file portal.env`,
		Args: needs("no arguments: flows come from the queue", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error { return f.work(command.Context(), c) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	f.cluster.add(flags, "the Temporal server, as `HOST:PORT`")
	flags.IntVar(&f.slots, "workers", 0, "how many flows or rows run here at once (default: by the processors)")
	flags.StringVar(&f.out, "out", "rpa-results", "the `folder` for the events and pictures of what runs here")
	flags.StringArrayVar(&f.envFiles, "env-file", nil, "read variables, such as secrets, from this `file`; the environment's own win")
	f.browser.add(flags)
	return command
}

func (f *workerFlags) work(ctx context.Context, c *console) error {
	getenv, err := withEnvFiles(c.getenv, f.envFiles)
	switch {
	case err != nil:
		return err
	case f.cluster.server.Address == "":
		return fault.BadUsage("worker needs a Temporal server").WithHint("add --temporal HOST:PORT")
	}
	lines := log.New(c.stdout, "", log.LstdFlags)
	logLine := func(line string) { lines.Print(line) }
	r, err := f.browser.newRunner(c, getenv, logLine)
	if err != nil {
		return err
	}
	defer r.Close()
	return f.cluster.server.Work(ctx, r, temporal.WorkerOptions{Workers: f.slots, Out: cmp.Or(f.out, "."), Getenv: getenv, Log: logLine})
}
