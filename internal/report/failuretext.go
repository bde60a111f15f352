// Package report turns a run's events and results into what people and CI systems read.
package report

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/rpa/rpa/pkg/result"
)

// Style is how a failure is shown. The zero Style is plain text.
type Style struct {
	Color bool
	// Dir is the results folder, which a screenshot's path is relative to.
	Dir string
}

// Bold sets a heading off, where there is colour.
func (s Style) Bold(text string) string { return palette(s.Color).paint(bold, text) }

// FailureText is the place and message, the source line with carets, the details and the hint. It ends in a newline.
func FailureText(failure result.Failure, style Style) string {
	colors := palette(style.Color)
	var out strings.Builder
	if at := place(failure.File, failure.Line, failure.Col); at != "" {
		out.WriteString(colors.paint(bold, printable(at)+":") + " ")
	}
	out.WriteString(indented(failure.Message, 2) + "\n")
	out.WriteString(snippet(failure, colors))
	out.WriteString(detailLines(details(failure, style.Dir), colors))
	if failure.Hint != "" {
		fmt.Fprintf(&out, "  %s %s\n", colors.paint(cyan, "hint:"), indented(failure.Hint, len("  hint: ")))
	}
	return escapeCommands(out.String())
}

func place(file string, line, col int) string {
	switch {
	case file == "" || line <= 0:
		return file
	case col <= 0:
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d:%d", file, line, col)
}

// snippetReach is how many characters of a long line are kept on either side of the fault's start.
const snippetReach = 100

func snippet(failure result.Failure, colors palette) string {
	source := []rune(strings.TrimRight(failure.Snippet, "\r\n"))
	if len(source) == 0 {
		return ""
	}
	start := min(max(failure.Col-1, 0), len(source))
	end := min(start+min(max(failure.Width, 1), snippetReach), len(source))
	from, to := max(start-snippetReach, 0), min(start+snippetReach, len(source))
	before, shown := printable(string(source[from:start])), printable(string(source[from:to]))
	if from > 0 {
		before, shown = "…"+before, "…"+shown
	}
	if to < len(source) {
		shown += "…"
	}

	number := strconv.Itoa(failure.Line)
	text := fmt.Sprintf("  %s %s\n", colors.paint(dim, number+" |"), shown)
	if failure.Col <= 0 {
		return text
	}
	gutter := colors.paint(dim, strings.Repeat(" ", len(number))+" |")
	carets := strings.Repeat("^", max(uniseg.StringWidth(printable(string(source[start:end]))), 1))
	return text + fmt.Sprintf("  %s %s%s\n", gutter, strings.Repeat(" ", uniseg.StringWidth(before)), colors.paint(red, carets))
}

func details(failure result.Failure, dir string) []result.Detail {
	all := append([]result.Detail(nil), failure.Details...)
	if failure.Screenshot != "" {
		all = append(all, result.Detail{Label: "screenshot", Text: inFolder(dir, failure.Screenshot)})
	}
	return all
}

func inFolder(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

// widestAlignedLabel keeps one long label, such as an assertion's operand, from pushing the other details off the screen.
const widestAlignedLabel = 24

func detailLines(details []result.Detail, colors palette) string {
	column := 0
	for _, detail := range details {
		if width := uniseg.StringWidth(printable(detail.Label)); width <= widestAlignedLabel {
			column = max(column, width)
		}
	}
	var out strings.Builder
	for _, detail := range details {
		label := printable(detail.Label)
		gap := strings.Repeat(" ", max(column-uniseg.StringWidth(label), 0))
		fmt.Fprintf(&out, "  %s%s %s\n", colors.paint(dim, label+":"), gap, indented(detail.Text, len("  : ")+column))
	}
	return out.String()
}
