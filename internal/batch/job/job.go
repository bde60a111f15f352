// Package job is the unit of work that a suite hands to whatever runs flows: the local engine or a cluster.
package job

import (
	"context"
	"slices"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Job is one attempt at one flow, or at one row of its table.
type Job struct {
	// ID is unique to this attempt, among all runs.
	ID   string
	Flow *spec.Flow
	// Inputs are typed and complete, defaults included.
	Inputs map[string]any
	// SessionInputs are the same for the flow's session, where it has one.
	// Jobs with the same session flow and inputs share one login.
	SessionInputs map[string]any
	// Row counts from 1, and is 0 without a table.
	Row int
	Key string
	// Dir is this attempt's folder, relative to the results folder. The runner makes it.
	Dir string
	// Guarded is whether the flow, or one that it uses, marks any step once.
	Guarded bool
	// OnOnce is called when a once step's action is about to be sent. The action waits for it, and an error stops the action.
	OnOnce func(ctx context.Context, stepKey string) error
	// OnFile is told of each file that the steps made outside Dir, such as a download. It may be nil.
	OnFile func(path string)
	// OnPause, if set, answers this job's pause steps in place of the run's.
	OnPause func(context.Context, result.Pause) (bool, error)
}

// Runner runs jobs, several at a time if asked to.
type Runner interface {
	// Prepare reports what would stop this flow from starting, such as a missing secret.
	Prepare(flow *spec.Flow) error
	// Run reports every outcome in its result, which has passed the redactor.
	// A job that reached a once step and did not pass is in doubt, unless it says that the site refused it.
	Run(ctx context.Context, job Job) result.Flow
}

// Starter is a Runner that needs something, such as a browser, without which no job can run.
type Starter interface {
	// Start is called before each job. An error ends the whole run.
	Start(ctx context.Context) error
}

// Attacher is a Runner whose jobs go on when the process that sent them dies.
type Attacher interface {
	// Attach waits for the job with this ID, which an earlier process passed to Run.
	// A job that cannot be found is in doubt.
	Attach(ctx context.Context, job Job) result.Flow
}

// WithUsed is a flow, and then each flow that it reaches through use.
func WithUsed(flow *spec.Flow) []*spec.Flow {
	flows := []*spec.Flow{flow}
	for i := 0; i < len(flows); i++ {
		flows[i].Walk(func(step *spec.Step) {
			if step.Use != nil && !slices.Contains(flows, step.Use) {
				flows = append(flows, step.Use)
			}
		})
	}
	return flows
}
