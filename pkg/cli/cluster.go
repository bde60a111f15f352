package cli

import (
	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/runner/temporal"
)

// clusterFlags say where clients and workers meet.
type clusterFlags struct {
	server temporal.Server
	flags  *pflag.FlagSet
}

func (f *clusterFlags) add(flags *pflag.FlagSet, usage string) {
	f.flags = flags
	flags.StringVar(&f.server.Address, "temporal", "", usage)
	flags.StringVar(&f.server.Queue, "queue", temporal.DefaultQueue, "the `name` of the Temporal task queue")
}

func (f *clusterFlags) given() bool { return f.flags.Changed("temporal") || f.flags.Changed("queue") }

func (f *clusterFlags) cluster() (*runner.Cluster, error) {
	if !f.flags.Changed("temporal") {
		return nil, fault.BadUsage("--queue is a queue of Temporal's").WithHint("add --temporal HOST:PORT")
	}
	for _, local := range []string{"headed", "connect", "debug", "sandbox"} {
		if f.flags.Changed(local) {
			return nil, fault.BadUsage("--%s is about a browser on this machine, and with --temporal the workers have the browsers", local).
				WithHint("leave out one of the two")
		}
	}
	return f.server.Cluster(), nil
}
