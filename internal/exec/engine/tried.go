package engine

import (
	"context"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/spec"
)

// Play runs a step of the page's own flow as a run would, with its lock. It may be a block, and the page must not be paused.
func (p *Page) Play(ctx context.Context, step *spec.Step) error {
	w := p.walker
	ctx = browser.WithCallTimeout(ctx, w.defaults.timeout)
	if !w.run.started {
		if err := w.run.watchMailboxes(ctx, w.flow.File, w.flow.Eval); err != nil {
			return err
		}
		w.run.started = true
	}
	_, err := w.walk(ctx, graph.Compile(&spec.Flow{Steps: []*spec.Step{step}}).Start.Next)
	if err != nil {
		w.page.Fields.Forget()
	}
	return err
}

// Try is Play for a step that is in no flow yet. It is never healed, and its fingerprints come back for the flow that it will be in.
func (p *Page) Try(ctx context.Context, step *spec.Step) (*lockfile.Changes, error) {
	w, learned := p.walker, lockfile.Unsaved(&spec.Flow{File: step.Pos.File, Steps: []*spec.Step{step}})
	lock, fallback := w.flow.Run.Lock, w.defaults.fallback
	defer func() { w.flow.Run.Lock, w.defaults.fallback = lock, fallback }()
	w.flow.Run.Lock, w.defaults.fallback = learned, locate.Off
	return learned, p.Play(ctx, step)
}

// Value gives an expression's whole value, with secrets redacted.
func (p *Page) Value(ctx context.Context, expression string) (any, error) {
	flow := p.walker.flow
	ctx = browser.WithCallTimeout(ctx, p.walker.defaults.timeout)
	value, err := flow.Eval.Eval(ctx, expression)
	if err != nil {
		return nil, flow.Run.ExplainMiss(ctx, err)
	}
	return secret.Clean(p.Redactor(), value), nil
}

// Target reads a target that is given as YAML or as a selector, and fills in its values.
func (p *Page) Target(ctx context.Context, text string) (target.Target, error) {
	written, err := p.parseTarget(text)
	if err != nil {
		return target.Target{}, err
	}
	wanted, err := p.walker.flow.Eval.ResolveTarget(ctx, written)
	return wanted.Target, err
}

// Redactor knows the page's secrets.
func (p *Page) Redactor() *secret.Redactor { return &p.walker.engine.redactor }
