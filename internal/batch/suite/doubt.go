package suite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
)

// openRow is a row that --rerun or --mark-done may name.
type openRow struct {
	// label names it in messages, and name is what a person types for it.
	label, name string
	// aliases may be typed too. The first starts with the flow's file.
	aliases []string
	// rerun and markDone save a decision. A row that is not in doubt has no markDone.
	rerun, markDone func() error
}

// decisions are what --rerun and --mark-done say. None is saved unless all make sense.
func (r *run) decisions() ([]func() error, error) {
	names := slices.Concat(r.Rerun, r.MarkDone)
	if len(names) == 0 {
		return nil, nil
	}
	var decisions []func() error
	rows, named := r.openRows(), map[*openRow]bool{}
	for i, name := range names {
		flag, candidates := "--rerun", rows
		if i >= len(r.Rerun) {
			flag, candidates = "--mark-done", slices.DeleteFunc(slices.Clone(rows), func(row *openRow) bool { return row.markDone == nil })
		}
		row, err := findRow(candidates, flag, name)
		if err != nil {
			return nil, err
		}
		if named[row] {
			return nil, fault.BadUsage("%s is named twice", row.label).WithHint("give it once, to either --rerun or --mark-done")
		}
		if named[row] = true; i < len(r.Rerun) {
			decisions = append(decisions, row.rerun)
		} else {
			decisions = append(decisions, row.markDone)
		}
	}
	return decisions, nil
}

func (r *run) openRows() (rows []*openRow) {
	for _, t := range r.tasks {
		state := r.state(t)
		inDoubt := state == journal.InDoubt || state == journal.OnCluster
		if !inDoubt && (t.ledger == nil || !t.ledger.edited(t)) {
			continue
		}
		row := &openRow{label: t.String(), name: r.nameOf(t), aliases: []string{t.flow.File + ":" + t.name(), t.name()}}
		row.rerun = func() error { return r.settle(t, false) }
		if inDoubt {
			row.markDone = func() error { return r.settle(t, true) }
		}
		rows = append(rows, row)
	}
	return append(rows, r.olderDoubts()...)
}

// settle saves a person's word on whether a row went through.
func (r *run) settle(t task, done bool) error {
	if t.ledger != nil {
		if err := t.ledger.settle(t.ledger.current(t), done); err != nil || !hasRun(r.journal.Entry(t.id())) {
			return err
		}
	}
	if done {
		return r.journal.MarkDone(t.id())
	}
	return r.journal.Forget(t.id())
}

func findRow(rows []*openRow, flag, name string) (*openRow, error) {
	var named []*openRow
	var others []string
	for _, row := range rows {
		switch {
		case slices.Contains(row.aliases, name):
			named = append(named, row)
		case row.markDone != nil:
			others = append(others, row.name)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return nil, fault.BadUsage("%s %s: several flows have such a row in doubt", flag, name).
			WithHint("put the flow first: %s %s", flag, suggest.ShellWord(named[0].aliases[0]))
	case others == nil:
		return nil, fault.BadUsage("%s %s: nothing is in doubt", flag, name).WithHint("--resume alone runs what is left")
	}
	return nil, fault.BadUsage("%s %s: no row of that name is in doubt", flag, name).WithHint("in doubt: %s", some(others))
}

// nameOf is a task's name, led by its flow where the run has several.
func (r *run) nameOf(t task) string {
	if len(r.groups) > 1 && t.rows != nil {
		return t.flow.File + ":" + t.name()
	}
	return t.name()
}

// TableDetail labels the detail that says where a row in doubt stands in a table with no key.
const TableDetail = "table"

// markInDoubt sets the status to in doubt, with a hint on how to resolve it.
func (r *run) markInDoubt(t task, flow result.Flow, why string) result.Flow {
	failure := *cmp.Or(flow.Error, &result.Failure{Message: why})
	name := suggest.ShellWord(r.nameOf(t))
	failure.Hint = fmt.Sprintf("check on the site whether it went through; then run with --resume and either --mark-done %s or --rerun %s", name, name)
	if t.rows != nil && t.rows.key < 0 {
		// A number is all that names this row, and a spreadsheet shows another one beside it.
		place := result.Detail{Label: TableDetail, Text: t.rows.Place(t.index)}
		failure.Details = append(slices.DeleteFunc(slices.Clone(failure.Details), func(d result.Detail) bool { return d.Label == place.Label }), place)
	}
	flow.Status, flow.Error, flow.NotSent = result.InDoubt, &failure, false
	return flow
}

func (r *run) markNotCollected(t task, flow result.Flow) result.Flow {
	flow = r.markInDoubt(t, flow, "it was sent to a cluster, which this run did not ask how it went")
	flow.Error.Hint = "resume with the same --temporal; or else " + flow.Error.Hint
	return flow
}

const (
	cutOffAfterOnce = "the run was cut off after it reached its `once` step"
	cutOffMidway    = "the run was cut off midway, and the flow marks no step `once` to tell how far it got"
)

// savedResult is the result of a task that does not run again.
func (r *run) savedResult(t task) result.Flow {
	entry := r.journal.Entry(t.id())
	flow, saved := r.journal.Result(t.id())
	if !saved {
		flow.Dir = entry.Dir
	}
	switch {
	case entry.MarkedDone:
		flow.Status, flow.Error = result.Passed, nil
		flow.Warnings = append(flow.Warnings, t.String()+" was in doubt, and was marked as done")
	case entry.State() == journal.Done:
		flow.Status = entry.Status
	case entry.State() == journal.Pending:
	case entry.State() == journal.OnCluster:
		flow = r.markNotCollected(t, flow)
	case entry.Lost:
		flow = r.markInDoubt(t, flow, "it may have been sent, and the journal has lost the lines that would tell")
	case entry.Reached:
		flow = r.markInDoubt(t, flow, cutOffAfterOnce)
	default:
		flow = r.markInDoubt(t, flow, cutOffMidway)
	}
	return t.place(flow)
}
