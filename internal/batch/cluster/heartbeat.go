package cluster

import (
	"context"
	"crypto/rand"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/rpa/rpa/internal/base/fault"
)

// link is a running job's connection to its workflow. The SDK's own heartbeats would cancel the job
// in an outage, and the SDK would give up on its result, so both are sent through the client.
type link struct {
	server client.Client
	info   activity.Info
	try    int
	// granted is set once the workflow has allowed a once step. The job can then no longer go to another worker.
	granted bool
}

// heartbeat says that the job is alive, also during its finally, until stop is called.
// It calls cancel if the job was cancelled or has gone to another worker.
func (l *link) heartbeat(ctx context.Context, cancel func()) (stop func()) {
	ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		timedOut := false
		for wait := heartbeatInterval; ; {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
			call, end := context.WithTimeout(ctx, callTimeout)
			var err error
			if !timedOut {
				err = l.server.RecordActivityHeartbeat(call, l.info.TaskToken)
				timedOut = is[*serviceerror.NotFound](err)
			}
			if wait = heartbeatInterval; timedOut {
				if err = l.update(call, rand.Text(), reportUpdate, report{Try: l.try}); err == nil {
					wait = reportInterval
				}
			}
			end()
			if ctx.Err() == nil && (temporal.IsCanceledError(err) || timedOut && err != nil && !transient(err)) {
				cancel()
			}
		}
	}()
	return stop
}

// deliver hands in the result, through any outage, until ctx ends.
func (l *link) deliver(ctx context.Context, sent workerResult, onOutage func()) error {
	id := rand.Text()
	return retry(ctx, onOutage, func() error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		err := l.server.CompleteActivity(ctx, l.info.TaskToken, sent, nil)
		if is[*serviceerror.NotFound](err) {
			err = l.update(ctx, id, reportUpdate, report{Try: l.try, Result: &sent})
		}
		return err
	})
}

// claim is the job's OnOnce. An update is in the history before it is answered, which a heartbeat is not.
func (l *link) claim(ctx context.Context, step string) error {
	if l.granted {
		return nil
	}
	id := rand.Text()
	err := retry(ctx, func() {}, func() error { return l.update(ctx, id, onceUpdate, claim{Try: l.try, Step: step}) })
	if l.granted = err == nil; !l.granted {
		return fault.Broken("the `once` step was not sent, because Temporal did not record it").With("reason", err.Error())
	}
	return nil
}

// update may be repeated with the same ID.
func (l *link) update(ctx context.Context, id, name string, argument any) error {
	handle, err := l.server.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: l.info.WorkflowExecution.ID, RunID: l.info.WorkflowExecution.RunID, UpdateID: id, UpdateName: name,
		Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err != nil {
		return err
	}
	return handle.Get(ctx, nil)
}
