package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// stopGrace is how long jobs may go on after the worker was told to stop, and then how long their finally may.
	stopGrace = 30 * time.Second
	// idleTimeout is how long a run's files and logins are kept after its last job.
	idleTimeout = 2 * time.Minute
)

// WorkerOptions set up a worker.
type WorkerOptions struct {
	Server
	// Slots is how many jobs run at once.
	Slots int
	// Out gets a folder of events and pictures for each run.
	Out   string
	Verbs []spec.VerbDef
	// NewRunner makes the runner for one client's run, from ClientOptions.Settings.
	// OwnFile gives the path of the worker's own copy of a file of secrets.
	NewRunner func(settings json.RawMessage, out string, ownFile func(string) string) (job.Runner, error)
	// Ready is called before the first job, since a worker with no browser would quickly fail every job in the queue.
	Ready func(context.Context) error
	// Log takes a line for the person who looks after the worker.
	Log func(line string)
}

// jobWorker is a running worker.
type jobWorker struct {
	WorkerOptions
	name   string
	server client.Client
	// scratch holds the files that clients have sent.
	scratch string
	// abandon ends when the grace period after a stop is over.
	abandon context.Context

	mu   sync.Mutex
	runs map[string]*workspace
}

// Work takes jobs from the queue until ctx ends, and then lets those under way finish.
func Work(ctx context.Context, options WorkerOptions) (err error) {
	host, _ := os.Hostname()
	abandon, endGrace := context.WithCancel(context.WithoutCancel(ctx))
	defer endGrace()
	s := &jobWorker{WorkerOptions: options, name: fmt.Sprintf("%s-%d", host, os.Getpid()), abandon: abandon, runs: map[string]*workspace{}}
	if s.server, _, err = s.dial(ctx, s.name); err != nil {
		return err
	}
	defer s.server.Close()
	if err := s.Ready(ctx); err != nil {
		return err
	}
	if err := s.makeFolders(); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()

	// Workflows have a poller of their own, so that it can answer the last jobs' once steps while the worker stops.
	fatal := make(chan error, 2)
	onFatal := func(err error) { fatal <- err }
	workflows := worker.New(s.server, s.queue(), worker.Options{LocalActivityWorkerOnly: true, DisableEagerActivities: true, StickyScheduleToStartTimeout: time.Second, OnFatalError: onFatal})
	workflows.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	workflows.RegisterWorkflowWithOptions(holdChunk, workflow.RegisterOptions{Name: chunkWorkflow})
	jobs := worker.New(s.server, s.queue(), worker.Options{
		DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: s.Slots,
		WorkerStopTimeout: 2 * stopGrace, OnFatalError: onFatal,
	})
	jobs.RegisterActivityWithOptions(s.run, activity.RegisterOptions{Name: runActivity})
	for _, poller := range []worker.Worker{workflows, jobs} {
		if err := poller.Start(); err != nil {
			return s.unreachable(err)
		}
		defer poller.Stop()
	}
	s.Log(fmt.Sprintf("worker %s takes jobs from the queue %q at %s, %d at a time; their files go to %s", s.name, s.queue(), s.Address, s.Slots, s.Out))
	select {
	case err := <-fatal:
		return s.unreachable(err)
	case <-ctx.Done():
		s.Log(fmt.Sprintf("stopping: jobs under way have %s to finish", stopGrace))
		time.AfterFunc(stopGrace, endGrace)
		return nil
	}
}

func (s *jobWorker) makeFolders() (err error) {
	if s.Out, err = filepath.Abs(s.Out); err == nil {
		err = os.MkdirAll(s.Out, 0o755)
	}
	if err == nil {
		s.scratch, err = os.MkdirTemp("", "rpa-worker-")
	}
	if err == nil {
		// A flow that came with no project file must not find one of this machine's.
		err = os.WriteFile(filepath.Join(s.scratch, safefile.ProjectFile), []byte("{}\n"), 0o600)
	}
	if err != nil {
		return fault.Broken("the worker cannot make its folders: %w", err).WithHint("free some space, or give --out a folder that you can write to")
	}
	return nil
}

// run is the activity. Every outcome is in its result, since an error would count as a lost worker.
func (s *jobWorker) run(ctx context.Context, request jobRequest) (workerResult, error) {
	l := &link{server: s.server, info: activity.GetInfo(ctx), try: request.Try}
	jobCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.abandon, cancel)()
	defer l.heartbeat(ctx, cancel)()

	sent, noted := s.execute(jobCtx, request, l), false
	err := l.deliver(ctx, sent, func() {
		if !noted {
			s.Log("Temporal does not answer; keeping the result of " + filepath.Join(request.Run, request.Dir) + " until it does")
		}
		noted = true
	})
	if err != nil {
		// The SDK tries once more. It is in vain where the job has ended or has gone to another worker.
		s.Log(fmt.Sprintf("Temporal did not take the result of %s: %v", filepath.Join(request.Run, request.Dir), err))
		return sent, nil
	}
	return workerResult{}, activity.ErrResultPending
}

func (s *jobWorker) execute(ctx context.Context, request jobRequest, l *link) (sent workerResult) {
	var flow result.Flow
	var made []string
	encode := func(flow *result.Flow) ([]byte, error) { return json.Marshal(flow) }
	space, err := s.enter(ctx, &request)
	if err == nil {
		defer s.leave(space)
		encode = space.encodeForClient
		j := job.Job{OnOnce: l.claim, OnFile: func(path string) { made = append(made, path) }}
		if request.Asks {
			j.OnPause = func(ctx context.Context, pause result.Pause) (bool, error) {
				return l.ask(ctx, space.question(ctx, filepath.Join(s.Out, request.Run), pause))
			}
		}
		flow, sent.Locks, err = space.run(ctx, request, j)
	}
	if err != nil {
		flow = ended(result.Errored, s.withWorkerName(err))
	}
	flow.Worker = &result.Worker{Name: s.name, Out: filepath.Join(s.Out, request.Run)}
	sent.Abandoned = flow.Status == result.Interrupted || ctx.Err() != nil && flow.Status != result.Passed && flow.Status != result.Skipped
	s.Log(fmt.Sprintf("%s  %s  %s", flow.Status, filepath.Join(request.Run, request.Dir), time.Duration(flow.DurationMS)*time.Millisecond))
	if err == nil && space.store != nil {
		// An interrupted job's pictures are wanted too.
		ctx := context.WithoutCancel(ctx)
		if sent.Files, err = storeFiles(ctx, space.store, request.Run, &flow, made); err == nil {
			err = storeResult(ctx, space.store, request.Run, &sent, &flow, encode)
		}
		if err == nil {
			return sent
		}
		sent.Files, flow.Warnings = nil, append(flow.Warnings, "the worker kept the flow's files: "+err.Error())
	}
	sent.setResult(&flow, maxPayload, encode)
	return sent
}

// withWorkerName says on which worker a job could not start.
func (s *jobWorker) withWorkerName(err error) *fault.Error {
	problem := fault.From(err)
	if missing, ok := errors.AsType[spec.Diagnostics](err); ok && problem.Hint == "" {
		problem = problem.WithHint("on the worker: %s", missing[0].Hint)
	}
	return problem.With("worker", s.name)
}
