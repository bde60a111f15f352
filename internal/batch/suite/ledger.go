package suite

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/internal/batch/ledger"
)

// flowLedger is a flow's ledger as one run sees it.
type flowLedger struct {
	*ledger.Ledger
	period period
	// now is when the run began. All of its rows count for that period, however long they take.
	now   time.Time
	again bool
}

// needsLedger is false for a flow that is meant to run every time, such as a daily download.
func (g *group) needsLedger() bool { return g.rows != nil || g.guarded || g.flow.OncePer != "" }

func (r *run) openLedger(g *group) error {
	p, err := g.period()
	if err != nil {
		return err
	}
	site := cmp.Or(r.BaseURL, g.setting(g.flow.BaseURL))
	if address, err := url.Parse(site); err == nil && address.Host != "" {
		site = address.Scheme + "://" + address.Host + address.Path // Without a password or a query.
	}
	flow := ledger.Flow{Folder: folderName(g.flow.File), File: g.flow.File, By: g.by, Site: strings.TrimSuffix(site, "/")}
	if g.rows == nil {
		flow.By = "the inputs (" + strings.Join(slices.Sorted(maps.Keys(g.shared)), ", ") + ")"
	}
	if r.Served != nil {
		r.Served.identify(g, &flow)
	}
	opened, err := ledger.Open(r.Ledger, flow, g.ledgerIDs)
	if err == nil {
		g.ledger = &flowLedger{Ledger: opened, period: p, now: r.started, again: r.Again}
	}
	return err
}

// current is the task's entry in this period, or the zero Entry.
func (l *flowLedger) current(t task) ledger.Entry {
	entry := l.Latest(t.ledgerIDs[t.index])
	if l.period.isOver(entry.Run, l.now) {
		return ledger.Entry{}
	}
	return entry
}

func (l *flowLedger) state(t task) journal.State {
	if l.again {
		return journal.Pending
	}
	return [...]journal.State{
		ledger.Unsent: journal.Pending, ledger.Sent: journal.InDoubt, ledger.OnCluster: journal.OnCluster, ledger.Done: journal.Done,
	}[l.current(t).State]
}

// stated is a hash of the task's inputs without the defaults, so that a new optional input does not make every old row look edited.
func (t task) stated() string {
	if t.byInputs {
		return digest(t.inputs())
	}
	values := maps.Clone(t.given)
	if t.rows != nil {
		maps.Copy(values, t.values(t.index, func(int, error) {}))
	}
	return digest(values)
}

// edited reports whether the task is done, but with other values than it has now.
func (l *flowLedger) edited(t task) bool {
	return (t.rows != nil || t.byInputs) && l.state(t) == journal.Done && l.current(t).Inputs != t.stated()
}

// add replaces the task's unsettled entry, or else becomes its latest one, even if the clock was set back.
func (l *flowLedger) add(t task, state ledger.State, details ledger.Details) error {
	entry := ledger.Entry{Row: t.ledgerIDs[t.index], Inputs: t.stated(), Run: l.now, State: state}
	if current := l.current(t); current.State.Unsettled() || current.Run.After(l.now) {
		entry.Run = current.Run
		if current.State == ledger.OnCluster {
			entry.Inputs = current.Inputs // The table may have changed since the job was sent.
		}
	}
	details.Name, details.At = t.name(), time.Now().UTC().Truncate(time.Second)
	return l.Append(entry, details)
}

// settle saves a person's word on whether an entry's row went through.
func (l *flowLedger) settle(entry ledger.Entry, done bool) error {
	old := l.Details(entry)
	if entry.State = ledger.Unsent; done {
		entry.State = ledger.Done
	}
	if err := l.Append(entry, ledger.Details{Name: old.Name, At: old.At, MarkedDone: done, Outputs: old.Outputs}); err != nil {
		return err
	}
	return l.Sync()
}
