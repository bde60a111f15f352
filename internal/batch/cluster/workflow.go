package cluster

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// runJob hands a job to one worker after another, until one finishes it or a
// once step is reached. Temporal's own retries are off, as they know nothing of that.
//
// Histories are replayed through this code: a change to what it schedules needs workflow.GetVersion.
func runJob(ctx workflow.Context, job jobRequest) (jobResult, error) {
	var outcome jobResult
	err := workflow.SetUpdateHandlerWithOptions(ctx, onceUpdate,
		func(_ workflow.Context, c claim) error {
			outcome.Reached = c.Step
			return nil
		},
		workflow.UpdateHandlerOptions{Validator: func(c claim) error {
			// A worker that timed out may only have been slow.
			if c.Try != job.Try {
				return errors.New("the job has gone to another worker")
			}
			return nil
		}})
	if err != nil {
		return outcome, err
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// The flow's own timeouts bound it, and heartbeats its worker.
		StartToCloseTimeout: 7 * 24 * time.Hour,
		HeartbeatTimeout:    lostAfter,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	for job.Try = 1; ; job.Try++ {
		outcome.workerResult = workerResult{}
		err := workflow.ExecuteActivity(ctx, runActivity, job).Get(ctx, &outcome.workerResult)
		outcome.Cancelled = ctx.Err() != nil
		if err == nil && (!outcome.Abandoned || outcome.Cancelled) || temporal.IsCanceledError(err) && outcome.Cancelled {
			break
		}
		outcome.Lost++
		outcome.Problem = problemOf(err)
		outcome.Unsure = outcome.Reached != "" || !job.Repeatable
		if outcome.Unsure || outcome.Cancelled || job.Try == maxTries {
			break
		}
	}
	job.Try = 0
	return outcome, nil
}

func problemOf(err error) string {
	if err == nil {
		return "its worker was stopped"
	}
	if temporal.IsTimeoutError(err) {
		return "its worker was lost"
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return "its worker broke down: " + err.Error()
}

// holdChunk does nothing: its history is where workers read a part of a file.
func holdChunk(workflow.Context, []byte) error { return nil }
