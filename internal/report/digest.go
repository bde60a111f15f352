package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

// statusStyle is the word, sign and colour of a status.
type statusStyle struct {
	word, sign string
	paint      paint
}

var (
	statusStyles = map[result.Status]statusStyle{
		result.Passed:      {"passed", "✓", green},
		result.Failed:      {"failed", "✗", red},
		result.InDoubt:     {"in doubt", "?", yellow},
		result.Errored:     {"errored", "✗", red},
		result.Interrupted: {"interrupted", "■", yellow},
		result.Skipped:     {"skipped", "-", dim},
	}
	statusOrder = []result.Status{result.Passed, result.Failed, result.InDoubt, result.Errored, result.Interrupted, result.Skipped}
)

func styleOf(status result.Status) statusStyle {
	return cmp.Or(statusStyles[status], statusStyle{printable(string(status)), "?", yellow})
}

func isFailure(status result.Status) bool { return status != result.Passed && status != result.Skipped }

// tally counts flows by status.
type tally map[result.Status]int

func (t tally) text(colors palette) string {
	var parts []string
	for _, status := range statusOrder {
		if n := t[status]; n > 0 {
			parts = append(parts, colors.paint(statusStyles[status].paint, fmt.Sprintf("%d %s", n, statusStyles[status].word)))
		}
	}
	return strings.Join(parts, ", ")
}

// title names a flow, and its row where it has one.
func title(flow *result.Flow) string {
	name := cmp.Or(flow.Name, flow.File)
	if flow.Row != nil {
		name += ", " + rowName(flow)
	}
	if flow.Repeat > 0 {
		name += fmt.Sprintf(", repeat %d", flow.Repeat)
	}
	return name
}

func rowName(flow *result.Flow) string {
	if flow.Key == nil || *flow.Key == "" {
		return fmt.Sprintf("row %d", *flow.Row)
	}
	return fmt.Sprintf("row %d (%s)", *flow.Row, *flow.Key)
}

// remark is something about a step or flow that a reader should know, short of a failure.
type remark struct {
	kind remarkKind
	file string
	line int
	text string
	// why may differ between rows that share a remark.
	why string
}

type remarkKind string

const (
	healed  remarkKind = "healed"
	refused remarkKind = "refused"
	warning remarkKind = "warning"
	judged  remarkKind = "model-judged"
	flaky   remarkKind = "flaky"
)

func healRemark(file string, line int, heal *result.Heal) remark {
	return remark{healed, file, line, heal.From + " → " + heal.To, heal.Reason}
}

func refusalRemark(file string, line int, refusal *result.Refusal) remark {
	if refusal.Element == "" {
		return remark{refused, file, line, refusal.Reason + " (" + string(refusal.Rung) + ")", ""}
	}
	return remark{refused, file, line, refusal.Element + " (" + string(refusal.Rung) + ")", refusal.Reason}
}

func (r remark) sentence() string {
	if r.why == "" {
		return r.text
	}
	return r.text + ": " + r.why
}

// identity is equal for remarks that tell a reader the same thing.
func (r remark) identity() remark {
	r.why = ""
	return r
}

func remarksOn(flow *result.Flow) []remark {
	var remarks []remark
	for i := range flow.Steps {
		step := &flow.Steps[i]
		file := cmp.Or(step.File, flow.File)
		for j := range step.Refusals {
			remarks = append(remarks, refusalRemark(file, step.Line, &step.Refusals[j]))
		}
		if step.Heal != nil {
			remarks = append(remarks, healRemark(file, step.Line, step.Heal))
		}
		if step.ModelJudged {
			remarks = append(remarks, remark{judged, file, step.Line, "this pass rests on the model's word alone", ""})
		}
	}
	for _, text := range flow.Warnings {
		remarks = append(remarks, remark{warning, flow.File, 0, text, ""})
	}
	if flow.Flaky {
		remarks = append(remarks, flakyRemark(flow))
	}
	return remarks
}

