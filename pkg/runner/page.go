package runner

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

// Page is an open browser page that takes one step at a time. Calls made at once wait their turn.
// Their errors are of type *PageError, or ErrClosed.
type Page struct {
	mutex sync.Mutex
	page  *engine.Page
	// open ends when the page is closed, which interrupts the call in progress.
	open   context.Context
	cancel context.CancelFunc
	// release frees what Open took. A paused flow's page has none, as the flow owns it.
	release func() result.Flow
}

// PageError is the failure of a call to a Page, with secrets redacted.
type PageError struct{ Failure result.Failure }

func (e *PageError) Error() string { return e.Failure.Message }

// Open opens a blank page in a browser context of its own, which lasts until it or the Runner is closed.
//
// Paths may name one flow, whose settings, inputs, secrets and session then apply; its steps do not run.
// Events and pictures go into a folder under Out, or are discarded where Out is empty. No lock file is written.
// The fields about suites, batches, clusters and reports, and OnFailure, do not apply.
func (r *Runner) Open(ctx context.Context, request Request) (_ *Page, err error) {
	ctx, done, err := r.begin(ctx)
	if err != nil {
		return nil, err
	}
	cleanUp := done
	defer func() {
		if err != nil {
			cleanUp()
		}
	}()
	if request, err = request.resolve(r.getenv); err != nil {
		return nil, err
	}
	folder, err := makePageFolder(request.Out)
	if err != nil {
		return nil, fault.Broken("the page's folder could not be made: %w", err)
	}
	if request.Out == "" {
		cleanUp = func() { _ = os.RemoveAll(folder); done() }
	}
	request.Out = filepath.Dir(folder)
	j, err := pageJob(request, steps.Defs(r.local.Verbs), folder)
	if err != nil {
		return nil, err
	}
	j.ID, j.Dir = request.ID, filepath.Base(folder)
	opened, err := r.local.NewEngine(request.engineOptions()).Open(ctx, j)
	if err != nil {
		return nil, err
	}
	p := newPage(r.open, opened)
	p.release = sync.OnceValue(func() result.Flow {
		defer cleanUp()
		return opened.Close(context.WithoutCancel(ctx))
	})
	context.AfterFunc(p.open, func() { p.Close() })
	return p, nil
}

// makePageFolder makes a new folder under out, or under the system's temporary folder.
func makePageFolder(out string) (string, error) {
	if out != "" {
		if err := os.MkdirAll(out, 0o755); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(out, "page-")
}

func pageJob(request Request, verbs []spec.VerbDef, folder string) (job.Job, error) {
	if len(request.Paths) > 0 {
		return suite.SingleJob(request.suiteOptions(verbs))
	}
	empty := &spec.Value{Kind: spec.KindMap}
	return job.Job{Inputs: request.Inputs, Flow: &spec.Flow{
		Name: "page", File: filepath.Join(folder, "page.yaml"), Timeout: spec.DefaultTimeout, Browser: empty, Vision: empty, Outputs: empty,
	}}, nil
}

func newPage(parent context.Context, page *engine.Page) *Page {
	p := &Page{page: page}
	p.open, p.cancel = context.WithCancel(parent)
	return p
}

// Step runs one step, written as in a flow: `click: {role: button, name: Save}`. The page stays open after a failure.
func (p *Page) Step(ctx context.Context, step string) error {
	_, err := p.call(ctx, func(ctx context.Context) (string, error) { return "", p.page.Step(ctx, step) })
	return err
}

// Eval shows the value of an expression such as `text("h1")`, as messages do: quoted, shortened and redacted.
func (p *Page) Eval(ctx context.Context, expression string) (string, error) {
	return p.call(ctx, func(ctx context.Context) (string, error) { return p.page.Eval(ctx, expression) })
}

// Find describes and highlights the one visible element that a target matches. None, or several, is an error.
func (p *Page) Find(ctx context.Context, target string) (string, error) {
	return p.call(ctx, func(ctx context.Context) (string, error) { return p.page.Find(ctx, target) })
}

func (p *Page) call(ctx context.Context, run func(context.Context) (string, error)) (string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.open.Err() != nil {
		return "", ErrClosed
	}
	ctx, cancel := alsoEndedBy(ctx, p.open)
	defer cancel()
	text, err := run(ctx)
	if err != nil {
		return "", &PageError{p.page.Failure(err)}
	}
	return text, nil
}

// Close closes a page that Open made, and returns the steps that it ran. It may be called again.
func (p *Page) Close() result.Flow {
	p.cancel()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.release == nil {
		return result.Flow{}
	}
	return p.release()
}

// Paused is a flow that waits at a failed step.
type Paused struct {
	// Page can be used until OnFailure returns.
	Page    *Page
	Failure result.Failure
	// Sent is whether the step's action has reached the page, and Once whether it must not happen twice.
	Sent, Once bool
}

// Decision says how a paused flow goes on.
type Decision int

const (
	// Stop lets the step fail and the flow run its finally. No further flow or row starts.
	Stop = Decision(engine.Stop)
	// Retry runs the step again, even if its action had reached the page.
	Retry = Decision(engine.Retry)
	// Skip goes on as if the step had been left out.
	Skip = Decision(engine.Skip)
	// Continue goes on as continue_on_error does: the flow fails at its end.
	Continue = Decision(engine.Continue)
	// Fail is Stop for this flow or row alone: the next one starts.
	Fail = Decision(engine.Fail)
)

func ask(ctx context.Context, onFailure func(context.Context, Paused) Decision, paused engine.Paused) engine.Decision {
	page := newPage(ctx, paused.Page)
	defer page.Close()
	return engine.Decision(onFailure(ctx, Paused{Page: page, Failure: paused.Failure, Sent: paused.Sent, Once: paused.Once}))
}
