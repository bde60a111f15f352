package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/eventlog"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/graph"
	"github.com/rpa/rpa/pkg/spec"
)

// How long finally may take after an interrupt or a flow timeout.
const cleanupLimit = time.Minute

// inherited holds the settings that a block or a use passes to the steps inside it.
type inherited struct {
	timeout  time.Duration
	fallback locate.Fallback
	// ownFallback is true if a step set the fallback, and false if it comes from the command.
	ownFallback bool
	once        bool
	onceScope   *onceScope
}

// walker follows the edges of one flow file's graph.
type walker struct {
	run      *flowRun
	engine   *Engine
	events   *eventlog.Log
	page     *browser.Session
	flow     *stepenv.Flow
	defaults inherited
	// current is the latest step that began.
	current *graph.Node
	// blocks are those that the walk is inside, the innermost last.
	blocks []*openBlock
	// failed is the error being handled now. ignored is the first error that continue_on_error skipped.
	failed, ignored error
	// storedBy remembers which step gave each name in vars its value.
	storedBy map[string]*spec.Step
	// lastInput is the latest step that sent anything.
	lastInput *graph.Node
}

func (r *flowRun) newWalker(file *spec.Flow, env *expr.Env, defaults inherited) *walker {
	w := &walker{run: r, engine: r.engine, events: r.events, page: r.shared.Page, defaults: defaults, storedBy: map[string]*spec.Step{}}
	w.flow = &stepenv.Flow{Run: r.shared, File: file, Eval: env, RunStep: w.runInner, LogIn: w.logInOther}
	return w
}

// runFile runs a flow's steps, computes its outputs, and runs its finally.
func (r *flowRun) runFile(ctx context.Context, file *spec.Flow, env *expr.Env, defaults inherited) (map[string]any, error) {
	ctx = browser.WithCallTimeout(ctx, defaults.timeout)
	if err := r.watchMailboxes(ctx, file, env); err != nil {
		return nil, err
	}
	w := r.newWalker(file, env, defaults)
	compiled := r.engine.graphOf(file)
	r.walkers = append(r.walkers, w)
	r.addHandlers(w, compiled.Handlers)
	defer r.leaveFile(w)
	outermost := !r.started
	r.started = true

	outputsNode, err := w.walk(ctx, compiled.Start.Next)
	if err != nil {
		w.page.Fields.Forget()
	} else if outermost {
		err = w.confirmFields(ctx)
	}
	if r.login != nil && r.login.restart {
		return nil, err // Finally runs when the flow has started over and ended.
	}
	cleanup, cancel := withGracePeriod(ctx)
	defer cancel()
	if err != nil && hasFinally(file) {
		r.shared.Page.Tabs.Recover(cleanup)
	}
	outputs, outputsErr := w.outputs(ctx, err != nil)
	env.Outcome = r.jobRun.outcome(ctx, cmp.Or(err, outputsErr))
	r.inFinally++
	_, finallyErr := w.walk(cleanup, outputsNode.Next)
	r.inFinally--
	if _, skipped := errors.AsType[*stepenv.Skip](finallyErr); skipped {
		finallyErr = nil
	}
	if _, skipped := errors.AsType[*stepenv.Skip](err); skipped && finallyErr != nil {
		err = nil
	}
	return outputs, cmp.Or(err, outputsErr, finallyErr)
}

// leaveFile undoes what runFile has added to the run.
func (r *flowRun) leaveFile(w *walker) {
	r.walkers = r.walkers[:len(r.walkers)-1]
	r.handlers = slices.DeleteFunc(r.handlers, func(h handler) bool { return h.owner == w })
}

// confirmFields checks the fields that the flow has filled and not sent. A failure is that of the last step that gave input.
func (w *walker) confirmFields(ctx context.Context) error {
	err := w.page.Fields.Confirm(ctx)
	if err == nil || w.lastInput == nil {
		return err
	}
	w.beginStep(w.lastInput)
	_, err = w.endStep(ctx, w.lastInput.Step, err)
	return err
}

func hasFinally(flow *spec.Flow) bool { return len(flow.Finally) > 0 }

// withGracePeriod gives a context that ends cleanupLimit after ctx does.
func withGracePeriod(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-later.Done():
		case <-time.After(cleanupLimit):
			cancel()
		}
	})
	return later, func() { stop(); cancel() }
}

// outputs computes the flow's outputs. One that cannot be computed is null, and an error unless the flow has already failed.
func (w *walker) outputs(ctx context.Context, lenient bool) (outputs map[string]any, failed error) {
	outputs = map[string]any{}
	for _, entry := range w.flow.File.Outputs.Entries {
		value, err := stepenv.Any(ctx, w.flow.Eval, entry.Value)
		if err != nil {
			value = nil
			if !lenient {
				failed = cmp.Or(failed, err)
			}
		}
		outputs[entry.Key] = value
	}
	return outputs, failed
}

// walk follows edges to the end of a list of steps, and gives the node there and the first failure on the way.
func (w *walker) walk(ctx context.Context, node *graph.Node) (*graph.Node, error) {
	w.failed, w.ignored = nil, nil
	for {
		w.leaveBlocks(node)
		switch node.Kind {
		case graph.Step:
			step, sent := node, w.page.Effects.Sent()
			if node = w.atStep(ctx, step); w.page.Effects.Sent() > sent {
				w.lastInput = step
			}
		case graph.Block:
			node = w.atBlock(ctx, node)
		case graph.BlockEnd:
			node = w.atBlockEnd(ctx, node)
		default:
			if ctx.Err() != nil && w.failed != nil {
				return node, w.failed
			}
			return node, cmp.Or(w.ignored, w.failed)
		}
	}
}

// fail picks the edge to follow after an error.
func (w *walker) fail(ctx context.Context, node *graph.Node, err error, continueOnError bool) *graph.Node {
	if _, skipped := errors.AsType[*stepenv.Skip](err); continueOnError && !skipped && ctx.Err() == nil {
		if reported, is := errors.AsType[*reportedError](err); is {
			w.events.Continued(reported.failure)
		}
		w.failed, w.ignored = nil, cmp.Or(w.ignored, err)
		return node.Next
	}
	w.failed, w.run.continuing = err, false
	return node.Failure
}

// inherit gives what applies to a step, from the blocks around it and the keys beside it.
func (w *walker) inherit(step *spec.Step, options stepenv.Args) inherited {
	own := w.defaults
	if len(w.blocks) > 0 {
		own = w.blocks[len(w.blocks)-1].inherited
	}
	if options.Has("timeout") {
		own.timeout = options.Duration("timeout")
	}
	if step.Once {
		own.once, own.onceScope = true, new(onceScope)
	}
	if step.Fallback != "" {
		own.fallback, own.ownFallback = locate.Fallback(step.Fallback), true
	} else if step.Once && !own.ownFallback {
		own.fallback = locate.Off
	}
	// The command's --fallback is a ceiling: no step can ask for more than it allows.
	if ceiling := w.engine.options.Fallback; ceiling == locate.Off || ceiling == locate.Local && own.fallback == locate.Auto {
		own.fallback = ceiling
	}
	return own
}
