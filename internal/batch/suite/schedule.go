package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/pkg/result"
)

// gate decides whether and when the next job starts.
type gate struct {
	// open ends with the reason why no more jobs start.
	open  context.Context
	close context.CancelCauseFunc

	mu       sync.Mutex
	failures int
	// last holds the time of the latest start. The job that is next in line takes it out while it waits.
	last chan time.Time
}

// stopped is why a run ended early: too many failures, or a quit at the debug prompt.
type stopped string

func (s stopped) Error() string { return string(s) }

// admit waits until a job may start, and is false if it may not.
func (r *run) admit() bool {
	if r.Quit != nil && r.Quit() {
		r.gate.close(stopped("the run was ended at the prompt"))
	}
	if r.gap > 0 {
		select {
		case <-time.After(time.Until((<-r.gate.last).Add(r.gap))):
		case <-r.gate.open.Done():
		}
		r.gate.last <- time.Now()
	}
	return r.gate.open.Err() == nil
}

func (r *run) countResult(status result.Status) {
	r.gate.mu.Lock()
	defer r.gate.mu.Unlock()
	if status == result.Passed {
		r.gate.failures = 0
	}
	if status == result.Passed || status == result.Skipped || status == result.Interrupted {
		return
	}
	r.gate.failures++
	if r.FailFast {
		r.gate.close(stopped("--fail-fast stopped the run"))
	} else if r.gate.failures == r.MaxFailures {
		r.gate.close(stopped(fmt.Sprintf("the run stopped after %s in a row", count(r.MaxFailures, "failure"))))
	}
}

// schedule runs the tasks in their order. Unless --workers is given, a table's rows go one at a time.
func (r *run) schedule(ctx context.Context, tasks []task) {
	r.gate.last = make(chan time.Time, 1)
	r.gate.last <- time.Time{}
	var workers errgroup.Group
	workers.SetLimit(cmp.Or(r.Workers, DefaultWorkers()))
	for len(tasks) > 0 {
		length := 1
		for r.Workers == 0 && length < len(tasks) && tasks[length].group == tasks[0].group {
			length++
		}
		lane := tasks[:length]
		tasks = tasks[length:]
		workers.Go(func() error {
			for _, t := range lane {
				r.runTask(ctx, t)
			}
			return nil
		})
	}
	_ = workers.Wait()
}

func (r *run) runTask(ctx context.Context, t task) {
	var last *result.Flow
	for attempt := 0; attempt <= r.Retries; attempt++ {
		flow, ran := r.attempt(ctx, t, attempt)
		if !ran {
			break
		}
		carryOver(&flow, last)
		t.warnOfRetry(&flow, last)
		last = &flow
		r.saveResult(t, &flow)
		if flow.Status != result.Failed && flow.Status != result.Errored {
			break
		}
	}
	if last != nil {
		r.countResult(last.Status)
	}
}

// stopOnError stops the run where the journal cannot be written: a row could no longer be sent safely.
func (r *run) stopOnError(err error) bool {
	if err == nil {
		return false
	}
	r.gate.close(err)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken == nil {
		r.broken = err
	}
	return true
}

// notStarted is the result of a task that the gate held back.
func (r *run) notStarted(t task) result.Flow {
	if reason, ok := errors.AsType[stopped](context.Cause(r.gate.open)); ok {
		return t.place(result.Flow{Status: result.Skipped, SkipReason: "not started: " + reason.Error()})
	}
	if r.broken != nil {
		return t.place(result.Flow{Status: result.Errored, Error: &result.Failure{Message: "not started: " + r.broken.Error()}})
	}
	return t.place(result.Flow{Status: result.Interrupted, Error: &result.Failure{
		Message: "not started: the run was interrupted", Hint: "--resume runs what is left",
	}})
}
