package queue

import (
	"context"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

// recover queues again what the last server had queued, and ends what it had started.
func (q *Queue) recover() error {
	if err := os.RemoveAll(q.TempDir()); err != nil {
		return err
	}
	if err := os.Mkdir(q.TempDir(), 0o700); err != nil {
		return err
	}
	runs, err := q.Store.Unfinished()
	if err != nil {
		return err
	}
	var cutOff []*store.Run
	for _, run := range runs {
		if run.Status == api.Queued && len(run.SecretInputs) == 0 {
			q.entries = append(q.entries, newEntry(run, nil))
		} else {
			cutOff = append(cutOff, run)
		}
	}
	// Side by side, as each may wait some seconds for a notification.
	var reading errgroup.Group
	for _, run := range cutOff {
		reading.Go(func() error { return q.endCutOff(run) })
	}
	return reading.Wait()
}

func (q *Queue) endCutOff(run *store.Run) error {
	why := &result.Failure{Message: "the server died during this run, which was cut off", Hint: resumeHint}
	if run.Status == api.Queued {
		why = &result.Failure{Message: "the server stopped before this run began, and its secret inputs were only in memory", Hint: "resume it, and give them again"}
	}
	var served suite.Served
	flow, _ := q.Catalog.Find(run.Flow)
	outcome := q.lastKnown(run, flow, &served)
	values := q.rowValues(run, flow, nil, outcome)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.conclude(run, outcome, nil)
	q.listDoubts(run, flow, outcome, served.RowIDs, values)
	run.Status, run.Error, run.Rerun, run.MarkDone = api.Interrupted, why, nil, nil
	q.ended(run)
	return q.Store.Save(run)
}

// lastKnown is what the journal and the ledger know of a run that was cut off, or nil. It resumes the run with a
// context that has ended, which starts no row but writes the reports and notifies.
func (q *Queue) lastKnown(run *store.Run, flow *catalog.Flow, served *suite.Served) *result.Run {
	// A job on a worker is still going, and a real resume collects it.
	if flow == nil || flow.Spec == nil || len(run.SecretInputs) > 0 || q.Request.Cluster != nil || !journal.Exists(q.ResultsDir(run.ID)) {
		return nil
	}
	ended, end := context.WithCancel(context.Background())
	end()
	request := q.request(run, flow, nil, served)
	request.Resume = true
	outcome, err := q.Runner.Run(ended, request)
	if err != nil {
		q.Log.Warn("cannot tell how far a run got", "run", run.ID, "error", q.explain(err, flow, request.Inputs, request.Data)[0].Message)
	}
	return outcome
}
