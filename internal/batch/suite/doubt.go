package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
)

// verdicts are what --rerun and --mark-done say, by ID. None is recorded unless all make sense.
func (r *run) verdicts() (map[string]func(id string) error, error) {
	verdicts := map[string]func(string) error{}
	for i, name := range slices.Concat(r.Rerun, r.MarkDone) {
		flag, record := "--rerun", r.journal.Forget
		if i >= len(r.Rerun) {
			flag, record = "--mark-done", r.journal.MarkDone
		}
		t, err := r.inDoubt(flag, name)
		if err != nil {
			return nil, err
		}
		if verdicts[t.id()] != nil {
			return nil, fault.BadUsage("%s is named twice", t).WithHint("give it once, to either --rerun or --mark-done")
		}
		verdicts[t.id()] = record
	}
	return verdicts, nil
}

func (r *run) inDoubt(flag, name string) (task, error) {
	var named []task
	var others []string
	for _, t := range r.tasks {
		switch standing := r.journal.Entry(t.id()).Standing(); {
		case standing != journal.Doubtful && standing != journal.Away:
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
		return task{}, fault.BadUsage("%s %s: several flows have such a row in doubt", flag, name).WithHint("put the flow first: %s %s", flag, shellWord(r.nameOf(named[0])))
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

// doubted adds to a failure how a person settles it.
func (r *run) doubted(t task, flow result.Flow, why string) result.Flow {
	failure := *cmp.Or(flow.Error, &result.Failure{Message: why})
	name := shellWord(r.nameOf(t))
	failure.Hint = fmt.Sprintf("check on the site whether it went through; then run with --resume and either --mark-done %s or --rerun %s", name, name)
	flow.Status, flow.Error = result.InDoubt, &failure
	return flow
}

// recalled is the result of a task that does not run again.
func (r *run) recalled(t task) result.Flow {
	entry := r.journal.Entry(t.id())
	flow, recorded := r.journal.Result(t.id())
	if !recorded {
		flow.Dir = entry.Dir
	}
	switch {
	case entry.ByHand:
		flow.Status, flow.Error = result.Passed, nil
		flow.Warnings = append(flow.Warnings, t.String()+" was in doubt, and was marked as done with --mark-done")
	case entry.Standing() == journal.Done:
		flow.Status = entry.Status
	case entry.Standing() == journal.Pending:
	case entry.Standing() == journal.Away:
		flow = r.doubted(t, flow, "it was sent to a cluster, which this run did not ask how it went")
		flow.Error.Hint = "resume with the same --temporal; or else " + flow.Error.Hint
	case entry.Reached:
		flow = r.doubted(t, flow, "the run was cut off after it reached its `once` step")
	default:
		flow = r.doubted(t, flow, "the run was cut off midway, and the flow marks no step `once` to tell how far it got")
	}
	return t.place(flow)
}

var bareWord = regexp.MustCompile(`^[\pL\pN_@.:/+-]+$`)

// shellWord is safe to paste, whatever a table's key holds.
func shellWord(word string) string {
	if bareWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
