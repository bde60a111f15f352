package goal

import (
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/pkg/vision"
)

const (
	// repeatLimit lets the model try a click twice, as a person would where the first seemed to miss.
	repeatLimit = 2
	// objectionLimit is how often a model that has stopped short is sent back to work.
	objectionLimit = 1
)

// byPointer is the Computer Use loop.
func (g *pursuit) byPointer(ctx context.Context) error {
	hands := &hands{pursuit: g}
	defer hands.release(ctx)
	if err := g.takeTurn(); err != nil {
		return err
	}
	if err := hands.lookAgain(ctx); err != nil {
		return err
	}
	computer, turn, err := g.Run.Model.Operate(ctx, g.task(), hands.view)
	for objections := 0; err == nil; {
		var outcomes []vision.Outcome
		var reached bool
		if outcomes, reached, err = hands.follow(ctx, turn); reached || err != nil {
			return err
		}
		if len(outcomes) == 0 {
			if objections++; objections > objectionLimit {
				return g.stopped(turn.Said)
			}
		}
		if err := g.takeTurn(); err != nil {
			return err
		}
		if len(outcomes) > 0 {
			turn, err = computer.Report(ctx, outcomes)
		} else {
			turn, err = computer.Object(ctx, g.objection(), hands.view)
		}
	}
	return err
}

// follow carries out a turn. Unless the goal is reached, it leaves a fresh view.
func (h *hands) follow(ctx context.Context, turn vision.Turn) (outcomes []vision.Outcome, reached bool, err error) {
	if len(turn.Actions) == 0 {
		h.Events.Note("the model stopped: " + turn.Said)
		if reached, err = h.reached(ctx); reached || err != nil {
			return nil, reached, err
		}
		return nil, false, h.lookAgain(ctx)
	}
	if err := h.checkLoop(turn.Actions); err != nil {
		return nil, false, err
	}
	defer h.showMarks()
	for i, action := range turn.Actions {
		outcome, err := h.carryOut(ctx, action, i == 0)
		if err != nil {
			return nil, false, err
		}
		if outcome.Problem != "" || i == len(turn.Actions)-1 {
			return h.finishTurn(ctx, append(outcomes, outcome), len(turn.Actions))
		}
		// Later points of this turn were chosen on the old picture, so that is the one to remember.
		if outcome.View, err = h.look(ctx, picture); err != nil {
			return nil, false, err
		}
		h.shown = outcome.View.PNG
		outcomes = append(outcomes, outcome)
	}
	return outcomes, false, nil
}

// finishTurn gives the last outcome its view, and answers the calls that a failure has cut off.
func (h *hands) finishTurn(ctx context.Context, outcomes []vision.Outcome, calls int) ([]vision.Outcome, bool, error) {
	if reached, err := h.holdsNow(ctx); reached || err != nil {
		return nil, reached, err
	}
	err := h.lookAgain(ctx)
	outcomes[len(outcomes)-1].View = h.view
	for len(outcomes) < calls {
		outcomes = append(outcomes, vision.Outcome{View: h.view, Problem: "not carried out, because an earlier call of this turn failed"})
	}
	return outcomes, false, err
}

func (h *hands) lookAgain(ctx context.Context) (err error) {
	h.view, err = h.look(ctx, pointable)
	h.shown = h.view.PNG
	return err
}

func (h *hands) checkLoop(actions []vision.Action) error {
	// Waiting for a slow page is no loop.
	if !slices.ContainsFunc(actions, func(action vision.Action) bool { return action.Delay == 0 }) {
		return nil
	}
	bare, words := slices.Clone(actions), make([]string, len(actions))
	for i := range bare {
		bare[i].Intent, words[i] = "", describeAction(bare[i])
	}
	if h.timesChosen(bare, h.view) > repeatLimit {
		return h.loops(strings.Join(words, ", "))
	}
	return nil
}

func (h *hands) carryOut(ctx context.Context, action vision.Action, first bool) (outcome vision.Outcome, err error) {
	marked := &marking{}
	outcome.Problem, outcome.Notes, err = h.attempt(ctx, true, func() error {
		// Drawing any sooner would compete with the action.
		defer func() { marked = h.mark(action) }()
		if err := h.checkFresh(ctx, action, first); err != nil {
			return err
		}
		h.recorder.hearAction(action)
		return h.do(ctx, action)
	})
	marked.problem = outcome.Problem
	if err == nil {
		h.report(describeAction(action), action.Intent, outcome.Problem, outcome.Notes)
	}
	return outcome, err
}
