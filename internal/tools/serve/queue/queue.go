// Package queue takes the server's runs from their request to their end: it checks, stores, starts, pauses and resumes them.
package queue

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/runner"
)

// maxPaused is how many runs may wait for a person without taking the place of a run that works. Each keeps a page open.
const maxPaused = 20

// Options set up a Queue.
type Options struct {
	Store   *store.Store
	Catalog *catalog.Catalog
	Runner  *runner.Runner
	// Request has the settings that all runs share.
	Request runner.Request
	// Data is the absolute path of the folder for the runs' files and the ledger.
	Data string
	// URL is the page's address, for the links in notifications.
	URL                string
	Workers, MaxQueued int
	// Keep is how long a run stays in the history, or 0 for ever.
	Keep time.Duration
	Log  *slog.Logger
	// OnEnd is told of each run that ends.
	OnEnd func(api.Run)
}

// Queue is safe for concurrent use.
type Queue struct {
	Options
	opened  time.Time
	wake    chan struct{}
	running sync.WaitGroup

	// mutex guards what follows, the fields of each entry, and every change to a stored run.
	mutex sync.Mutex
	// entries are the runs that have not ended, in the order in which they were queued.
	entries  []*entry
	stopping bool
}

// entry is a run that has not ended.
type entry struct {
	*store.Run
	// secrets are the values of SecretInputs, which are nowhere else.
	secrets map[string]any
	// stop is nil until the run starts.
	stop      context.CancelFunc
	cancelled bool
	// exclusive is a run that holds its flow's part of the ledger.
	exclusive bool
	// heldUp says that a due time has been missed since this scheduled run was queued.
	heldUp bool
	// answers has a channel for each of Pauses, and pausesSeen counts those of this attempt.
	answers    map[string]chan bool
	pausesSeen int
	// changed is closed and replaced at each event and each change of the run.
	changed chan struct{}
}

// Open reads the runs that the last server left. Those that it had started were cut off, and end here.
func Open(options Options) (*Queue, error) {
	q := &Queue{Options: options, opened: time.Now(), wake: make(chan struct{}, 1)}
	return q, q.recover()
}

// Run starts queued and scheduled runs until ctx ends. It then interrupts those in progress, and waits for their finally.
func (q *Queue) Run(ctx context.Context) {
	q.running.Go(func() { q.pruneHourly(ctx) })
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for lastProblem := ""; ctx.Err() == nil; {
		flows, err := q.Catalog.Flows()
		if err == nil {
			err = q.schedule(ctx, flows, time.Now())
			q.dispatch(ctx, flows)
		}
		if err == nil {
			lastProblem = ""
		} else if err.Error() != lastProblem {
			lastProblem = err.Error()
			q.Log.Error("cannot start runs", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-q.wake:
		case <-ticker.C:
		}
	}
	q.mutex.Lock()
	q.stopping = true
	q.mutex.Unlock()
	q.running.Wait()
}

// dispatch starts the oldest runs that have room. A run that needs its flow's ledger waits for the one that holds it,
// and a scheduled one for any run of its flow.
func (q *Queue) dispatch(ctx context.Context, flows []*catalog.Flow) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	// locked has each flow that is in progress, and says whether its ledger is held.
	locked := map[string]bool{}
	for _, e := range q.entries {
		if e.Status != api.Queued {
			locked[e.Flow] = locked[e.Flow] || e.exclusive
		}
	}
	working := q.count(api.Running) + max(q.count(api.Paused)-maxPaused, 0)
	for _, e := range q.entries {
		if e.Status != api.Queued || working >= q.Workers || ctx.Err() != nil {
			continue
		}
		flow := catalog.Named(flows, e.Flow)
		exclusive := flow != nil && (flow.NeedsLedger || e.Table != "")
		if held, inProgress := locked[e.Flow]; exclusive && held || e.ScheduledFor != nil && inProgress {
			continue
		}
		rerun, markDone := e.Rerun, e.MarkDone
		err := q.change(e, func(run *store.Run) {
			run.Status, run.StartedAt, run.Rerun, run.MarkDone = api.Running, new(time.Now()), nil, nil
		})
		if err != nil {
			q.Log.Error("cannot start a run", "run", e.ID, "error", err)
			return
		}
		var runCtx context.Context
		runCtx, e.stop = context.WithCancel(ctx)
		e.exclusive, locked[e.Flow] = exclusive, locked[e.Flow] || exclusive
		working++
		q.running.Go(func() { q.execute(runCtx, e, flow, rerun, markDone) })
	}
}

