package report

import (
	"fmt"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

// Past these limits, a summary refers to the HTML report.
const (
	mostFailedFlows = 10
	mostListed      = 50
)

// Summary closes the live display and tells how the run ended.
func (t *Terminal) Summary(run *result.Run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.close()
	d := digestOf(run)
	sections := []string{t.unprintedRemarks(d.remarks), t.outputs(run)}
	shown := ofFirstFlows(d.problems)
	for _, p := range shown {
		sections = append(sections, t.problemText(p, len(run.Flows) > 1))
	}
	sections = append(sections, more(len(d.problems)-len(shown)), t.doubts(d.inDoubt))
	if run.Error != nil {
		sections = append(sections, FailureText(*run.Error, t.style))
	}
	var out strings.Builder
	for _, section := range append(sections, t.closingLines(run, d)) {
		if section != "" {
			out.WriteString("\n" + section)
		}
	}
	t.screen.write(out.String(), "")
}

// ofFirstFlows is every problem of the first few flows that have one.
func ofFirstFlows(problems []*problem) []*problem {
	flows := map[*result.Flow]bool{}
	for i, p := range problems {
		if flows[p.flows[0]] = true; len(flows) > mostFailedFlows {
			return problems[:i]
		}
	}
	return problems
}

func head[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func more(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("… and %d more, in %s\n", n, HTMLFile)
}

// unprintedRemarks are those that no live event has shown, as in a merged run or for a remote flow.
func (t *Terminal) unprintedRemarks(remarks []remark) string {
	var unprinted []string
	for _, r := range remarks {
		if lines := t.remarkLines(r); lines != "" {
			unprinted = append(unprinted, lines)
		}
	}
	return strings.Join(head(unprinted, mostListed), "") + more(len(unprinted)-mostListed)
}

// outputs are shown for a run of one flow, whose outputs are what the user came for.
func (t *Terminal) outputs(run *result.Run) string {
	if len(run.Flows) != 1 || run.Flows[0].Status != result.Passed {
		return ""
	}
	var shown []result.Detail
	for _, name := range outputNames(run.Flows) {
		shown = append(shown, result.Detail{Label: name, Text: clip(printable(valueText(run.Flows[0].Outputs[name])), widestStep)})
	}
	return detailLines(shown, t.colors)
}

func (t *Terminal) problemText(p *problem, named bool) string {
	text := FailureText(p.failure, t.style)
	if !named {
		return text
	}
	shown := styleOf(p.flows[0].Status)
	return t.colors.paint(shown.paint, shown.sign+" "+printable(p.heading())) + "\n" + text
}

const doubtAdvice = "A once step was reached and the flow did not pass. Check on the site whether it took effect."

func (t *Terminal) doubts(flows []*result.Flow) string {
	if len(flows) == 0 {
		return ""
	}
	text := t.colors.paint(yellow, "In doubt:") + " " + doubtAdvice + "\n"
	for _, flow := range head(flows, mostListed) {
		text += "  " + printable(title(flow)) + "\n"
	}
	return text + more(len(flows)-mostListed)
}

func (t *Terminal) closingLines(run *result.Run, d *digest) string {
	text := d.totals(run, t.colors) + "\n"
	if d.failsOnHeal(run) {
		text += t.colors.paint(red, failedOnHeal) + "\n"
	}
	if t.style.Dir == "" {
		return text
	}
	files := []result.Detail{{Label: "report", Text: inFolder(t.style.Dir, HTMLFile)}}
	if hasRows(run) {
		files = append(files, result.Detail{Label: "rows", Text: inFolder(t.style.Dir, RowsFile)})
	}
	if d.reviewable {
		files = append(files, result.Detail{Label: "heals", Text: "review them with `rpa heal PATH`"})
	}
	return text + detailLines(files, t.colors)
}
