package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/s3"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// ClientOptions set up one run on a cluster.
type ClientOptions struct {
	Server
	// Dir is the run's working folder, or empty for the process's.
	Dir string
	// Store is s3://BUCKET/PREFIX, or empty. Out is the results folder, which gets the workers' files from there.
	Store, Out string
	// Environment is the one that the flows were loaded in.
	Environment string
	// NewSettings says that Settings hold one that a worker of format 1 would ignore.
	NewSettings bool
	// UntrustedInputs keeps a server's caller from choosing the files that travel.
	UntrustedInputs bool
	// Settings go to each worker's NewRunner as they are. They enter Temporal's history.
	Settings json.RawMessage
	// OnEvent gets each job's start, pauses and end, and notes on the cluster.
	OnEvent func(result.Event)
	// OnPause asks a person to approve a worker's pause step. It may be nil.
	OnPause func(context.Context, result.Pause) (bool, error)
}

// Client is a job.Runner and a job.Attacher whose jobs run on workers.
type Client struct {
	options  ClientOptions
	run, cwd string
	server   client.Client
	// store is nil without ClientOptions.Store.
	store     *s3.Store
	hasWorker bool
	locks     lockfile.Store
	// sources is filled by Prepare, and only read from then on.
	sources map[*spec.Flow][]source
	sent    sync.Map
	noted   sync.Map
}

// NewClient connects at the first Prepare, so that a mistake in a flow is reported without a server.
func NewClient(options ClientOptions) *Client {
	run := time.Now().UTC().Format("20060102-150405-") + rand.Text()[:8]
	return &Client{options: options, run: run, cwd: portable(options.Dir), sources: map[*spec.Flow][]source{}}
}

// Close leaves no job running unless Run or Attach is still waiting for it.
func (c *Client) Close() {
	if c.server != nil {
		c.server.Close()
	}
}

// Prepare checks a flow's locks and reads its files. Secrets are checked on the workers.
func (c *Client) Prepare(flow *spec.Flow) (err error) {
	for owner := flow; owner != nil; owner = owner.Session {
		if _, err := c.locks.Open(owner); err != nil {
			return err
		}
	}
	for _, path := range sources(flow) {
		data, err := readLimited(path)
		if err != nil {
			return err
		}
		c.sources[flow] = append(c.sources[flow], source{path: path, data: data})
	}
	if c.server != nil {
		return nil
	}
	if c.options.Store != "" {
		if c.store, err = s3.New(c.options.Store, c.options.Getenv); err != nil {
			return err
		}
	}
	if c.server, c.hasWorker, err = c.options.dial(context.Background(), ""); err != nil || c.store == nil {
		return err
	}
	return c.store.Check(context.Background(), c.run)
}

// Run sends a job to the queue and waits for it. When ctx ends, the job is cancelled.
func (c *Client) Run(ctx context.Context, j job.Job) result.Flow {
	return c.watched(j, func() result.Flow {
		sent, err := c.request(ctx, j)
		if err == nil {
			// A request that met an outage may have arrived all the same.
			if err = c.start(ctx, workflowID(j), jobWorkflow, sent); err == nil || transient(err) {
				return c.await(ctx, j, err == nil)
			}
			err = c.options.unreachable(err)
		}
		if ctx.Err() != nil {
			return ended(result.Interrupted, fault.Failed("not started: the run was interrupted"))
		}
		return ended(result.Errored, fault.From(err))
	})
}

// Attach waits for a job that an earlier client sent.
func (c *Client) Attach(ctx context.Context, j job.Job) result.Flow {
	return c.watched(j, func() result.Flow { return c.await(ctx, j, true) })
}

func workflowID(j job.Job) string { return "rpa-job-" + j.ID }

func (c *Client) watched(j job.Job, run func() result.Flow) result.Flow {
	if !c.hasWorker {
		c.note("no worker is on the queue %q yet; start one with: rpa worker --temporal %s --queue %[1]s", c.options.queue(), c.options.Address)
	}
	event := result.Event{Time: time.Now(), Type: result.FlowStarted, Flow: j.Flow.Name, File: j.Flow.File, Row: j.Row}
	c.options.OnEvent(event)
	flow := run()
	flow.Name, flow.File = cmp.Or(flow.Name, j.Flow.Name), j.Flow.File
	if j.Row > 0 {
		flow.Row = &j.Row
	}
	event.Time, event.Type, event.Result = time.Now(), result.FlowFinished, new(flow)
	c.options.OnEvent(event)
	return flow
}

// note reports a message only once in a run.
func (c *Client) note(format string, args ...any) {
	if _, said := c.noted.LoadOrStore(format, true); !said {
		c.options.OnEvent(result.Event{Time: time.Now(), Type: result.RunNote, Message: fmt.Sprintf(format, args...)})
	}
}

func (c *Client) noteOutage() {
	c.note("Temporal at %s does not answer; waiting for it", c.options.Address)
}

