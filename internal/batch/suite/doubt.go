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

// decisions are what --rerun and --mark-done say, by ID. None is recorded unless all make sense.
func (r *run) decisions() (map[string]func(id string) error, error) {
	decisions := map[string]func(string) error{}
	for i, name := range slices.Concat(r.Rerun, r.MarkDone) {
		flag, save := "--rerun", r.journal.Forget
		if i >= len(r.Rerun) {
			flag, save = "--mark-done", r.journal.MarkDone
		}
		t, err := r.inDoubt(flag, name)
		if err != nil {
			return nil, err
		}
		if decisions[t.id()] != nil {
			return nil, fault.BadUsage("%s is named twice", t).WithHint("give it once, to either --rerun or --mark-done")
		}
		decisions[t.id()] = save
	}
	return decisions, nil
}

func (r *run) inDoubt(flag, name string) (task, error) {
	var named []task
	var others []string
	for _, t := range r.tasks {
		switch state := r.journal.Entry(t.id()).State(); {
		case state != journal.InDoubt && state != journal.OnCluster:
		case name == t.name() || name == t.flow.File+":"+t.name():
			named = append(named, t)
		default:
			others = append(others, r.nameOf(t))
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return task{}, fault.BadUsage("%s %s: several flows have such a row in doubt", flag, name).WithHint("put the flow first: %s %s", flag, suggest.ShellWord(r.nameOf(named[0])))
	case others == nil:
		return task{}, fault.BadUsage("%s %s: nothing is in doubt", flag, name).WithHint("--resume alone runs what is left")
	}
	return task{}, fault.BadUsage("%s %s: no row of that name is in doubt", flag, name).WithHint("in doubt: %s", some(others))
}

// nameOf is a task's name, led by its flow where the run has several.
func (r *run) nameOf(t task) string {
	if len(r.groups) > 1 && t.rows != nil {
		return t.flow.File + ":" + t.name()
	}
	return t.name()
}

// markInDoubt sets the status to in doubt, with a hint on how to resolve it.
func (r *run) markInDoubt(t task, flow result.Flow, why string) result.Flow {
	failure := *cmp.Or(flow.Error, &result.Failure{Message: why})
	name := suggest.ShellWord(r.nameOf(t))
	failure.Hint = fmt.Sprintf("check on the site whether it went through; then run with --resume and either --mark-done %s or --rerun %s", name, name)
	flow.Status, flow.Error = result.InDoubt, &failure
	return flow
}

// savedResult is the result of a task that does not run again.
func (r *run) savedResult(t task) result.Flow {
	entry := r.journal.Entry(t.id())
	flow, recorded := r.journal.Result(t.id())
	if !recorded {
		flow.Dir = entry.Dir
	}
	switch {
	case entry.MarkedDone:
		flow.Status, flow.Error = result.Passed, nil
		flow.Warnings = append(flow.Warnings, t.String()+" was in doubt, and was marked as done with --mark-done")
	case entry.State() == journal.Done:
		flow.Status = entry.Status
	case entry.State() == journal.Pending:
	case entry.State() == journal.OnCluster:
		flow = r.markInDoubt(t, flow, "it was sent to a cluster, which this run did not ask how it went")
		flow.Error.Hint = "resume with the same --temporal; or else " + flow.Error.Hint
	case entry.Reached:
		flow = r.markInDoubt(t, flow, "the run was cut off after it reached its `once` step")
	default:
		flow = r.markInDoubt(t, flow, "the run was cut off midway, and the flow marks no step `once` to tell how far it got")
	}
	return t.place(flow)
}
