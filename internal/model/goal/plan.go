package goal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/vision"
)

const (
	// idleLimit is how many plans in a row may get nothing done before the pointer takes over.
	idleLimit = 2
	planWait  = time.Second
)

// byPlans asks for plan after plan. It gives false only in auto mode, where the pointer is to take over.
func (g *goalRun) byPlans(ctx context.Context) (bool, error) {
	for idle := 0; ; {
		plan, seen, err := g.nextPlan(ctx)
		if err != nil {
			return false, err
		}
		if plan.Impossible {
			return true, g.giveUp(ctx, plan)
		}
		// Waiting for a slow page is no loop.
		if describeSteps(plan.Steps) != "wait" && g.timesChosen(withoutReasons(plan.Steps), seen.view) > 1 && (idle > 0 || len(plan.Steps) > 0) {
			return false, g.stuck(plan, idle > 0)
		}
		done, reached, err := g.follow(ctx, plan, seen.outline)
		if reached || err != nil {
			return reached, err
		}
		if idle++; done > 0 {
			idle = 0
		}
		if plan.NeedsPointer && done == len(plan.Steps) || idle >= idleLimit && (g.mayPoint() || len(plan.Steps) == 0) {
			return false, g.stuck(plan, true)
		}
	}
}

func (g *goalRun) mayPoint() bool { return g.step.Args.Text("mode") == "auto" }

func (g *goalRun) nextPlan(ctx context.Context) (plan vision.Plan, seen observation, err error) {
	if err := g.takeTurn(); err != nil {
		return plan, seen, err
	}
	if seen, err = g.look(ctx, forPlan); err != nil {
		return plan, seen, err
	}
	if plan, err = g.step.Run.Model.Plan(ctx, g.task(), seen.view); err == nil {
		for i, step := range plan.Steps {
			plan.Steps[i] = withNameOfRef(step, seen.outline)
		}
		g.events.Note("plan: " + plan.Rationale)
		g.saver.notePlan(plan)
	}
	return plan, seen, err
}

// giveUp ends a goal that the model calls impossible, unless the page shows that it is reached after all.
func (g *goalRun) giveUp(ctx context.Context, plan vision.Plan) error {
	check := g.holdsNow
	if !g.evidence.untilDecides || g.evidence.acted {
		check = g.reached
	}
	reached, err := check(ctx)
	// A yes with no evidence only contradicts the plan.
	if err != nil || reached && !g.events.Step().ModelJudged {
		return err
	}
	g.events.Step().ModelJudged = false
	return g.notReached("the model says that the goal cannot be reached").With("model", plan.Rationale)
}

// stuck ends planning. That is no error where the plans could not name their elements and the pointer may be used.
func (g *goalRun) stuck(plan vision.Plan, labelsFailed bool) error {
	switch {
	case labelsFailed && g.mayPoint():
		return nil
	case plan.NeedsPointer:
		return g.notReached("the goal needs more than labels can reach").With("model", plan.Rationale).WithHint("use mode: auto or mode: computer")
	case len(plan.Steps) == 0:
		return g.stopped(plan.Rationale)
	}
	return g.loops(describeSteps(plan.Steps))
}

func (g *goalRun) stopped(said string) error {
	return g.notReached("the model stopped, but the goal is not reached").With("model", said)
}

// follow carries out a plan up to its first failure, and says how many of its steps went through.
func (g *goalRun) follow(ctx context.Context, plan vision.Plan, outline *browser.Snapshot) (done int, reached bool, err error) {
	for ; done < len(plan.Steps); done++ {
		step := plan.Steps[done]
		// Filling in a form leads nowhere, so the page need not settle between its fields.
		midForm := step.Verb == "fill" && done+1 < len(plan.Steps)
		problem, notes, err := g.attempt(ctx, !midForm, func() error { return g.takeStep(ctx, step, outline) })
		if err != nil {
			return done, false, err
		}
		if g.report(describeStep(step), step.Rationale, problem, notes); problem != "" {
			break
		}
	}
	if done < len(plan.Steps) || plan.Unfinished || plan.NeedsPointer {
		reached, err = g.holdsNow(ctx)
		return done, reached, err
	}
	if reached, err = g.reached(ctx); !reached && err == nil {
		g.history = append(g.history, "The goal was then not reached: "+g.objection())
	}
	return done, reached, err
}

func describeStep(step vision.PlanStep) string {
	words := strings.TrimSpace(step.Verb + " " + step.Role)
	for _, part := range [][2]string{{" ", step.Label}, {" in the row ", step.Row}} {
		if part[1] != "" {
			words += fmt.Sprintf("%s%q", part[0], part[1])
		}
	}
	// What is typed is never logged. The next outline shows it.
	if step.Value != "" && !slices.Contains([]string{"fill", "type", "wait", "accept_dialog"}, step.Verb) {
		words += fmt.Sprintf(" with %q", step.Value)
	}
	if step.Pixels > 0 {
		words += fmt.Sprintf(" by %d px", step.Pixels)
	}
	return words
}

func describeSteps(steps []vision.PlanStep) string {
	words := make([]string, len(steps))
	for i, step := range steps {
		words[i] = describeStep(step)
	}
	return strings.Join(words, ", ")
}

func withoutReasons(steps []vision.PlanStep) []vision.PlanStep {
	bare := slices.Clone(steps)
	for i := range bare {
		bare[i].Rationale = ""
	}
	return bare
}