func (c *Client) request(ctx context.Context, j job.Job) (jobRequest, error) {
	request := jobRequest{
		Version: 1, Run: c.run, Cwd: c.cwd, Flow: portable(j.Flow.File),
		Row: j.Row, Key: j.Key, Dir: j.Dir, Repeatable: j.Guarded || j.Row == 0, Asks: c.asks(j.Flow),
	}
	request.Settings, request.Environment = c.options.Settings, c.options.Environment
	if c.options.NewSettings || request.Environment != "" {
		request.Version = wireVersion
	}
	var errs [4]error
	request.Files, errs[0] = c.pack(ctx, j)
	request.Inputs, errs[1] = json.Marshal(j.Inputs)
	request.SessionInputs, errs[2] = json.Marshal(j.SessionInputs)
	if c.store != nil {
		request.Version, request.Store = wireVersion, c.store.Address
		errs[3] = c.storeInputs(ctx, &request)
	}
	if encoded, _ := json.Marshal(request); len(encoded) > maxPayload {
		return request, fault.BadUsage("the inputs are too large for Temporal: with the flow's files they take %d KB, and the limit is %d KB", len(encoded)/1000, maxPayload/1000).
			WithHint("add --store, or make a long list into a table, with a row for each item")
	}
	return request, cmp.Or(errs[:]...)
}

// start may be repeated: a workflow's ID is never taken twice.
func (c *Client) start(ctx context.Context, id, workflow string, input any) error {
	options := client.StartWorkflowOptions{ID: id, TaskQueue: c.options.queue(), WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE}
	return retry(ctx, c.noteOutage, func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		defer cancel()
		_, err := c.server.ExecuteWorkflow(ctx, options, workflow, input)
		return err
	})
}

// await waits for a job's workflow. Started is false where the request to start it got no answer.
func (c *Client) await(ctx context.Context, j job.Job, started bool) result.Flow {
	var outcome jobResult
	stopAnswering := c.answerPauses(ctx, j)
	err := retry(ctx, c.noteOutage, func() error { return c.server.GetWorkflow(ctx, workflowID(j), "").Get(ctx, &outcome) })
	stopAnswering()
	if err != nil && ctx.Err() != nil {
		outcome, err = c.cancel(context.WithoutCancel(ctx), workflowID(j))
	}
	switch gone := is[*serviceerror.NotFound](err); {
	case gone && !started:
		outcome = jobResult{Cancelled: true}
	case gone:
		return ended(result.InDoubt, fault.Failed("Temporal has no record of it: it was never sent, or its history has expired"))
	case err != nil:
		return ended(result.InDoubt, fault.Failed("Temporal cannot say how it ended").With("workflow", workflowID(j)).With("reason", err.Error()))
	}
	fetchErr := c.fetchResult(context.WithoutCancel(ctx), &outcome.workerResult)
	flow := outcome.flow()
	if fetchErr = cmp.Or(fetchErr, c.fetchFiles(context.WithoutCancel(ctx), &flow, outcome.Files)); fetchErr != nil {
		flow.Warnings = append(flow.Warnings, "the worker's files were not fetched: "+fetchErr.Error())
	}
	if outcome.Reached != "" && j.OnOnce != nil {
		if err := j.OnOnce(context.WithoutCancel(ctx), outcome.Reached); err != nil {
			flow.Warnings = append(flow.Warnings, err.Error())
		}
	}
	flow.Warnings = append(flow.Warnings, c.mergeLocks(j.Flow, outcome.Locks)...)
	return flow
}

// mergeLocks merges what a worker has learned into the client's lock files.
func (c *Client) mergeLocks(flow *spec.Flow, changes []lockChange) (warnings []string) {
	for _, change := range changes {
		for owner := flow; owner != nil; owner = owner.Session {
			if portable(owner.File) != change.Flow {
				continue
			}
			if err := c.locks.Merge(owner, change.Before, change.After); err != nil {
				warnings = append(warnings, err.Error())
			}
		}
	}
	return warnings
}

func ended(status result.Status, why *fault.Error) result.Flow {
	return result.Flow{Status: status, Error: why.Failure()}
}

// flow is the result that a jobResult stands for.
func (r jobResult) flow() (flow result.Flow) {
	if r.Result != nil {
		if err := jsonvalue.Unmarshal(r.Result, &flow); err != nil {
			return ended(result.InDoubt, fault.Failed("its worker's result cannot be read").WithHint("use the same release of rpa on the client and the workers"))
		}
		jsonvalue.Settle(flow.Outputs)
	}
	switch {
	case r.Reached != "" && r.Result == nil, r.Reached != "" && r.Unsure:
		flow.Status, flow.Error = result.InDoubt, fault.Failed("%s after it reached its `once` step", cmp.Or(r.Problem, "it was cancelled")).Failure()
	case r.Unsure:
		flow.Status, flow.Error = result.InDoubt, fault.Failed("%s midway, and the flow marks no step `once` to tell how far it got", r.Problem).Failure()
	case r.Cancelled && r.Result == nil:
		return ended(result.Interrupted, fault.Failed("the run was interrupted before a worker finished it"))
	case r.Result == nil, r.Abandoned && !r.Cancelled:
		flow.Status, flow.Error = result.Errored, fault.Broken("%s, in each of %d tries", r.Problem, r.Lost).WithHint("look at the workers' output and memory").Failure()
	case r.Lost > 0:
		flow.Warnings = append(flow.Warnings, "a job ran again on another worker, because "+r.Problem)
	}
	return flow
}
