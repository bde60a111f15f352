// Package engine runs one job: it opens a page and walks the flow's graph. Apart from blocks, it treats all verbs alike.
package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/limits"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
	"github.com/rpa/rpa/pkg/vision"
)

// Options are what all jobs of a run share. BaseURL, Timeout and Model override the flow's own.
type Options struct {
	// Verbs are all the verbs, the built-in ones included.
	Verbs []steps.Verb
	// Dir is the folder that relative output paths start from, or empty for the process's working folder.
	Dir string
	// Out is the results folder.
	Out         string
	BaseURL     string
	Timeout     time.Duration
	FlowTimeout time.Duration
	Model       string
	// Device replaces every flow's device and viewport.
	Device string
	// Environment is the one that the flows were loaded in. A worker needs it to load them again.
	Environment string
	// MaxModelCalls bounds the whole run: 0 is no bound, and less than 0 allows none.
	MaxModelCalls    int
	Fallback         locate.Fallback
	Frozen           bool
	PictureEveryStep bool
	UpdateSnapshots  bool
	// Trace and HAR capture each flow. One that has secrets gets a trace only with Unredacted.
	Trace, HAR, Unredacted bool
	// Inputs are those that the person who started the run gave.
	Inputs map[string]any
	// UntrustedInputs says that a server's caller gave them, who may choose no file. The values of SecretInputs are redacted.
	UntrustedInputs bool
	SecretInputs    []string
	// Getenv reads secrets and the model providers' settings. It is os.Getenv where nil.
	Getenv func(string) string
	// OwnFile maps the path of a secret's file or a saved login to the file that a worker has in its place. It may be nil.
	OwnFile func(path string) string
	// OnEvent is called from the goroutine of each job. It may be nil.
	OnEvent func(result.Event)
	// Confirm asks a person about an action that the model flagged. Without it, such an action fails.
	Confirm func(ctx context.Context, question string) (bool, error)
	// OnPause asks a person to approve a pause step. It may be nil.
	OnPause func(context.Context, result.Pause) (bool, error)
	// OnFailure holds a flow at a failed step until a person has decided. It may be nil.
	OnFailure func(context.Context, Paused) Decision
	// OnFailedPage may read the page as a failed step left it, for a few seconds. It may be nil.
	OnFailedPage func(context.Context, *browser.Session, *secret.Redactor)
}

// Engine is the job.Runner of this machine.
type Engine struct {
	options  Options
	host     *browser.Host
	limits   *limits.Limits
	verbs    map[string]steps.Verb
	loader   func() (*spec.Loader, error)
	models   *vision.Client
	redactor secret.Redactor
	locks    lockfile.Store
	logins   logins
	// graphs holds a *graph.Graph for each *spec.Flow.
	graphs sync.Map
	// edited holds the *spec.Flow that a person had read again in place of another.
	edited sync.Map
}

// New makes an engine that runs its jobs in the host's browser.
func New(host *browser.Host, options Options) *Engine {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.OwnFile == nil {
		options.OwnFile = func(path string) string { return path }
	}
	if options.OnEvent == nil {
		options.OnEvent = func(result.Event) {}
	}
	options.Fallback = cmp.Or(options.Fallback, locate.Auto)
	e := &Engine{
		options: options, host: host, verbs: map[string]steps.Verb{}, models: vision.NewClient(options.Getenv, options.MaxModelCalls),
	}
	e.loader = sync.OnceValues(func() (*spec.Loader, error) {
		loader, err := spec.NewLoader(steps.Defs(options.Verbs))
		if err != nil {
			return nil, err
		}
		return loader.Confined(e.limits.CheckRead), nil
	})
	if host != nil && host.Limits != nil {
		e.limits = host.Limits
		// A page may show a secret that this flow does not declare.
		for _, allowed := range e.limits.Secrets {
			e.redactor.Add(allowed.Value)
		}
	}
	for _, verb := range options.Verbs {
		e.verbs[verb.Def.Name] = verb
	}
	for _, def := range spec.BlockDefs() {
		e.verbs[def.Name] = steps.Verb{Def: def}
	}
	return e
}

// Prepare implements job.Runner.
func (e *Engine) Prepare(flow *spec.Flow) error {
	based := e.options.BaseURL != ""
	for ; flow != nil; flow = flow.Session {
		based = based || flow.BaseURL != nil
		for _, file := range job.WithUsed(flow) {
			if _, err := e.readSecrets(file); err != nil {
				return err
			}
			if err := refuseRelativeAddress(file); !based && err != nil {
				return err
			}
		}
		if _, err := e.locks.Open(flow); err != nil {
			return err
		}
	}
	return nil
}

