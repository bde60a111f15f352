// Package temporal runs flows on workers, through a Temporal server.
// It is a package of its own so that programs that do not use it do not link Temporal's SDK.
package temporal

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/cluster"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/steps"
)

// DefaultQueue is the task queue of a Server that names none.
const DefaultQueue = cluster.DefaultQueue

// Server says where clients and workers meet. Its namespace, TLS and API key come from the TEMPORAL_ variables.
type Server struct {
	// Address is HOST:PORT.
	Address string
	Queue   string
}

func (s Server) with(getenv func(string) string) cluster.Server {
	return cluster.Server{Address: s.Address, Queue: s.Queue, Getenv: getenv, Environ: os.Environ()}
}

// Cluster is the value for runner.Request.Cluster. Each run makes its own connection.
func (s Server) Cluster() *runner.Cluster {
	return wiring.NewCluster(func(options engine.Options, store string) (wiring.Remote, error) {
		encoded, err := json.Marshal(settingsOf(options))
		if err != nil {
			return nil, err
		}
		return cluster.NewClient(cluster.ClientOptions{
			Server: s.with(options.Getenv), Dir: options.Dir, Store: store, Out: options.Out, Settings: encoded, OnEvent: options.OnEvent, OnPause: options.OnPause,
			Environment: options.Environment, NewSettings: options.Device != "" || options.UntrustedInputs, UntrustedInputs: options.UntrustedInputs,
		}), nil
	}).(*runner.Cluster)
}

// WorkerOptions are the flags of `rpa worker`.
type WorkerOptions struct {
	// Workers is how many jobs run at once. At 0 it follows the number of processors.
	Workers int
	// Out gets a folder of events and pictures for each run. It is rpa-results where empty.
	Out string
	// Getenv reads secrets, and the settings of Temporal, a store and the model. It is os.Getenv where nil.
	Getenv func(string) string
	// Log gets a line for each job, and for the start and the stop. It may be nil.
	Log func(line string)
}

// Work runs jobs from the queue with r's browser and verbs until ctx ends, and then lets those in progress finish.
// Close r only after Work has returned.
func (s Server) Work(ctx context.Context, r *runner.Runner, options WorkerOptions) error {
	if options.Workers < 0 {
		return fault.BadUsage("--workers cannot be %d", options.Workers).WithHint("give a count, or leave the flag out")
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Log == nil {
		options.Log = func(string) {}
	}
	local := wiring.LocalOf(r)
	return cluster.Work(ctx, cluster.WorkerOptions{
		Server: s.with(options.Getenv), Slots: cmp.Or(options.Workers, suite.DefaultWorkers()), Out: cmp.Or(options.Out, "rpa-results"),
		Verbs: steps.Defs(local.Verbs), Ready: r.Ready, Log: options.Log,
		NewRunner: func(encoded json.RawMessage, out string, ownFile func(string) string) (job.Runner, error) {
			var settings remoteSettings
			if err := json.Unmarshal(encoded, &settings); err != nil {
				return nil, fault.Broken("the worker cannot read the run's flags").WithHint("use the same release of rpa on the client and the workers")
			}
			run := settings.options()
			run.Out, run.Getenv, run.Model = out, options.Getenv, cmp.Or(run.Model, options.Getenv("RPA_MODEL"))
			run.OwnFile = ownFile
			return local.NewEngine(run), nil
		},
	})
}
