package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// group is a flow with its table, or with its one set of inputs.
type group struct {
	flow *spec.Flow
	// path leads from the results folder to the flow, wherever the command is typed.
	path string
	// given is the inputs that the command or the environment states, and shared those with the defaults.
	given, shared map[string]any
	session       map[string]any
	rows          *rows
	// by says what identifies a row, and is empty without a table.
	by string
	// ids has one for each row, or just one without a table.
	ids []string
	// size is how many of them there are before those that --repeat-each adds.
	size int
	// ledgerIDs are the same without the flow's path, as a ledger outlives that. A table has them only with --ledger.
	ledgerIDs []string
	// byInputs says that a server has replaced them. See [Served.identify].
	byInputs bool
	// guarded is whether any step is marked once.
	guarded bool
	// ledger is nil without --ledger, and for a flow that is meant to run every time.
	ledger *flowLedger
	// tasks are those of this shard.
	tasks  []task
	folder string
}

// task is one row of a group, or the whole of a group without a table.
type task struct {
	*group
	index int
}

// plan is the checked list of what to run.
type plan struct {
	// groups and tasks are those of this shard, in the order of files and tables.
	groups   []*group
	tasks    []task
	warnings []string
}

func (s *settings) plan() (*plan, error) {
	flows, err := discover.FlowsIn(s.Environment, s.Paths, s.Verbs, s.Data)
	if err != nil {
		return nil, err
	}
	if err := s.refuseUnknownInputs(flows); err != nil {
		return nil, err
	}
	if flows, err = s.tagged(flows); err != nil {
		return nil, err
	}
	if flows, err = s.matching(flows); err != nil {
		return nil, err
	}
	if s.OnFlows != nil && !s.List {
		s.OnFlows(flows)
	}
	p, turn, tables := &plan{}, 0, false
	var mistakes spec.Diagnostics
	for _, flow := range flows {
		g, err := s.group(flow)
		if more, ok := errors.AsType[spec.Diagnostics](err); ok {
			mistakes = append(mistakes, more...)
			continue
		} else if err != nil {
			return nil, err
		}
		if err := s.repeat(g); err != nil {
			return nil, err
		}
		p.add(s, g, &turn)
		tables = tables || g.rows != nil
	}
	switch {
	case mistakes != nil:
		return nil, discover.Distinct(mistakes)
	case s.Sheet != "" && !tables:
		return nil, fault.BadUsage("--sheet names a sheet, but there is no table").WithHint("add --data FILE")
	case s.Key != "" && !tables:
		return nil, fault.BadUsage("--key names a column, but there is no table").WithHint("add --data FILE")
	}
	return p, nil
}

// add takes this shard's part of a group. Flows are assigned round-robin. Rows go
// by their IDs, so that an edit to a table moves none to a shard whose journal does not know it.
func (p *plan) add(s *settings, g *group, turn *int) {
	for index, id := range g.ids {
		slot := *turn
		if g.rows == nil {
			*turn++
		} else {
			number, _ := strconv.ParseInt(id[:7], 16, 32)
			slot = int(number)
		}
		if slot%s.shards == s.shard-1 {
			g.tasks = append(g.tasks, task{g, index})
		}
	}
	if g.tasks == nil {
		return
	}
	p.groups, p.tasks = append(p.groups, g), append(p.tasks, g.tasks...)
	p.warnOfSettings(g.flow)
	if g.rows != nil {
		p.warnings = append(p.warnings, g.rows.Warnings...)
	}
	if g.flow.OncePer != "" && s.Ledger == "" {
		p.warn("%s has once_per, which has no effect without --ledger", g.flow.File)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Inputs)) {
		if g.hasColumn(name) {
			p.warn("%s has a column for %s, so --input %s fills only its empty cells", g.rows.Path, name, name)
		}
	}
}

func (p *plan) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func (s *settings) tagged(flows []*spec.Flow) ([]*spec.Flow, error) {
	if len(s.Tags) == 0 {
		return flows, nil
	}
	known := map[string]bool{}
	flows = slices.DeleteFunc(flows, func(flow *spec.Flow) bool {
		for _, tag := range flow.Tags {
			known[tag] = true
		}
		return !slices.ContainsFunc(flow.Tags, func(tag string) bool { return slices.Contains(s.Tags, tag) })
	})
	// A misspelt tag beside a good one would leave flows out of a green run.
	for _, tag := range s.Tags {
		if !known[tag] {
			return nil, oneOf(fault.BadUsage("no flow has the tag %q", tag), tag, "tags", known)
		}
	}
	return flows, nil
}

