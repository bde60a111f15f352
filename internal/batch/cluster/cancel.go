package cluster

import (
	"context"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/temporal"
)

// cancel stops a job, and waits while a worker runs its finally. A cancellation
// needs a worker to carry it out, so a job that none holds is terminated instead.
func (c *Client) cancel(ctx context.Context, id string) (outcome jobResult, err error) {
	call := func(limit time.Duration, request func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return request(ctx)
	}
	collect := func(ctx context.Context) error { return c.server.GetWorkflow(ctx, id, "").Get(ctx, &outcome) }
	err = call(callTimeout, func(ctx context.Context) error { return c.server.CancelWorkflow(ctx, id, "") })
	// Check twice: a job whose worker has just finished it also looks as if no worker has it.
	for idle := 0; err == nil && idle < 2; {
		if err = call(time.Second, collect); temporal.IsCanceledError(err) {
			return jobResult{Cancelled: true}, nil
		} else if !transient(err) {
			return outcome, err
		}
		err = call(callTimeout, func(ctx context.Context) error {
			state, err := c.server.DescribeWorkflow(ctx, id, "")
			if idle++; err == nil && slices.ContainsFunc(state.RawResponse.GetPendingActivities(), isHeld) {
				idle = 0
			}
			return err
		})
	}
	if err == nil {
		err = call(callTimeout, func(ctx context.Context) error { return c.server.TerminateWorkflow(ctx, id, "", "interrupted") })
		if err == nil {
			return c.fromHistory(ctx, id)
		}
	}
	if is[*serviceerror.NotFound](err) {
		err = call(callTimeout, collect) // It may have ended by itself in the meantime.
	}
	return outcome, err
}

func isHeld(activity *workflow.PendingActivityInfo) bool { return activity.GetLastStartedTime() != nil }

// fromHistory tells how far a terminated job got.
func (c *Client) fromHistory(ctx context.Context, id string) (jobResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	outcome := jobResult{Cancelled: true, Problem: "it was cancelled"}
	var sent jobRequest
	for history := c.server.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); history.HasNext(); {
		event, err := history.Next()
		if err != nil {
			return outcome, err
		}
		switch event.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
			err = decode(event.GetWorkflowExecutionStartedEventAttributes().GetInput(), &sent)
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED:
			if event.GetWorkflowExecutionUpdateAcceptedEventAttributes().GetAcceptedRequest().GetInput().GetName() != reportUpdate {
				outcome.Reached = onceUpdate
			}
		case enums.EVENT_TYPE_ACTIVITY_TASK_STARTED:
			outcome.Unsure = !sent.Repeatable
		case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
			outcome.workerResult, outcome.Unsure = workerResult{}, false
			err = decode(event.GetActivityTaskCompletedEventAttributes().GetResult(), &outcome.workerResult)
		}
		if err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}