// refuseRelativeAddress names the first goto that needs a base URL. Validation cannot, as a flag may give one.
func refuseRelativeAddress(flow *spec.Flow) (err error) {
	flow.Walk(func(step *spec.Step) {
		if step.Verb != "goto" || err != nil {
			return
		}
		if address := step.Args.Get("url"); strings.HasPrefix(address.Text, "/") {
			err = spec.Diagnostics{diagnosticAt(address.Pos, "this address is relative, and there is no base_url", "set base_url in the flow or rpa.yaml, or pass --base-url")}
		}
	})
	return err
}

func diagnosticAt(at spec.Pos, message, hint string) spec.Diagnostic {
	return spec.Diagnostic{File: at.File, Line: at.Line, Col: at.Col, Width: at.Width, Snippet: at.Snippet(), Message: message, Hint: hint}
}

// Start implements job.Starter.
func (e *Engine) Start(ctx context.Context) error { return e.host.Ready(ctx) }

func (e *Engine) graphOf(flow *spec.Flow) *graph.Graph {
	known, found := e.graphs.Load(flow)
	if !found {
		known, _ = e.graphs.LoadOrStore(flow, graph.Compile(flow))
	}
	return known.(*graph.Graph)
}

// Run implements job.Runner.
func (e *Engine) Run(ctx context.Context, j job.Job) result.Flow {
	header := result.Flow{Name: j.Flow.Name, File: j.Flow.File, Dir: j.Dir}
	if j.Row > 0 {
		header.Row = &j.Row
	}
	if j.Key != "" {
		header.Key = &j.Key
	}
	for _, name := range e.options.SecretInputs {
		e.redactor.Add(expr.Format(j.Inputs[name]))
		e.redactor.Add(expr.Format(j.SessionInputs[name]))
	}
	a := &jobRun{engine: e, job: j, events: eventlog.Begin(e.options.Out, header, &e.redactor, e.options.OnEvent)}
	a.madeSecret = len(e.options.SecretInputs) > 0
	outputs, err := a.run(ctx)
	return a.events.End(func(flow *result.Flow) {
		if outputs != nil {
			flow.Outputs = outputs
		}
		a.setOutcome(ctx, flow, cmp.Or(err, a.events.Err()))
		flow.EarlierFailures, flow.Flaky = a.helped, a.helped != nil && flow.Status == result.Passed
	})
}

// jobRun is one job as it runs.
type jobRun struct {
	engine *Engine
	job    job.Job
	events *eventlog.Log
	once   onceState
	// madeSecret is set when an expression gives a secret, as totp does, or an input is one.
	madeSecret bool
	// helped are the failures that a person got the job past.
	helped []result.Failure
	// trusted caches trustedTexts.
	trusted map[string]bool
}

func (a *jobRun) run(ctx context.Context) (_ map[string]any, err error) {
	// A job has a goroutine of its own, in which a panic would end a server with all of its other work.
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Broken("the flow panicked: %v", cause)
		}
	}()
	if err := a.events.Err(); err != nil {
		return nil, err
	}
	if err := a.engine.host.Ready(ctx); err != nil {
		return nil, err
	}
	if limit := a.engine.options.FlowTimeout; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fault.Failed("the flow ran out of its %s", limit).WithHint("raise --flow-timeout"))
		defer cancel()
	}
	return a.runFlow(ctx, flowPlan{flow: a.job.Flow, inputs: a.job.Inputs, sessionInputs: a.job.SessionInputs})
}

// setOutcome turns the flow's error into its status.
func (a *jobRun) setOutcome(ctx context.Context, flow *result.Flow, err error) {
	if skip, skipped := errors.AsType[*stepenv.Skip](err); skipped {
		flow.Status, flow.SkipReason = result.Skipped, skip.Reason
		return
	}
	if flow.Status = statusOf(ctx, err); err == nil {
		return
	}
	flow.Error = failureOf(err)
	if flow.NotSent = a.once.notSent(); a.once.maybeSent() {
		flow.Status = result.InDoubt
	}
}

// outcome is what finally is told of the steps before it.
func (a *jobRun) outcome(ctx context.Context, err error) *expr.Outcome {
	var flow result.Flow
	if a.setOutcome(ctx, &flow, err); flow.Status == result.Skipped && a.once.maybeSent() {
		flow.Status = result.InDoubt // As the suite will report it.
	}
	if flow.Error == nil {
		return &expr.Outcome{Status: string(flow.Status)}
	}
	return &expr.Outcome{Status: string(flow.Status), Error: a.engine.redactor.Text(flow.Error.Message)}
}