func flakyRemark(flow *result.Flow) remark {
	note := remark{kind: flaky, file: flow.File, text: title(flow) + " passed on a retry"}
	if len(flow.EarlierFailures) > 0 {
		first := flow.EarlierFailures[0]
		note.file, note.line, note.why = cmp.Or(first.File, flow.File), first.Line, first.Message
	}
	return note
}

// problem is a failure and the flows that ended in it: a table's rows often fail alike.
type problem struct {
	failure result.Failure
	flows   []*result.Flow
}

// heading names the first flow, and counts the others.
func (p *problem) heading() string {
	heading := title(p.flows[0])
	if more := len(p.flows) - 1; more > 0 && p.flows[0].Repeat > 0 {
		heading += " and " + count(more, "more run")
	} else if more > 0 {
		heading += " and " + count(more, "more row")
	}
	return heading
}

// digest is the content of a run's summary, with duplicates removed.
type digest struct {
	tally         tally
	healed, flaky int
	// reviewable is whether a lock file holds a heal of this run.
	reviewable bool
	problems   []*problem
	inDoubt    []*result.Flow
	remarks    []remark
}

func digestOf(run *result.Run) *digest {
	d := &digest{tally: tally{}}
	for _, text := range run.Warnings {
		d.remarks = append(d.remarks, remark{kind: warning, text: text})
	}
	type problemKey struct {
		status               result.Status
		flow, place, message string
		// repeat tells apart the failures of one step in a loop.
		repeat int
	}
	problems, remarked := map[problemKey]*problem{}, map[remark]bool{}
	for i := range run.Flows {
		flow := &run.Flows[i]
		d.count(flow)
		for _, r := range remarksOn(flow) {
			if !remarked[r.identity()] {
				remarked[r.identity()] = true
				d.remarks = append(d.remarks, r)
			}
		}
		if !isFailure(flow.Status) {
			continue
		}
		failures := failuresOf(flow)
		if run.Error != nil && len(flow.Steps) == 0 && strings.HasSuffix(failures[0].Message, run.Error.Message) {
			continue // The run's own error is shown once, and not for each flow that it kept from starting.
		}
		repeats := map[problemKey]int{}
		for _, failure := range failures {
			key := problemKey{flow.Status, flow.File, place(failure.File, failure.Line, 0), failure.Message, 0}
			repeats[key]++
			key.repeat = repeats[key]
			if problems[key] == nil {
				problems[key] = &problem{failure: failure}
				d.problems = append(d.problems, problems[key])
			}
			problems[key].flows = append(problems[key].flows, flow)
		}
	}
	return d
}

func (d *digest) count(flow *result.Flow) {
	d.tally[flow.Status]++
	if flow.Healed {
		d.healed++
		// A flow that does not pass saves nothing.
		d.reviewable = d.reviewable || flow.Status == result.Passed
	}
	if flow.Flaky {
		d.flaky++
	}
	if flow.Status == result.InDoubt {
		d.inDoubt = append(d.inDoubt, flow)
	}
}

const failedOnHeal = "Nothing failed, but a step healed and --fail-on-heal was given: exit code 4."

func (d *digest) failsOnHeal(run *result.Run) bool {
	return run.FailOnHeal && run.Status == result.Passed && d.healed > 0
}

// totals is the run in one line.
func (d *digest) totals(run *result.Run, colors palette) string {
	line := cmp.Or(d.tally.text(colors), "nothing ran")
	var extras []string
	if d.healed > 0 {
		extras = append(extras, fmt.Sprintf("%d healed", d.healed))
	}
	if d.flaky > 0 {
		extras = append(extras, fmt.Sprintf("%d flaky", d.flaky))
	}
	if extras != nil {
		line += " (" + strings.Join(extras, ", ") + ")"
	}
	line += " in " + milliseconds(run.DurationMS)
	if run.Environment != "" {
		line += ", environment " + printable(run.Environment)
	}
	if run.Shard != "" {
		line += ", shard " + printable(run.Shard)
	}
	if run.ModelCalls == 0 {
		return line + ", no model calls"
	}
	return fmt.Sprintf("%s, %s (%s)", line, count(run.ModelCalls, "model call"), count(run.ModelTokens, "token"))
}