func (s *settings) group(flow *spec.Flow) (g *group, err error) {
	g = &group{flow: flow, path: pathFrom(s.Out, flow.File)}
	g.eachStep(func(step *spec.Step) { g.guarded = g.guarded || step.Once })
	if g.given, err = s.given(flow); err != nil {
		return nil, err
	}
	g.shared = job.WithDefaults(flow, g.given)
	if g.rows, err = s.readRows(flow, g.given); err != nil {
		return nil, err
	}
	if s.List && g.rows == nil {
		g.ids = []string{digest(g.path, g.shared)} // A list needs no inputs.
		return g, nil
	}
	if missing := requireAll(flow, g.shared, g.hasColumn); missing != nil && g.rows != nil {
		return nil, missing.With("columns", g.rows.names()).WithHint("add a column of that name to %s, or %s", g.rows.Path, missing.Hint)
	} else if missing != nil {
		return nil, missing
	}
	if err := s.bindSession(g); err != nil {
		return nil, err
	}
	if g.rows == nil {
		g.ids, g.ledgerIDs = []string{digest(g.path, g.shared)}, []string{digest(g.shared)}
		return g, nil
	}
	g.by = g.rows.by()
	return g, g.checkRows(s.Ledger != "")
}

func pathFrom(out, file string) string {
	path := safefile.Real(file)
	if relative, err := filepath.Rel(safefile.Real(out), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (g *group) eachStep(visit func(*spec.Step)) {
	for _, flow := range job.WithUsed(g.flow) {
		flow.Walk(visit)
	}
}

// source changes with what the flow does, and not with its comments or layout.
func (g *group) source() string {
	var steps []any
	g.eachStep(func(step *spec.Step) {
		steps = append(steps, step.Hash, step.Once, step.If.Spelled(), step.Until.Spelled())
	})
	return digest(steps, g.flow.BaseURL.Spelled())
}

func (g *group) hasColumn(input string) bool {
	if g.rows == nil {
		return false
	}
	_, ok := g.rows.columns[input]
	return ok
}

// digest makes the IDs that journals and ledgers hold, so neither it nor its callers' parts may change.
func digest(parts ...any) string {
	hash := sha256.New()
	if json.NewEncoder(hash).Encode(parts) != nil {
		_, _ = fmt.Fprintf(hash, "%#v", parts) // A default of .inf has no JSON.
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func (t task) id() string { return t.ids[t.index] }

// inputs are made when they are needed, so that a large table is held only once.
func (t task) inputs() map[string]any {
	values := maps.Clone(t.shared)
	if t.rows != nil {
		maps.Copy(values, t.values(t.row()-1, func(int, error) {}))
	}
	return values
}

// row counts from 1, and is 0 without a table.
func (t task) row() int {
	if t.rows == nil {
		return 0
	}
	return t.index%t.size + 1
}

func (t task) key() string {
	if t.rows == nil {
		return ""
	}
	return t.rows.keyOf(t.row() - 1)
}

// name is what a person types for the task: its key, else its row's number, else its flow's file.
func (t task) name() string {
	switch {
	case t.rows == nil:
		return t.flow.File
	case t.rows.key < 0:
		return strconv.Itoa(t.row())
	}
	return t.key()
}

func (t task) String() string {
	switch {
	case t.rows == nil:
		return t.flow.File
	case t.rows.key < 0:
		return fmt.Sprintf("row %d", t.row())
	}
	return fmt.Sprintf("row %d (%s)", t.row(), strings.ReplaceAll(t.key(), "\n", " "))
}

// place fills in a result's file, key and current row number.
func (t task) place(flow result.Flow) result.Flow {
	if flow.Name == "" {
		flow.Name = t.flow.Name
	}
	flow.File, flow.Repeat = t.flow.File, t.repeat()
	if t.rows != nil {
		flow.Row = new(t.row())
	}
	if flow.Key == nil && t.key() != "" {
		flow.Key = new(t.key())
	}
	if flow.Outputs == nil {
		flow.Outputs = map[string]any{}
	}
	if flow.Steps == nil {
		flow.Steps = []result.Step{}
	}
	return flow
}
