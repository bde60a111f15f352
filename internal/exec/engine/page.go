package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Page runs steps one at a time: on a page that Open made, or on that of a paused flow. It is not safe for concurrent use.
type Page struct {
	walker *walker
	// paused is true for the page of a paused flow, whose results list only the flow's own steps.
	paused bool
	// edit is the result of the last Reload.
	edit *edit
}

// Open opens a page with the settings, secrets and session of the job's flow, and runs none of its steps.
func (e *Engine) Open(ctx context.Context, j job.Job) (*Page, error) {
	header := result.Flow{Name: j.Flow.Name, File: j.Flow.File, Dir: j.Dir}
	a := &jobRun{engine: e, job: j, events: eventlog.Begin(e.options.Out, header, &e.redactor, e.options.OnEvent)}
	r := &flowRun{jobRun: a, engine: e, events: a.events}
	env, err := a.newEnv(j.Flow, j.Inputs)
	if err = cmp.Or(err, a.events.Err()); err == nil {
		err = r.open(ctx, flowPlan{flow: j.Flow, inputs: j.Inputs, sessionInputs: j.SessionInputs}, env)
	}
	if err != nil {
		a.events.End(func(flow *result.Flow) { a.setOutcome(ctx, flow, err) })
		return nil, err
	}
	env.Page = stepenv.PageOf(r.shared.Page)
	w := r.newWalker(j.Flow, env, inherited{timeout: cmp.Or(e.options.Timeout, j.Flow.Timeout), fallback: e.options.Fallback})
	r.addHandlers(w, e.graphOf(j.Flow).Handlers)
	return &Page{walker: w}, nil
}

// Close closes a page that Open made. The result lists its steps, and passes whether they did or not.
func (p *Page) Close(ctx context.Context) result.Flow {
	w := p.walker
	w.run.saveCaptures(ctx, w.flow.File)
	w.page.Close()
	w.flow.Run.CloseMailboxes()
	return w.events.End(func(flow *result.Flow) { w.run.jobRun.setOutcome(ctx, flow, w.events.Err()) })
}

// Session is the page's browser context.
func (p *Page) Session() *browser.Session { return p.walker.page }

// Failure describes an error of this page, with secrets redacted.
func (p *Page) Failure(err error) result.Failure {
	failure := failureOf(err)
	if p.paused {
		failure = fault.From(err).Failure()
	}
	return secret.Clean(&p.walker.engine.redactor, *failure)
}

// Step runs one step that is given as YAML.
func (p *Page) Step(ctx context.Context, text string) error {
	w := p.walker
	loader, err := w.engine.loader()
	if err != nil {
		return err
	}
	step, err := loader.ParseStep(filepath.Join(w.engine.options.Dir, "step"), text)
	if err != nil {
		return err
	}
	if !p.paused {
		return p.Play(ctx, step)
	}
	if step.Verb == spec.VerbSteps || step.Verb == spec.VerbBreak || step.Verb == spec.VerbUse {
		return fault.Failed("%s cannot be run from the prompt", step.Verb)
	}
	ctx = browser.WithCallTimeout(ctx, w.defaults.timeout)
	// What a person types may be the very action that must not happen twice.
	step.Once = step.Once || w.run.jobRun.job.Guarded && w.engine.verbs[step.Verb].Def.Acts
	options, err := w.resolveOptions(ctx, step)
	if err == nil {
		w.events.Warn("this step was typed at the prompt, and is not in the flow: " + text)
		err = w.runWithRetries(ctx, step, options)
	}
	return err
}

// Eval shows an expression's value.
func (p *Page) Eval(ctx context.Context, expression string) (string, error) {
	flow := p.walker.flow
	ctx = browser.WithCallTimeout(ctx, p.walker.defaults.timeout)
	value, err := flow.Eval.Eval(ctx, expression)
	if err != nil {
		return "", flow.Run.ExplainMiss(ctx, err)
	}
	return flow.Run.Show(value), nil
}

// Find describes and highlights the one element that a target matches.
func (p *Page) Find(ctx context.Context, text string) (string, error) {
	w := p.walker
	ctx = browser.WithCallTimeout(ctx, w.defaults.timeout)
	wanted, err := p.Target(ctx, text)
	if err != nil {
		return "", err
	}
	matches, err := w.page.Find(ctx, wanted, browser.Query{})
	switch {
	case err != nil:
		return "", err
	case matches.Count == 0:
		return "", w.page.Suggestions.Explain(ctx, fault.Failed("nothing visible matches"), wanted, matches)
	case matches.Count > 1:
		return "", matches.Several(wanted)
	}
	element := matches.Elements[0]
	if err := element.Reveal(ctx); err != nil {
		return "", err
	}
	centre, err := element.Centre(ctx)
	if err != nil {
		return "", err
	}
	return w.engine.redactor.Text(fmt.Sprint(element)), w.page.Screen.Highlight(ctx, centre)
}

// parseTarget reads only a map or a quoted text as YAML, so that #save is a selector and not a comment.
func (p *Page) parseTarget(text string) (any, error) {
	if text != "" && !strings.ContainsAny(text[:1], `{"'`) {
		return text, nil
	}
	loader, err := p.walker.engine.loader()
	if err != nil {
		return nil, err
	}
	value, err := loader.ParseTarget("target", text)
	if err != nil {
		return nil, err
	}
	return value.Spelled(), nil
}
