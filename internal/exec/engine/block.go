package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/graph"
)

// openBlock is a block that the walk is inside.
type openBlock struct {
	node *graph.Node
	inherited
	options stepenv.Args
	// entered is false until the block's if and its items have been computed, and again for a retry.
	entered    bool
	tries      int
	sentBefore int
	// args hold for_each, while and max. Rounds counts those begun.
	args      stepenv.Args
	rounds    int
	outerLoop *expr.Loop
}

// leaveBlocks closes the blocks that do not hold the node.
func (w *walker) leaveBlocks(node *graph.Node) {
	for last := len(w.blocks) - 1; last >= 0 && !node.Inside(w.blocks[last].node); last-- {
		w.flow.Eval.Loop = w.blocks[last].outerLoop
		w.blocks = w.blocks[:last]
	}
}

func (w *walker) atBlock(ctx context.Context, node *graph.Node) *graph.Node {
	if len(w.blocks) == 0 || w.blocks[len(w.blocks)-1].node != node {
		w.blocks = append(w.blocks, &openBlock{node: node, inherited: w.inherit(node.Step, nil), sentBefore: w.run.sent(), outerLoop: w.flow.Eval.Loop})
	}
	block := w.blocks[len(w.blocks)-1]
	var err error
	if !block.entered {
		err = w.enter(ctx, block)
	}
	if errors.Is(err, errIfFalse) {
		return node.Else
	}
	again := true
	if err == nil && node.IsLoop() {
		again, err = w.nextRound(browser.WithCallTimeout(ctx, block.timeout), block)
	}
	switch {
	case err != nil:
		return w.fail(ctx, node, w.blockFailed(ctx, node, err), false)
	case !again:
		return node.Next
	}
	return node.Then
}

func (w *walker) enter(ctx context.Context, block *openBlock) (err error) {
	step := block.node.Step
	block.entered, block.rounds, w.flow.Eval.Loop = true, 0, block.outerLoop
	block.options, err = w.resolveOptions(ctx, step)
	block.inherited = w.inherit(step, block.options)
	if err != nil {
		return err
	}
	s := w.newStep(step, block.inherited)
	err = s.ResolveArgs(browser.WithCallTimeout(ctx, block.timeout), "steps", "else")
	block.args = s.Args
	return w.flow.Run.ExplainMiss(ctx, err)
}

// nextRound reports whether the loop goes on, and sets its item and index if so.
func (w *walker) nextRound(ctx context.Context, block *openBlock) (bool, error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	step := block.node.Step
	w.flow.Eval.Loop = &expr.Loop{Index: block.rounds}
	if block.args.Has("for_each") {
		items := stepenv.Get[[]any](block.args, "for_each")
		if block.rounds == len(items) {
			return false, nil
		}
		if step.As != "" {
			w.flow.Eval.Vars[step.As] = items[block.rounds]
		}
	} else {
		condition := step.Args.Get("while")
		if holds, err := w.holds(ctx, condition); err != nil || !holds {
			return false, err
		}
		if most := block.args.Int("max"); block.rounds == most {
			return false, stepenv.At(condition.Pos, fault.Failed("while still holds after %d rounds", most).
				WithHint("if the loop really needs more, raise max"))
		}
	}
	block.rounds++
	block.onceScope = new(onceScope)
	return true, nil
}

// blockFailed puts a block into the results, where it otherwise does not show.
func (w *walker) blockFailed(ctx context.Context, node *graph.Node, err error) error {
	w.beginStep(node)
	_, err = w.endStep(ctx, node.Step, err)
	return err
}

// atBlockEnd checks the block's until, and decides what a failure inside it leads to.
func (w *walker) atBlockEnd(ctx context.Context, node *graph.Node) *graph.Node {
	block, err := w.blocks[len(w.blocks)-1], w.failed
	if err == nil {
		if err = w.awaitUntil(browser.WithCallTimeout(ctx, block.timeout), w.newStep(node.Step, block.inherited)); err == nil {
			return node.Next
		}
		err = w.blockFailed(ctx, node, err)
	}
	if retry := block.options.Object("retry"); block.tries < retry.Int("times") && worthRetrying(ctx, err) {
		if w.run.sent() > block.sentBefore {
			w.events.Warn(fmt.Sprintf("the block at line %d was %s", node.Step.Pos.Line, notRetried))
		} else if browser.Pause(ctx, retry.Duration("delay")) == nil {
			block.tries, block.entered, w.failed = block.tries+1, false, nil
			return node.Jump
		}
	}
	return w.fail(ctx, node, err, block.options.Bool("continue_on_error"))
}