// The methods from here to Counts need the mutex.

// change stores an edit of a run, and makes it only if that worked.
func (q *Queue) change(e *entry, edit func(*store.Run), actions ...api.Action) error {
	next := *e.Run
	edit(&next)
	if err := q.Store.Save(&next, actions...); err != nil {
		return err
	}
	*e.Run = next
	for _, action := range actions {
		q.Log.Info(action.Action, "run", e.ID, "flow", e.Flow, "by", action.By, "detail", action.Detail)
	}
	q.signal(e)
	return nil
}

// signal wakes those who watch a run, and the dispatcher.
func (q *Queue) signal(e *entry) {
	e.notify()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (e *entry) notify() {
	close(e.changed)
	e.changed = make(chan struct{})
}

func newEntry(run *store.Run, secrets map[string]any) *entry {
	return &entry{Run: run, secrets: secrets, answers: map[string]chan bool{}, changed: make(chan struct{})}
}

func (q *Queue) entry(id string) *entry {
	if at := slices.IndexFunc(q.entries, func(e *entry) bool { return e.ID == id }); at >= 0 {
		return q.entries[at]
	}
	return nil
}

// remove takes out a run that has ended.
func (q *Queue) remove(e *entry) {
	q.entries = slices.DeleteFunc(q.entries, func(other *entry) bool { return other == e })
	q.ended(e.Run)
	q.signal(e)
}

func (q *Queue) ended(run *store.Run) {
	facts := []any{"run", run.ID, "flow", run.Flow, "status", run.Status}
	if run.Error != nil {
		facts = append(facts, "error", run.Error.Message)
	}
	q.Log.Info("end", facts...)
	q.OnEnd(run.Run)
}

func (q *Queue) count(status api.Status) (count int) {
	for _, e := range q.entries {
		if e.Status == status {
			count++
		}
	}
	return count
}

// snapshot is a copy that later events do not change.
func (e *entry) snapshot() *store.Run {
	run := *e.Run
	run.Counts, run.Pauses = maps.Clone(run.Counts), slices.Clone(run.Pauses)
	return &run
}

// Counts says how many runs are queued, running and paused.
func (q *Queue) Counts() (queued, running, paused int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.count(api.Queued), q.count(api.Running), q.count(api.Paused)
}

// Get gives a run as it is now, and a channel that is closed at its next event or change. That is nil for a run that has ended.
func (q *Queue) Get(id string) (*store.Run, <-chan struct{}, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if e := q.entry(id); e != nil {
		return e.snapshot(), e.changed, nil
	}
	run, err := q.Store.Get(id)
	return run, nil, err
}

// List is a page of the history, with the progress and pauses of the runs that have not ended.
func (q *Queue) List(filter store.Filter) (api.Runs, error) {
	page, err := q.Store.List(filter)
	if !slices.ContainsFunc(page.Runs, func(run api.Run) bool { return !run.Status.Final() }) {
		return page, err
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for i, run := range page.Runs {
		if e := q.entry(run.ID); e != nil {
			page.Runs[i] = e.snapshot().Run
		}
	}
	return page, err
}

func (q *Queue) runDir(id string) string { return filepath.Join(q.Data, "runs", id) }

// ResultsDir is a run's results folder.
func (q *Queue) ResultsDir(id string) string { return filepath.Join(q.runDir(id), "results") }

// WorkFolder is where in the results folder a flow's downloads and written files go.
const WorkFolder = "files"

// uploadFolder is hidden, so that a table in YAML is never taken for a flow.
const uploadFolder = ".upload"

func (q *Queue) tablePath(run *store.Run) string {
	if run.Table == "" {
		return ""
	}
	return filepath.Join(q.runDir(run.ID), uploadFolder, run.Table)
}

// TempDir holds uploads and pruned runs for a moment, and is emptied at each start.
func (q *Queue) TempDir() string { return filepath.Join(q.Data, ".tmp") }

func action(name, by, detail string) api.Action {
	return api.Action{Time: time.Now(), Action: name, By: by, Detail: detail}
}
