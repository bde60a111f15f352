// Package suite turns paths, inputs and tables into jobs, checks all of them
// before the first starts, and schedules them so that none is sent twice.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
)

// run is one command's work in one results folder.
type run struct {
	*settings
	*plan
	runner  job.Runner
	journal *journal.Journal
	started time.Time
	gate    gate
	// folders are the names that this run's flows have taken.
	folders map[string]bool

	mu sync.Mutex
	// ended has each task that ran, with its result unless the journal has that.
	ended  map[task]*result.Flow
	broken error
}

// Run runs every flow and row that the options name. Once ctx ends, nothing more starts.
//
// Without a result, nothing ran, and the error is [spec.Diagnostics], a fault,
// or what the runner's Prepare returned. With one, the error is that of
// Options.Report or of the disk. How the flows ended is in the result alone.
func Run(ctx context.Context, runner job.Runner, options Options) (_ *result.Run, err error) {
	started := time.Now()
	r, err := prepare(runner, options)
	if err != nil {
		return nil, err
	}
	r.started = started
	if r.List {
		return r.list()
	}
	if r.journal, err = journal.Open(r.Out); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, r.closeLedgers(), r.journal.Close()) }()
	if err := r.openLedgers(); err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	if r.LastFailed {
		r.keepLastFailed()
	}
	r.gate.open, r.gate.close = context.WithCancelCause(ctx)
	defer r.gate.close(nil)
	r.schedule(ctx, r.announce())
	outcome := r.outcome(ctx)
	outcome.Device, outcome.FailOnHeal = r.Device, r.FailOnHeal
	return outcome, r.report(outcome)
}

// prepare runs every check that writes nothing.
func prepare(runner job.Runner, options Options) (*run, error) {
	s, err := options.read()
	if err != nil {
		return nil, err
	}
	p, err := s.plan()
	if err != nil {
		return nil, err
	}
	if err := p.refuseTableInReports(s.Out); err != nil {
		return nil, err
	}
	if s.LastFailed && !journal.Exists(s.Out) {
		return nil, fault.BadUsage("%s holds no run, so nothing is known to have failed", s.Out).WithHint("name that run's folder with --out, or leave out --last-failed")
	}
	if s.Resume && s.Ledger == "" && !journal.Exists(s.Out) {
		return nil, fault.BadUsage("%s holds no run to resume", s.Out).WithHint("name that run's folder with --out; or, if nothing has run yet, leave out --resume")
	}
	for _, g := range p.groups {
		if s.List {
			break
		}
		if err := runner.Prepare(g.flow); err != nil {
			return nil, err
		}
	}
	return &run{settings: s, plan: p, runner: runner, folders: map[string]bool{}, ended: map[task]*result.Flow{}}, nil
}

// begin resumes or replaces the run in the results folder, and writes this run's plan to the journal.
func (r *run) begin() error {
	if lost := r.journal.Lost(); lost > 0 && r.Resume && r.Ledger == "" {
		r.warn("%s was cut short and has lost what it knew of %s, now in doubt", filepath.Join(r.Out, journal.File), count(lost, "row"))
	}
	reconcile := r.startAfresh
	switch {
	case r.Ledger != "":
		reconcile = r.startFromLedger
	case r.Resume:
		reconcile = r.resume
	}
	if err := reconcile(); err != nil {
		return err
	}
	r.nameFolders()
	for _, g := range r.groups {
		planned := journal.Plan{Flow: g.path, Source: g.source(), By: g.by, Shard: r.Shard, Site: r.site()}
		if g.ledger != nil {
			planned.Ledger = pathFrom(r.Out, r.Ledger)
		} else {
			for _, t := range g.tasks {
				planned.Rows = append(planned.Rows, t.id())
			}
		}
		if err := r.journal.Plan(planned); err != nil {
			return err
		}
	}
	return nil
}

// state is what the ledger says of a task, if it has one, and else what the journal says.
func (r *run) state(t task) journal.State {
	if t.ledger != nil {
		return t.ledger.state(t)
	}
	return r.journal.Entry(t.id()).State()
}

// announce returns the tasks that are left to run, first those that a cluster is already running.
func (r *run) announce() []task {
	_, remote := r.runner.(job.Attacher)
	state := map[journal.State][]task{}
	for _, t := range r.tasks {
		is := r.state(t)
		if is == journal.OnCluster && !remote {
			is = journal.InDoubt
		}
		state[is] = append(state[is], t)
	}
	left := slices.Concat(state[journal.OnCluster], state[journal.Pending])
	started := result.Event{Type: result.RunStarted, Total: len(left)}
	for _, t := range left {
		started.Rows += min(t.row(), 1)
	}
	r.emit(started)
	if r.Resume && !r.LastFailed || r.Ledger != "" {
		from := "resuming " + r.Out
		if r.Ledger != "" {
			from = "ledger " + r.Ledger
		}
		r.emit(result.Event{Type: result.RunNote, Message: fmt.Sprintf("%s: %d done, %d in doubt, %d to run",
			from, len(state[journal.Done]), len(state[journal.InDoubt]), len(left))})
	}
	r.warnOfRepeats(state[journal.Pending])
	if len(r.groups) == 0 {
		r.warn("shard %s has nothing to run", r.Shard)
	}
	for _, warning := range r.warnings {
		r.emit(result.Event{Type: result.Warned, Message: warning})
	}
	return left
}

func (r *run) outcome(ctx context.Context) *result.Run {
	outcome := &result.Run{Version: result.Version, StartedAt: r.started, Shard: r.Shard, Environment: r.Environment, Flows: make([]result.Flow, len(r.tasks))}
	held := 0
	for i, t := range r.tasks {
		switch flow, ran := r.ended[t]; {
		case flow != nil:
			outcome.Flows[i] = *flow
		case !ran && t.ledger != nil && r.state(t) != journal.Pending:
			outcome.Flows[i] = r.ledgerResult(t)
		case ran || r.state(t) != journal.Pending:
			outcome.Flows[i] = r.savedResult(t)
		default:
			outcome.Flows[i] = r.notStarted(t)
			held++
		}
		outcome.ModelCalls += outcome.Flows[i].ModelCalls
		outcome.ModelTokens += outcome.Flows[i].ModelTokens
	}
	outcome.Status = result.Overall(outcome.Flows)
	switch {
	case ctx.Err() != nil:
		outcome.Status = result.Interrupted
	case r.broken != nil:
		outcome.Error = fault.From(r.broken).Failure()
		outcome.Status = result.Overall([]result.Flow{{Status: outcome.Status}, {Status: result.Errored}})
	case held > 0:
		r.warn("%v, with %d not started; --resume runs those and the ones that failed", context.Cause(r.gate.open), held)
	}
	outcome.Warnings, outcome.DurationMS = r.warnings, time.Since(r.started).Milliseconds()
	return outcome
}

func (r *run) report(outcome *result.Run) error {
	if r.Report == nil {
		return nil
	}
	written := reportFiles
	if !slices.ContainsFunc(r.groups, func(g *group) bool { return g.rows != nil }) {
		written = written[:len(written)-1]
	}
	return cmp.Or(r.Report(outcome), r.journal.Wrote(written))
}
