package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

// maxKeys is how many of a table's keys search finds its run by.
const maxKeys = 10_000

// request is what the runner needs for an attempt at a run. The runner fills in the rows' IDs in served.
func (q *Queue) request(run *store.Run, flow *catalog.Flow, secrets map[string]any, served *suite.Served) runner.Request {
	request := q.Request
	request.ID, request.Link = run.ID, q.link(run)
	request.Paths, request.Data, request.Resume = []string{flow.Path}, q.tablePath(run), run.Attempt > 1
	request.Out, request.Reports, request.Ledger = q.ResultsDir(run.ID), true, filepath.Join(q.Data, "ledger")
	request.Dir = filepath.Join(request.Out, WorkFolder)
	request.Inputs = map[string]any{}
	maps.Copy(request.Inputs, run.Given)
	maps.Copy(request.Inputs, secrets)
	served.Root, served.SecretInputs = q.Catalog.Dir, flow.Secret
	wiring.SetServed(&request, served)
	return request
}

func (q *Queue) link(run *store.Run) string { return q.URL + "/#/runs/" + run.ID }

// EventsFile has a line of JSON for each event of a run's current attempt.
func (q *Queue) EventsFile(run *store.Run) string {
	return filepath.Join(q.runDir(run.ID), fmt.Sprintf("events-%d.jsonl", run.Attempt))
}

// execute runs one attempt, and stores how it ended. The flow is nil where its file is gone.
func (q *Queue) execute(ctx context.Context, e *entry, flow *catalog.Flow, rerun, markDone []string) {
	q.mutex.Lock()
	run := e.snapshot()
	q.mutex.Unlock()
	var outcome *result.Run
	var served suite.Served
	failure := &result.Failure{Message: "the flow " + run.Flow + " is no longer there", Hint: "put it back, and resume the run"}
	if flow != nil && flow.Spec == nil {
		failure = &flow.Errors[0]
	} else if flow != nil {
		request := q.request(run, flow, e.secrets, &served)
		request.Rerun, request.MarkDone = rowNames(rerun, flow), rowNames(markDone, flow)
		var err error
		outcome, err = q.attempt(ctx, e, request, q.EventsFile(run))
		if failure = nil; err != nil {
			failure = &q.explain(err, flow, request.Inputs, request.Data)[0]
		}
	}
	values := q.rowValues(run, flow, e.secrets, outcome)

	q.mutex.Lock()
	defer q.mutex.Unlock()
	e.stop()
	next := e.snapshot()
	q.conclude(next, outcome, failure)
	q.listDoubts(next, flow, outcome, served.RowIDs, values)
	if next.Status == api.Interrupted && e.cancelled {
		next.Status, next.Error = api.Cancelled, nil
	} else if next.Status == api.Interrupted {
		next.Error = &result.Failure{Message: "the server was stopped during this run", Hint: resumeHint}
	}
	// If this cannot be stored, the run stays as it is until that works or a restart finds it cut off.
	for q.change(e, func(run *store.Run) { *run = *next }) != nil && !q.stopping {
		q.Log.Error("cannot store the end of a run; trying again", "run", e.ID)
		q.mutex.Unlock()
		time.Sleep(5 * time.Second)
		q.mutex.Lock()
	}
	q.remove(e)
}

const resumeHint = "resume it to go on with what is left"

// rowNames spells a flow without a table as the suite does: by its whole path.
func rowNames(names []string, flow *catalog.Flow) (spelled []string) {
	for _, name := range names {
		if name == flow.File || strings.HasPrefix(name, flow.File+"@") {
			name = flow.Path + name[len(flow.File):]
		}
		spelled = append(spelled, name)
	}
	return spelled
}

func (q *Queue) attempt(ctx context.Context, e *entry, request runner.Request, eventsFile string) (*result.Run, error) {
	if err := os.MkdirAll(request.Dir, 0o700); err != nil {
		return nil, err
	}
	events, err := os.Create(eventsFile)
	if err != nil {
		return nil, err
	}
	request.OnPause = func(ctx context.Context, pause result.Pause) (bool, error) { return q.await(ctx, e, pause) }
	request.OnEvent = func(event result.Event) {
		if event.Result != nil {
			brief := *event.Result
			brief.Steps = []result.Step{} // Each has had its own event.
			event.Result = &brief
		}
		_ = jsonvalue.WriteJSON(events, event, "") // A full disk stops the run at its journal.
		q.progress(e, event)
	}
	outcome, err := q.Runner.Run(ctx, request)
	return outcome, errors.Join(err, events.Close())
}

func (q *Queue) progress(e *entry, event result.Event) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	switch {
	case event.Type == result.RunStarted:
		e.Total, e.Counts = event.Total, map[result.Status]int{}
	case event.Type == result.FlowFinished && e.Counts != nil:
		e.Counts[event.Result.Status]++
	}
	e.notify()
}

// conclude puts an attempt's end into its run. Failure is what kept it from starting, or from writing its reports.
func (q *Queue) conclude(run *store.Run, outcome *result.Run, failure *result.Failure) {
	run.Status, run.FinishedAt, run.Pauses, run.Error, run.Note = api.Errored, new(time.Now()), nil, failure, ""
	if run.HasResult = outcome != nil; outcome == nil {
		return
	}
	run.Total, run.Counts, run.Keys, run.Fetched = len(outcome.Flows), map[result.Status]int{}, nil, nil
	run.Error = cmp.Or(failure, outcome.Error)
	if failure == nil || outcome.Status != result.Passed {
		run.Status = api.Status(outcome.Status)
	}
	edited := 0
	for _, flow := range outcome.Flows {
		run.Counts[flow.Status]++
		run.Healed, run.Fetched = run.Healed || flow.Healed, append(run.Fetched, flow.Files...)
		if flow.Key != nil && len(run.Keys) < maxKeys {
			run.Keys = append(run.Keys, *flow.Key)
		}
		if run.Error == nil && flow.Status != result.Passed && flow.Status != result.Skipped {
			run.Error = flow.Error
		}
		if strings.Contains(flow.SkipReason, suite.NotEntered) {
			edited++
		}
	}
	switch allSkipped := run.Counts[result.Skipped] == run.Total; {
	case allSkipped && run.Total == 1:
		run.Note = "skipped: " + outcome.Flows[0].SkipReason
	case edited > 0:
		run.Note = fmt.Sprintf("%d of the rows ran before with other values, and the new ones were not entered", edited)
	case allSkipped:
		run.Note = "every row was skipped"
	}
	if run.Error != nil {
		shown := *run.Error
		shown.File, shown.Hint = filepath.ToSlash(q.Catalog.Shorten(shown.File)), callersHint(shown.Hint)
		run.Error = &shown
	}
}
