package suite

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/journal"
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

// carryOver carries over to a retry what the attempts before it did.
func carryOver(flow, last *result.Flow) {
	if last == nil {
		return
	}
	flow.Flaky = flow.Status == result.Passed
	flow.EarlierFailures = slices.Clone(last.EarlierFailures)
	if last.Error != nil {
		flow.EarlierFailures = append(flow.EarlierFailures, *last.Error)
	}
	flow.ModelCalls += last.ModelCalls
	flow.ModelTokens += last.ModelTokens
}

// attempt runs a task once, or waits for the attempt that a cluster still has.
func (r *run) attempt(ctx context.Context, t task, attempt int) (flow result.Flow, ran bool) {
	var reached atomic.Bool
	j := job.Job{Flow: t.flow, Inputs: t.inputs(), SessionInputs: t.session, Row: t.row(), Key: t.key(), Guarded: t.guarded}
	j.OnOnce = func(_ context.Context, step string) error {
		if err := r.journal.Reach(t.id(), step); err != nil {
			r.stopOnError(err)
			return err
		}
		reached.Store(true)
		return nil
	}
	attacher, remote := r.runner.(job.Attacher)
	if entry := r.journal.Entry(t.id()); remote && entry.State() == journal.OnCluster {
		j.ID, j.Dir = entry.Attempt, entry.Dir
		flow = attacher.Attach(ctx, j)
	} else {
		j.ID, j.Dir = rand.Text(), r.attemptFolder(t, attempt)
		start := journal.Start{Flow: t.path, By: t.by, Inputs: digest(j.Inputs), Attempt: j.ID, Dir: j.Dir, Guarded: t.guarded, Remote: remote}
		if !r.admit() || !r.runnerStarts(ctx) || r.stopOnError(r.journal.Start(t.id(), start)) {
			return flow, false
		}
		flow = r.runner.Run(ctx, j)
	}
	if flow.Status == result.InDoubt || reached.Load() && flow.Status != result.Passed {
		flow = r.markInDoubt(t, flow, "it reached its `once` step, and did not pass")
	}
	return t.place(flow), true
}

// runnerStarts makes a missing browser one error of the run, rather than one for each row.
func (r *run) runnerStarts(ctx context.Context) bool {
	starter, needed := r.runner.(job.Starter)
	if !needed {
		return true
	}
	err := starter.Start(ctx)
	return ctx.Err() == nil && !r.stopOnError(err)
}

// saveResult keeps a row's result on disk alone, so that memory does not grow with the table.
func (r *run) saveResult(t task, flow *result.Flow) {
	entry := r.journal.Entry(t.id())
	failed := r.stopOnError(r.journal.Finish(t.id(), flow, filesUnder(r.Out, entry.Dir)))
	untouched := flow.Status == result.Interrupted && len(flow.Steps) == 0
	if untouched {
		r.stopOnError(r.journal.Forget(t.id()))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// A row that is cut off is reported as that now, and as in doubt only to the run that resumes it.
	if r.ended[t] = nil; failed || t.rows == nil || flow.Status == result.Interrupted {
		r.ended[t] = flow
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
