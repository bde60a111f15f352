package suite

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/ledger"
	"github.com/rpa/rpa/pkg/spec"
)

// Served is what differs where a server runs one flow of a folder for a caller.
type Served struct {
	// Root is the folder. The ledger knows a flow by its path from there.
	Root string
	// SecretInputs names the inputs whose values are secret.
	SecretInputs []string
	// RowIDs is set by the run: what the ledger knows each of the result's flows by. It stays nil where no ledger is used.
	RowIDs []string
}

// identify names a flow's folder in the ledger. Without a key it also gives rows new IDs, as a caller may send
// the same row once as inputs and once in a table: both are known by all of their inputs.
// Secret ones are left out, so that a new password does not make every row new.
func (s *Served) identify(g *group, flow *ledger.Flow) {
	var names []string
	for dir := range strings.SplitSeq(safefile.Within(s.Root, filepath.Dir(g.flow.File)), "/") {
		if dir != "" && dir != "." {
			names = append(names, folderName(dir+".yaml"))
		}
	}
	flow.Folder = strings.Join(append(names, flow.Folder), ".")
	s.RowIDs = g.ledgerIDs // It shares the changes below.
	if g.rows != nil && g.rows.key >= 0 {
		return
	}
	public := func(index int) map[string]any {
		values := task{g, index}.inputs()
		maps.DeleteFunc(values, func(name string, _ any) bool { return slices.Contains(s.SecretInputs, name) })
		return values
	}
	flow.By, g.byInputs = "the inputs ("+strings.Join(slices.Sorted(maps.Keys(public(0))), ", ")+")", true
	twins := map[string]int{}
	for index := range g.ledgerIDs {
		id := digest(public(index))
		if twins[id]++; twins[id] > 1 {
			id = digest(id, twins[id])
		}
		g.ledgerIDs[index] = id
	}
}

// NeedsLedger reports whether a run of the flow with no other table holds its part of the ledger, as only one run can.
func NeedsLedger(flow *spec.Flow) bool {
	g := &group{flow: flow}
	g.eachStep(func(step *spec.Step) { g.guarded = g.guarded || step.Once })
	return flow.Data != nil || g.needsLedger()
}

// Checked is what a run of one flow would do.
type Checked struct {
	// Total is the table's rows, or 1. Columns names the inputs that the table gives.
	Total   int
	Columns []string
}

// PeriodIsOver reports whether the flow has once_per, and its rows have become new since an earlier time.
// A time zone that comes from an input counts as that input's default.
func PeriodIsOver(flow *spec.Flow, earlier time.Time) bool {
	p, _ := (&group{flow: flow, shared: job.WithDefaults(flow, map[string]any{})}).period() // The run reports a bad zone.
	return p.isOver(earlier, time.Now())
}

// NotEntered ends the reason for skipping a row whose values have changed since it passed.
const NotEntered = " with other values than it has now, which are not entered"

// Check reads one flow with its inputs and its table, as Run does, and writes nothing.
func Check(options Options) (Checked, error) {
	s, err := options.read()
	if err != nil {
		return Checked{}, err
	}
	p, err := s.plan()
	if err != nil {
		return Checked{}, err
	}
	g, checked := p.groups[0], Checked{Total: len(p.tasks)}
	if g.rows != nil {
		checked.Columns = slices.Sorted(maps.Keys(g.rows.columns))
	}
	_, err = g.period()
	return checked, err
}
