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
func (c *Client) cancel(ctx context.Context, id string) (ending receipt, err error) {
	call := func(limit time.Duration, request func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return request(ctx)
	}
	collect := func(ctx context.Context) error { return c.server.GetWorkflow(ctx, id, "").Get(ctx, &ending) }
	err = call(callTimeout, func(ctx context.Context) error { return c.server.CancelWorkflow(ctx, id, "") })
	// Only a second look tells a job that nobody holds from one whose worker has just finished it.
	for idle := 0; err == nil && idle < 2; {
		if err = call(time.Second, collect); temporal.IsCanceledError(err) {
			return receipt{Cancelled: true}, nil
		} else if !passing(err) {
			return ending, err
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
	return ending, err
}

func isHeld(activity *workflow.PendingActivityInfo) bool { return activity.GetLastStartedTime() != nil }

// fromHistory tells how far a terminated job got.
func (c *Client) fromHistory(ctx context.Context, id string) (receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	ending := receipt{Cancelled: true, Problem: "it was cancelled"}
	var sent order
	for history := c.server.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); history.HasNext(); {
		event, err := history.Next()
		if err != nil {
			return ending, err
		}
		switch event.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
			err = decode(event.GetWorkflowExecutionStartedEventAttributes().GetInput(), &sent)
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED:
			ending.Reached = onceUpdate
		case enums.EVENT_TYPE_ACTIVITY_TASK_STARTED:
			ending.Unsure = !sent.Repeatable
		case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
			ending.delivery, ending.Unsure = delivery{}, false
			err = decode(event.GetActivityTaskCompletedEventAttributes().GetResult(), &ending.delivery)
		}
		if err != nil {
			return ending, err
		}
	}
	return ending, nil
}
