package engine

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/graph"
)

// An overlay that is fading out must not set its handler off again.
const fadeLimit = 2 * time.Second

type handler struct {
	node *graph.Node
	// owner is the walk of the flow that declares it, whose vars it shares.
	owner *walker
}

// addHandlers puts a flow's handlers in force until remove is called.
func (v *visit) addHandlers(owner *walker, nodes []*graph.Node) (remove func()) {
	before := len(v.handlers)
	for _, node := range nodes {
		v.handlers = append(v.handlers, handler{node, owner})
	}
	return func() { v.handlers = v.handlers[:before] }
}

// runHandlers implements stepenv.Run.Handlers.
func (v *visit) runHandlers(ctx context.Context) error {
	if v.inHandler {
		return nil
	}
	for _, h := range v.handlers {
		when, err := h.owner.flow.Eval.ResolveTarget(ctx, h.node.Handler.When.Spelled())
		if err != nil {
			return &stepenv.Placed{Pos: h.node.Handler.When.Pos, Err: err}
		}
		gone := func() (bool, error) {
			matches, err := v.shared.Page.Find(ctx, when.Target, browser.Query{Among: browser.Seen, CountOnly: true})
			return matches.Count == 0, err
		}
		absent, err := browser.Poll(ctx, 0, gone)
		if err == nil && !absent {
			if err = v.runHandler(ctx, h); err == nil {
				_, err = browser.Poll(ctx, fadeLimit, gone)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runHandler keeps what the handler does apart from the step that it interrupts.
func (v *visit) runHandler(ctx context.Context, h handler) error {
	page := v.shared.Page
	sent, patience, hook := page.Sent(), page.Patience(), page.BeforeInput(nil)
	defer page.SetAnswersAside()()
	v.inHandler, v.nested = true, v.nested+1
	defer func() {
		v.inHandler, v.nested = false, v.nested-1
		v.sentByHandlers += page.Sent() - sent
		page.SetPatience(patience)
		page.BeforeInput(hook)
	}()
	w := &walker{visit: v, flow: h.owner.flow, defaults: h.owner.defaults, storedBy: h.owner.storedBy}
	w.defaults.once = false
	_, err := w.walk(ctx, h.node.Then)
	return err
}
