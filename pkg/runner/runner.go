// Package runner validates flows and runs them. The rpa command is built on it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/steps"
)

// Result is the outcome of a run. As JSON it is results.json.
type Result = result.Run

// Event is something that happened during a run.
type Event = result.Event

// ErrClosed is returned by a Runner or a Page that has been closed.
var ErrClosed = errors.New("the runner or its page is closed")

// Config is what all runs of a Runner share. The zero value is the command's defaults.
type Config struct {
	// Verbs are added to the built-in ones.
	Verbs []steps.Verb
	// Getenv reads RPA_BROWSER_PATH, and is the default for Request.Getenv. It is os.Getenv where nil.
	Getenv func(string) string

	// BrowserPath, Headed, Connect and Sandbox are the command's browser flags.
	BrowserPath string
	Headed      bool
	Connect     string
	Sandbox     bool
	// NoDownload makes a missing browser an error, instead of fetching one.
	NoDownload bool
	// OnNote is told of slow set-up work, such as fetching the driver. It may be nil.
	OnNote func(message string)
}

// Runner owns one browser, which starts on first use and again after a crash. It is safe for concurrent use.
type Runner struct {
	local  wiring.Local
	getenv func(string) string

	// open ends when Close is called. The mutex orders that with additions to active.
	mutex  sync.Mutex
	open   context.Context
	cancel context.CancelFunc
	active sync.WaitGroup
}

// Cluster sends a run's flows and rows to workers on other machines. Package temporal makes one.
type Cluster struct{ connect wiring.Connect }

func init() {
	wiring.LocalOf = func(runner any) *wiring.Local { return &runner.(*Runner).local }
	wiring.PageOf = func(page any) *engine.Page { return page.(*Page).page }
	wiring.SessionOf = func(page any) *browser.Session { return page.(*Page).page.Session() }
	wiring.SetServed = func(request any, served *suite.Served) { request.(*Request).served = served }
	wiring.NewCluster = func(connect wiring.Connect) any { return &Cluster{connect} }
}

// New makes a Runner, which the caller must close. It starts nothing yet.
func New(config Config) (*Runner, error) {
	for _, verb := range config.Verbs {
		if verb.Run == nil {
			return nil, fmt.Errorf("the verb %s has no Run function", verb.Def.Name)
		}
	}
	r := &Runner{getenv: config.Getenv}
	if r.getenv == nil {
		r.getenv = os.Getenv
	}
	r.open, r.cancel = context.WithCancel(context.Background())
	r.local = wiring.Local{Verbs: withBuiltins(config.Verbs), Host: browser.NewHost(browser.Options{
		Path: cmp.Or(config.BrowserPath, r.getenv("RPA_BROWSER_PATH")), Headed: config.Headed, Connect: config.Connect,
		Sandbox: config.Sandbox, NoDownload: config.NoDownload, Note: config.OnNote,
	})}
	return r, nil
}

func withBuiltins(verbs []steps.Verb) []steps.Verb { return slices.Concat(steps.Builtins(), verbs) }

// Ready starts the browser now, and returns the reason if it cannot.
func (r *Runner) Ready(ctx context.Context) error {
	ctx, done, err := r.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	return r.local.Host.Ready(ctx)
}

// Run runs the flows of a request. How they ended is in the result: a flow that fails is no error.
// Without a result nothing ran, as for an invalid flow or a missing input or secret.
//
// When ctx ends, the flows in progress run their finally and end as interrupted.
func (r *Runner) Run(ctx context.Context, request Request) (*Result, error) {
	ctx, done, err := r.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	request.Out = cmp.Or(request.Out, "rpa-results")
	if request, err = request.resolve(r.getenv); err != nil {
		return nil, err
	}
	notifier := request.addNotifier(ctx)
	options, plan := request.engineOptions(), request.suiteOptions(steps.Defs(r.local.Verbs))
	plan.OnFlows = notifier.Add
	if request.OnFailure != nil {
		var stopped atomic.Bool
		plan.Quit = stopped.Load
		options.OnFailure = func(ctx context.Context, paused engine.Paused) engine.Decision {
			decision := ask(ctx, request.OnFailure, paused)
			if decision == engine.Stop {
				stopped.Store(true)
			}
			return decision
		}
	}
	if request.Reports {
		plan.Report = func(run *Result) error { return report.Write(request.Out, run) }
	}
	var jobs job.Runner
	if request.Cluster == nil {
		jobs = r.local.NewEngine(options)
	} else {
		remote, err := request.Cluster.connect(options, request.Store)
		if err != nil {
			return nil, err
		}
		defer remote.Close()
		jobs = remote
	}
	run, err := suite.Run(ctx, jobs, plan)
	if run != nil {
		run.ID = request.ID
	}
	notifier.Finish(ctx, run, err)
	return run, err
}

// Close interrupts the runs in progress, waits for their finally, closes open pages and stops the browser.
// It must not be called from a run's callbacks.
func (r *Runner) Close() {
	r.mutex.Lock()
	r.cancel()
	r.mutex.Unlock()
	r.active.Wait()
	r.local.Host.Close()
}

// begin registers work that Close must interrupt and wait for, until done is called.
func (r *Runner) begin(ctx context.Context) (_ context.Context, done func(), _ error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.open.Err() != nil {
		return nil, nil, ErrClosed
	}
	r.active.Add(1)
	ctx, cancel := alsoEndedBy(ctx, r.open)
	return ctx, func() { cancel(); r.active.Done() }, nil
}

// alsoEndedBy returns a child of ctx that is also cancelled when other ends.
func alsoEndedBy(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() { stop(); cancel() }
}
