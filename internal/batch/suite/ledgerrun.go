package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/batch/ledger"
	"github.com/rpa/rpa/pkg/result"
)

// With a ledger, the ledger decides what runs, and the journal only holds this run's results.

func (r *run) openLedgers() error {
	for _, g := range r.groups {
		if r.Ledger == "" || !g.needsLedger() {
			continue
		}
		if safefile.Within(r.Out, r.Ledger) != "" && safefile.Within(r.Out, g.flow.File) == "" {
			return fault.BadUsage("the ledger %s is inside the results folder %s, and would be lost with it", r.Ledger, r.Out).WithHint("give --ledger a folder of its own")
		}
		if err := r.openLedger(g); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) closeLedgers() (err error) {
	for _, g := range r.groups {
		if g.ledger != nil {
			err = cmp.Or(err, g.ledger.Close())
		}
	}
	return err
}

// refuseWithoutLedger notices a forgotten --ledger, without which the rows of earlier runs look new.
func (r *run) refuseWithoutLedger() error {
	for _, g := range r.groups {
		if earlier := r.journal.Plans()[g.path].Ledger; earlier != "" && g.needsLedger() {
			return fault.BadUsage("the last run of %s in %s had a ledger, and only that knows which rows were sent", g.flow.File, r.Out).
				WithHint("add --ledger %s; without it, --again sends everything a second time", suggest.ShellWord(r.shown(earlier)))
		}
	}
	return nil
}

// startFromLedger needs no --resume. That flag only keeps the last run's results in the reports.
func (r *run) startFromLedger() error {
	keep := r.Resume && journal.Exists(r.Out)
	if !r.Again {
		if err := r.importJournal(); err != nil {
			return err
		}
		if err := r.refuseUnfinished(); err != nil && !keep {
			return err
		}
	}
	readyJournal := r.restart
	if keep {
		readyJournal = r.journal.Continue
	}
	if err := r.decide(readyJournal); err != nil {
		return err
	}
	var edited []string
	for _, t := range r.tasks {
		if t.ledger != nil && t.ledger.edited(t) {
			edited = append(edited, t.String())
		}
	}
	if edited != nil {
		r.warn("%s already ran with other values than it has now, and the new ones are not entered; --rerun ROW sends them", some(edited))
	}
	for _, row := range r.olderDoubts() {
		name := suggest.ShellWord(row.name)
		r.warn("%s is still in doubt: check on the site whether it went through, and then run with --mark-done %s or --rerun %s", row.label, name, name)
	}
	return nil
}

// importJournal gives the ledger the rows that runs without one have sent from this results folder.
func (r *run) importJournal() error {
	if err := r.refuseOtherIdentity(func(entry journal.Entry) bool { return !entry.InLedger && entry.Sent() }); err != nil {
		return err
	}
	info, err := os.Stat(filepath.Join(r.Out, journal.File))
	if err != nil {
		return nil //nolint:nilerr // There is no journal.
	}
	for _, t := range r.tasks {
		old := r.journal.Entry(t.id())
		if t.ledger == nil || old.InLedger || !hasRun(old) || old.Status == result.Skipped || t.ledger.Latest(t.ledgerIDs[t.index]).Row != "" {
			continue
		}
		if err := r.refuseOtherSite(); err != nil {
			return err
		}
		entry := ledger.Entry{Row: t.ledgerIDs[t.index], Inputs: old.Inputs, Run: info.ModTime(), State: ledger.Sent}
		if old.Inputs == "" || old.Inputs == digest(t.inputs()) {
			entry.Inputs = t.stated()
		}
		details := ledger.Details{Name: t.name(), At: info.ModTime().UTC(), MarkedDone: old.MarkedDone}
		flow, _ := r.journal.Result(t.id())
		switch details.Outputs = flow.Outputs; old.State() {
		case journal.Done:
			entry.State = ledger.Done
		case journal.OnCluster:
			entry.State, details.Attempt = ledger.OnCluster, old.Attempt
		default:
			details.Error = "a run without a ledger left it in doubt"
		}
		if err := t.ledger.Append(entry, details); err != nil {
			return err
		}
	}
	for _, g := range r.groups {
		if g.ledger != nil {
			err = errors.Join(err, g.ledger.Sync())
		}
	}
	return err
}

// olderDoubts are the rows in doubt that this run has no task for: they have left the table, or are of an earlier period.
func (r *run) olderDoubts() (rows []*openRow) {
	for _, g := range r.groups {
		if g.ledger == nil {
			continue
		}
		unsettled := g.ledger.Unsettled()
		if len(unsettled) == 0 {
			continue
		}
		inTable := map[string]bool{}
		for _, id := range g.ledgerIDs {
			inTable[id] = true
		}
		unsettled = slices.DeleteFunc(unsettled, func(entry ledger.Entry) bool {
			return inTable[entry.Row] && g.ledger.Latest(entry.Row) == entry && !g.ledger.period.isOver(entry.Run, r.started)
		})
		for _, entry := range unsettled {
			details := g.ledger.Details(entry)
			name := details.Name + "@" + entry.Run.UTC().Format("20060102-150405")
			row := &openRow{
				label: fmt.Sprintf("%s, sent %s,", details.Name, g.ledger.period.show(details.At)), name: name, aliases: []string{g.flow.File + ":" + name, name},
				rerun: func() error { return g.ledger.settle(entry, false) }, markDone: func() error { return g.ledger.settle(entry, true) },
			}
			if len(r.groups) > 1 {
				row.name = row.aliases[0]
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// ledgerResult is the result of a task that the ledger keeps from running.
func (r *run) ledgerResult(t task) result.Flow {
	if r.Resume && r.journal.Entry(t.id()).State() == r.state(t) {
		return r.savedResult(t)
	}
	entry := t.ledger.current(t)
	details := t.ledger.Details(entry)
	flow, when := result.Flow{Status: result.Skipped, Outputs: details.Outputs}, t.ledger.period.show(details.At)
	switch {
	case entry.State == ledger.OnCluster:
		flow = r.markNotCollected(t, flow)
	case entry.State == ledger.Sent:
		flow = r.markInDoubt(t, flow, details.Error)
		flow.Error.Details = append(flow.Error.Details, result.Detail{Label: "sent", Text: when})
	case t.ledger.edited(t):
		flow.SkipReason = "ran " + when + NotEntered
	case details.MarkedDone:
		flow.SkipReason = "ran " + when + ", and was marked as done"
	default:
		flow.SkipReason = "ran " + when
	}
	return t.place(flow)
}
