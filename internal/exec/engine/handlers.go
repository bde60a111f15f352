package engine

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/graph"
)

// How long to wait for an overlay to fade after its handler ran, so that it does not trigger the handler again.
const fadeLimit = 2 * time.Second

type handler struct {
	node *graph.Node
	// owner is the walker of the flow that declares the handler. The handler shares that flow's vars.
	owner *walker
}

func (r *flowRun) addHandlers(owner *walker, nodes []*graph.Node) {
	for _, node := range nodes {
		r.handlers = append(r.handlers, handler{node, owner})
	}
}

// runHandlers implements stepenv.Run.Handlers.
func (r *flowRun) runHandlers(ctx context.Context) error {
	if r.inHandler {
		return nil
	}
	if err := r.checkSession(ctx); err != nil {
		return err
	}
	for _, h := range r.handlers {
		when, err := h.owner.flow.Eval.ResolveTarget(ctx, h.node.Handler.When.Spelled())
		if err != nil {
			return stepenv.At(h.node.Handler.When.Pos, err)
		}
		gone := func() (bool, error) {
			matches, err := r.shared.Page.Find(ctx, when.Target, browser.Query{Among: browser.Seen, CountOnly: true})
			return matches.Count == 0, err
		}
		absent, err := browser.Poll(ctx, 0, gone)
		if err == nil && !absent {
			if err = r.runHandler(ctx, h); err == nil {
				_, err = browser.Poll(ctx, fadeLimit, gone)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runHandler runs a handler without touching the interrupted step's dialog answers, once guard or effect count.
func (r *flowRun) runHandler(ctx context.Context, h handler) error {
	page := r.shared.Page
	sent, hook := page.Effects.Sent(), page.Effects.BeforeInput(nil)
	defer page.Dialogs.Suspend()()
	r.inHandler, r.nested = true, r.nested+1
	defer func() {
		r.inHandler, r.nested = false, r.nested-1
		r.sentByHandlers += page.Effects.Sent() - sent
		page.Effects.BeforeInput(hook)
	}()
	w := &walker{run: r, engine: r.engine, events: r.events, page: page, flow: h.owner.flow, defaults: h.owner.defaults, storedBy: h.owner.storedBy}
	w.defaults.once = false
	_, err := w.walk(ctx, h.node.Then)
	return err
}
