package mcp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

var lineRange = lazy.Regexp(`^\s*(\d{1,7})\s*(?:-\s*(\d{1,7})\s*)?$`)

// replaceLines puts steps in place of the whole steps that the lines belong to.
func replaceLines(old, given string, steps []string) (text string, line int, err error) {
	ending := "\n"
	if strings.Contains(old, "\r\n") {
		ending = "\r\n"
	}
	lines, parts := strings.Split(strings.TrimSuffix(old, ending), ending), lineRange().FindStringSubmatch(given)
	if parts == nil {
		return "", 0, fault.BadUsage("lines cannot be %q", given).WithHint("give a line such as 12, or two such as 12-15")
	}
	first, _ := strconv.Atoi(parts[1])
	last, _ := strconv.Atoi(cmp.Or(parts[2], parts[1]))
	if first < 1 || last < first || last > len(lines) || !strings.HasPrefix(strings.TrimLeft(lines[first-1], " "), "- ") {
		return "", 0, fault.BadUsage("lines %s do not begin with a step's dash and end inside the file", given).WithHint("validate shows the flow with its line numbers")
	}
	indent := indentOf(lines[first-1])
	if slices.ContainsFunc(lines[first:last], func(line string) bool {
		return !isBlank(line) && (indentOf(line) < indent || indentOf(line) == indent && line[indent] != '-')
	}) {
		return "", 0, fault.BadUsage("lines %s reach past the list that they begin in", given).WithHint("validate shows the flow with its line numbers")
	}
	for next := last; next < len(lines) && (isBlank(lines[next]) || indentOf(lines[next]) > indent); next++ {
		if !isBlank(lines[next]) {
			last = next + 1
		}
	}
	own := withComments(lines[first-1:last], steps, strings.Repeat(" ", indent), ending)
	return strings.Join(slices.Replace(lines, first-1, last, own...), ending) + ending, first, nil
}

func listItem(step, margin, ending string) string {
	return margin + "- " + strings.ReplaceAll(step, "\n", ending+margin+"  ")
}

// withComments lists the new steps with the comments that stood between the old ones. Each goes before the first step
// with the verb that it stood before, or else as early as it can.
func withComments(old, steps []string, margin, ending string) (lines []string) {
	above, at := make([][]string, len(steps)+1), 0
	var waiting []string
	for _, line := range old {
		if strings.HasPrefix(line, margin+"#") {
			waiting = append(waiting, line)
		} else if step, starts := strings.CutPrefix(line, margin+"- "); starts && waiting != nil {
			verb, _, _ := strings.Cut(strings.TrimSpace(step), ":")
			at += max(slices.IndexFunc(steps[at:], func(own string) bool { return strings.HasPrefix(own+":", verb+":") }), 0)
			above[at], waiting = append(above[at], waiting...), nil
		}
	}
	for i, step := range steps {
		lines = append(append(lines, above[i]...), listItem(step, margin, ending))
	}
	return slices.Concat(lines, above[len(steps)], waiting)
}

// linesGone gives the lines of a text that its new version lacks.
func linesGone(old, now string) (gone string) {
	kept := map[string]int{}
	for line := range strings.Lines(now) {
		kept[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(old) {
		if kept[strings.TrimSpace(line)]--; kept[strings.TrimSpace(line)] < 0 {
			gone += line
		}
	}
	return gone
}

var checkKey = lazy.Regexp(`(?m)^[ -]*(assert|verify|compare|a11y|until):`)

func countChecks(flow string) int { return len(checkKey().FindAllString(flow, -1)) }
