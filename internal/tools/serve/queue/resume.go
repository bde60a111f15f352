package queue

import (
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
)

// Cancel ends a queued run, or interrupts one in progress, which ends after its finally.
// For a run that was cut off, it notes that nobody means to resume it.
func (q *Queue) Cancel(id, by string) (api.Run, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if run, err := q.Store.Get(id); err == nil && run.Status == api.Interrupted {
		err = q.change(newEntry(run, nil), func(run *store.Run) { run.Status = api.Cancelled }, action("cancel", by, ""))
		return run.Run, err
	}
	e, err := q.unfinished(id)
	if err != nil {
		return api.Run{}, err
	}
	queued := e.Status == api.Queued
	err = q.change(e, func(run *store.Run) {
		if queued {
			run.Status, run.FinishedAt, run.Rerun, run.MarkDone = api.Cancelled, new(time.Now()), nil, nil
		}
	}, action("cancel", by, ""))
	switch {
	case !queued:
		// A full disk must not keep a person from stopping a flow.
		e.cancelled = true
		e.stop()
	case err == nil:
		q.remove(e)
	}
	return e.snapshot().Run, err
}

// Resume queues another attempt at a run that has ended. What passed is kept, and a row in doubt stays so unless it is named.
func (q *Queue) Resume(id string, resume api.Resume, by string) (api.Run, error) {
	run, _, err := q.Get(id)
	if err != nil {
		return api.Run{}, err
	}
	flow, err := q.Catalog.Find(run.Flow)
	if err == nil {
		err = q.refuseUnusable(flow, run.Flow)
	}
	if err != nil {
		return api.Run{}, err
	}
	plainInputs(resume.Inputs, flow)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if run, err = q.Store.Get(id); err != nil {
		return api.Run{}, err
	}
	if err := refuseResume(run, flow, resume); err != nil {
		return api.Run{}, err
	}
	e, done := newEntry(run, resume.Inputs), action("resume", by, decisions(resume))
	if run.StartedAt != nil && suite.PeriodIsOver(flow.Spec, *run.StartedAt) {
		// Another attempt would count for the current period, and send every row again.
		if len(resume.MarkDone) == 0 || len(resume.Rerun) > 0 {
			return api.Run{}, api.Refuse(http.StatusConflict, "this flow runs once per %s, and this run's %[1]s is over", flow.Spec.OncePer).
				WithHint("start a new run; here, rows in doubt can only be marked as done")
		}
		err = q.change(e, func(run *store.Run) {
			run.Doubts = slices.DeleteFunc(run.Doubts, func(doubt api.Doubt) bool { return slices.Contains(resume.MarkDone, doubt.Name) })
		}, done)
		return run.Run, err
	}
	if given := slices.Sorted(maps.Keys(resume.Inputs)); !slices.Equal(given, run.SecretInputs) {
		return api.Run{}, api.Refuse(http.StatusUnprocessableEntity, "inputs must give the run's secret inputs again, and no others").
			WithHint("its secret inputs: [%s]", strings.Join(run.SecretInputs, ", "))
	}
	if err := q.refuseFull(); err != nil {
		return api.Run{}, err
	}
	err = q.change(e, func(run *store.Run) {
		run.Status, run.FinishedAt, run.Error, run.Note, run.Counts = api.Queued, nil, nil, "", nil
		run.Attempt, run.Rerun, run.MarkDone = run.Attempt+1, resume.Rerun, resume.MarkDone
	}, done)
	if err == nil {
		q.entries = append(q.entries, e)
	}
	return run.Run, err
}

func refuseResume(run *store.Run, flow *catalog.Flow, resume api.Resume) error {
	names := slices.Concat(resume.Rerun, resume.MarkDone)
	switch {
	case !run.Status.Final():
		return api.Refuse(http.StatusConflict, "the run is %s, and has not ended", run.Status)
	case run.Status == api.Missed:
		return api.Refuse(http.StatusConflict, "nothing ran, so there is nothing to resume").WithHint("start a new run")
	case run.Status == api.Passed && len(names) == 0:
		return api.Refuse(http.StatusConflict, "the run has passed, so there is nothing to resume")
	case resume.Attempt != 0 && resume.Attempt != run.Attempt:
		return api.Refuse(http.StatusConflict, "the run has been resumed since attempt %d", resume.Attempt).WithHint("look at it again before you decide")
	case len(names) > 0 && rowNumbersChanged(run, flow):
		return api.Refuse(http.StatusConflict, "the flow's table has changed since this run, and has no key, so a row's number may now be another row's").
			WithHint("resume it with no rows named, and then settle those that it lists")
	}
	// The ledger also knows rows that the run does not list: those of a cut-off attempt, edited ones, and older ones as NAME@TIME.
	listsAll := run.Counts != nil && run.Counts[result.Interrupted]+run.Counts[result.Skipped] == 0
	inDoubt, named := map[string]bool{}, map[string]bool{}
	for _, doubt := range run.Doubts {
		inDoubt[doubt.Name] = true
	}
	for _, name := range names {
		if named[name] {
			return api.Refuse(http.StatusUnprocessableEntity, "%.200q is named twice", name).WithHint("give it once, to either rerun or mark_done")
		}
		if other := run.TakenOver[name]; other != "" {
			return api.Refuse(http.StatusConflict, "the run %s has met the row %.200q since", other, name).WithHint("if it is still in doubt, settle it there")
		}
		if named[name] = true; !inDoubt[name] && listsAll && !strings.Contains(name, "@") {
			return api.Refuse(http.StatusUnprocessableEntity, "no row named %.200q is in doubt in this run", name).WithHint("take the names from the run's doubts")
		}
	}
	return nil
}

func rowNumbersChanged(run *store.Run, flow *catalog.Flow) bool {
	own := flow.Spec.Data
	if own == nil || own.Key != "" || run.Table != "" || run.StartedAt == nil {
		return false
	}
	info, err := os.Stat(own.File)
	return err == nil && info.ModTime().After(*run.StartedAt)
}

// decisions says for the log what a resume settles.
func decisions(resume api.Resume) string {
	var parts []string
	if len(resume.MarkDone) > 0 {
		parts = append(parts, "marked as done: "+strings.Join(resume.MarkDone, ", "))
	}
	if len(resume.Rerun) > 0 {
		parts = append(parts, "to run again: "+strings.Join(resume.Rerun, ", "))
	}
	return strings.Join(parts, "; ")
}
