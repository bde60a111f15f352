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

// byPointer is the loop of mouse and keyboard turns.
func (g *goalRun) byPointer(ctx context.Context) error {
	p := &pointer{goal: g, step: g.step, page: g.page}
	defer p.release(ctx)
	if err := g.takeTurn(); err != nil {
		return err
	}
	if err := p.lookAgain(ctx); err != nil {
		return err
	}
	computer, turn, err := g.step.Run.Model.Operate(ctx, g.task(), p.seen.view)
	for objections := 0; err == nil; {
		var outcomes []vision.Outcome
		var reached bool
		if outcomes, reached, err = p.follow(ctx, turn); reached || err != nil {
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
			turn, err = computer.Object(ctx, g.objection(), p.seen.view)
		}
	}
	return err
}

// follow carries out a turn. Unless the goal is reached, it leaves a fresh view.
func (p *pointer) follow(ctx context.Context, turn vision.Turn) (outcomes []vision.Outcome, reached bool, err error) {
	if len(turn.Actions) == 0 {
		p.step.Events.Note("the model stopped: " + turn.Said)
		if reached, err = p.goal.reached(ctx); reached || err != nil {
			return nil, reached, err
		}
		return nil, false, p.lookAgain(ctx)
	}
	if err := p.checkLoop(turn.Actions); err != nil {
		return nil, false, err
	}
	defer p.showMarks()
	for i, action := range turn.Actions {
		outcome, err := p.carryOut(ctx, action, i == 0)
		if err != nil {
			return nil, false, err
		}
		if outcome.Problem != "" || i == len(turn.Actions)-1 {
			return p.finishTurn(ctx, append(outcomes, outcome), len(turn.Actions))
		}
		// Later points of this turn were chosen on the old picture, so that is the one to remember.
		between, err := p.goal.look(ctx, needs{})
		if err != nil {
			return nil, false, err
		}
		outcome.View, p.shown = between.view, between.view.PNG
		outcomes = append(outcomes, outcome)
	}
	return outcomes, false, nil
}

// finishTurn gives the last outcome its view, and answers the calls that a failure has cut off.
func (p *pointer) finishTurn(ctx context.Context, outcomes []vision.Outcome, calls int) ([]vision.Outcome, bool, error) {
	if reached, err := p.goal.holdsNow(ctx); reached || err != nil {
		return nil, reached, err
	}
	err := p.lookAgain(ctx)
	outcomes[len(outcomes)-1].View = p.seen.view
	for len(outcomes) < calls {
		outcomes = append(outcomes, vision.Outcome{View: p.seen.view, Problem: "not carried out, because an earlier call of this turn failed"})
	}
	return outcomes, false, err
}

func (p *pointer) lookAgain(ctx context.Context) (err error) {
	p.seen, err = p.goal.look(ctx, needs{points: true, outline: p.step.Run.Model.PointsByRef()})
	p.shown = p.seen.view.PNG
	return err
}

func (p *pointer) checkLoop(actions []vision.Action) error {
	// Waiting for a slow page is no loop.
	if !slices.ContainsFunc(actions, func(action vision.Action) bool { return action.Delay == 0 }) {
		return nil
	}
	bare, words := slices.Clone(actions), make([]string, len(actions))
	for i := range bare {
		bare[i].Intent, words[i] = "", describeAction(bare[i])
	}
	if p.goal.timesChosen(bare, p.seen.view) > repeatLimit {
		return p.goal.loops(strings.Join(words, ", "))
	}
	return nil
}

func (p *pointer) carryOut(ctx context.Context, action vision.Action, first bool) (outcome vision.Outcome, err error) {
	marked := &marking{}
	outcome.Problem, outcome.Notes, err = p.goal.attempt(ctx, true, func() error {
		// Drawing any sooner would compete with the action.
		defer func() { marked = p.mark(action) }()
		if err := p.step.Run.Handlers(ctx); err != nil {
			return fatal{err}
		}
		// Aiming at a ref may scroll, and so comes before the points are checked.
		aimed, err := p.aim(ctx, action)
		if err == nil {
			err = p.checkFresh(ctx, action, first)
		}
		if err != nil {
			return err
		}
		p.goal.saver.noteAction(action)
		return p.do(ctx, aimed)
	})
	marked.problem = outcome.Problem
	if err == nil {
		p.goal.report(describeAction(action), action.Intent, outcome.Problem, outcome.Notes)
	}
	return outcome, err
}
