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
	var latest *report
	// A worker that was given up may only have been slow.
	refuseOldTry := func(try int) error {
		if try != job.Try {
			return errors.New("the job has gone to another worker")
		}
		return nil
	}
	err := errors.Join(
		workflow.SetUpdateHandlerWithOptions(ctx, onceUpdate,
			func(_ workflow.Context, c claim) error {
				outcome.Reached = c.Step
				return nil
			},
			workflow.UpdateHandlerOptions{Validator: func(c claim) error { return refuseOldTry(c.Try) }}),
		workflow.SetUpdateHandlerWithOptions(ctx, reportUpdate,
			func(_ workflow.Context, r report) error {
				if latest == nil || latest.Result == nil {
					latest = &r
				}
				return nil
			},
			workflow.UpdateHandlerOptions{Validator: func(r report) error { return refuseOldTry(r.Try) }}))
	if err != nil {
		return outcome, err
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// The flow's own timeouts bound it, and heartbeats its worker.
		StartToCloseTimeout: 7 * 24 * time.Hour,
		HeartbeatTimeout:    heartbeatTimeout,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	for job.Try = 1; ; job.Try++ {
		outcome.workerResult, latest = workerResult{}, nil
		err := workflow.ExecuteActivity(ctx, runActivity, job).Get(ctx, &outcome.workerResult)
		if temporal.IsTimeoutError(err) && workflow.GetVersion(ctx, "await-report", workflow.DefaultVersion, 1) == 1 {
			if late := awaitReport(ctx, &latest); late != nil {
				outcome.workerResult, err = *late, nil
			}
		}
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

// awaitReport gives the result of a worker that goes on after a heartbeat timeout, or nil where it stays silent.
// Every heartbeat times out in an outage of the server. The wait is several timers, one after another, so that an outage can use up only one.
func awaitReport(ctx workflow.Context, latest **report) *workerResult {
	for silent := 0; silent < silentWaits; silent++ {
		heard, err := workflow.AwaitWithTimeout(ctx, reportWait, func() bool { return *latest != nil })
		switch {
		case *latest != nil && (*latest).Result != nil:
			return (*latest).Result
		case err != nil:
			return nil
		case heard:
			*latest, silent = nil, -1
		}
	}
	return nil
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
