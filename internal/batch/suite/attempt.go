package suite

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync/atomic"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/batch/ledger"
	"github.com/rpa/rpa/pkg/result"
)

// attempt is one try at a task.
type attempt struct {
	run *run
	task
	job job.Job
	// reached is set once a once step's action may be sent, and inLedger once the ledger has an entry for this attempt.
	reached, inLedger atomic.Bool
}

// attempt runs a task once, or waits for the attempt that a cluster still has.
func (r *run) attempt(ctx context.Context, t task, number int) (flow result.Flow, ran bool) {
	a := &attempt{run: r, task: t}
	a.job = job.Job{Flow: t.flow, Inputs: t.inputs(), SessionInputs: t.session, Row: t.row(), Key: t.key(), Guarded: t.guarded, OnOnce: a.reach}
	attacher, remote := r.runner.(job.Attacher)
	if remote && r.state(t) == journal.OnCluster {
		if r.stopOnError(a.reattach()) {
			return flow, false
		}
		flow = attacher.Attach(ctx, a.job)
	} else {
		a.job.ID, a.job.Dir = rand.Text(), r.attemptFolder(t, number)
		if !r.admit() || !r.runnerStarts(ctx) || r.stopOnError(a.start(remote)) {
			return flow, false
		}
		flow = r.runner.Run(ctx, a.job)
	}
	flow = a.checkRepeatable(flow)
	if flow.Status == result.InDoubt || a.reached.Load() && flow.Status != result.Passed && !flow.NotSent {
		flow = r.markInDoubt(t, flow, "it reached its `once` step, and did not pass")
	}
	r.stopOnError(a.finishInLedger(&flow))
	return t.place(flow), true
}

func (a *attempt) startInJournal(remote bool) error {
	return a.run.journal.Start(a.id(), journal.Start{
		Flow: a.path, By: a.by, Inputs: digest(a.job.Inputs), Attempt: a.job.ID, Dir: a.job.Dir, Guarded: a.guarded, Remote: remote, InLedger: a.ledger != nil,
	})
}

// start notes the attempt. Where no once step will say that the row is about to be sent, the start has to.
func (a *attempt) start(remote bool) error {
	switch err := a.startInJournal(remote); {
	case err != nil:
		return err
	case remote:
		return a.commitToLedger(ledger.OnCluster, ledger.Details{Attempt: a.job.ID})
	case !a.guarded:
		return a.commitToLedger(ledger.Sent, ledger.Details{Error: cutOffMidway})
	}
	return nil
}

// reattach finds the job that an earlier run sent to a cluster.
func (a *attempt) reattach() error {
	entry := a.run.journal.Entry(a.id())
	if a.job.ID, a.job.Dir = entry.Attempt, entry.Dir; a.ledger == nil {
		return nil
	}
	a.inLedger.Store(true)
	if id := a.ledger.Details(a.ledger.current(a.task)).Attempt; id != entry.Attempt {
		a.job.ID, a.job.Dir = id, a.run.attemptFolder(a.task, 0)
		return a.startInJournal(true)
	}
	return nil
}

// reach is the job's OnOnce.
func (a *attempt) reach(_ context.Context, step string) error {
	err := a.run.journal.Reach(a.id(), step)
	if err == nil && !a.inLedger.Load() {
		err = a.commitToLedger(ledger.Sent, ledger.Details{Error: cutOffAfterOnce})
	}
	if !a.run.stopOnError(err) {
		a.reached.Store(true)
	}
	return err
}

func (a *attempt) commitToLedger(state ledger.State, details ledger.Details) error {
	if a.ledger == nil {
		return nil
	}
	if err := a.ledger.add(a.task, state, details); err != nil {
		return err
	}
	a.inLedger.Store(true)
	return a.ledger.Sync()
}

// finishInLedger does not wait for the disk, as losing this entry to a power cut leaves the row in doubt at worst.
// A row that ended in skip is not done: what it skipped for may have changed by the next run.
func (a *attempt) finishInLedger(flow *result.Flow) error {
	switch {
	case a.ledger == nil:
	case flow.Status == result.Passed:
		return a.ledger.add(a.task, ledger.Done, ledger.Details{Outputs: flow.Outputs})
	case flow.Status == result.InDoubt:
		return a.ledger.add(a.task, ledger.Sent, ledger.Details{Error: flow.Error.Message, Outputs: flow.Outputs})
	case flow.Status == result.Interrupted && !a.guarded && len(flow.Steps) > 0:
		// It stays in doubt, as after a kill.
		return a.ledger.add(a.task, ledger.Sent, ledger.Details{Error: cutOffMidway})
	case a.inLedger.Load():
		return a.ledger.add(a.task, ledger.Unsent, ledger.Details{})
	}
	return nil
}

// carryOver adds the earlier attempts' failures and model calls to a retry's result.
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
	failed := r.stopOnError(r.journal.Finish(t.id(), flow, filesUnder(r.Out, cmp.Or(flow.Dir, entry.Dir))))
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
