package queue

import (
	"context"
	"os"
	"sync"

	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/tools/serve/api"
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
	var reading sync.WaitGroup
	for _, run := range runs {
		if run.Status == api.Queued && len(run.SecretInputs) == 0 {
			q.entries = append(q.entries, newEntry(run, nil))
			continue
		}
		cutOff = append(cutOff, run)
		reading.Go(func() {
			why := &result.Failure{Message: "the server died during this run, which was cut off", Hint: resumeHint}
			if run.Status == api.Queued {
				why = &result.Failure{Message: "the server stopped before this run began, and its secret inputs were only in memory", Hint: "resume it, and give them again"}
			}
			q.conclude(run, q.lastKnown(run), nil)
			run.Status, run.Error, run.Rerun, run.MarkDone = api.Interrupted, why, nil, nil
		})
	}
	reading.Wait()
	for _, run := range cutOff {
		q.ended(run)
	}
	return q.Store.SaveAll(cutOff, nil)
}

// lastKnown is what the journal and the ledger know of a run that was cut off, or nil. It resumes the run with a
// context that has ended, which starts no row but writes the reports and notifies.
func (q *Queue) lastKnown(run *store.Run) *result.Run {
	flow, _ := q.Catalog.Find(run.Flow)
	// A job on a worker is still going, and a real resume collects it.
	if flow == nil || flow.Spec == nil || len(run.SecretInputs) > 0 || q.Request.Cluster != nil || !journal.Exists(q.ResultsDir(run.ID)) {
		return nil
	}
	ended, end := context.WithCancel(context.Background())
	end()
	request := q.request(run, flow, nil)
	request.Resume = true
	outcome, err := q.Runner.Run(ended, request)
	if err != nil {
		q.Log.Warn("cannot tell how far a run got", "run", run.ID, "error", q.explain(err, flow, request.Inputs, request.Data)[0].Message)
	}
	return outcome
}
