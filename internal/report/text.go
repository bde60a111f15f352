package report

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"
)

// paint is an ANSI graphic rendition.
type paint string

const (
	bold   paint = "1"
	dim    paint = "2"
	red    paint = "31"
	green  paint = "32"
	yellow paint = "33"
	cyan   paint = "36"
)

// palette paints where it is true.
type palette bool

func (on palette) paint(with paint, text string) string {
	if !on || text == "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// Older GitHub runners and Azure Pipelines obey these anywhere in a line.
var inlineCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")

// printable makes one line of a page's text that can do nothing to a terminal: its control characters are spelt out.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteString("    ")
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || reordersText(r):
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return inlineCommands.Replace(out.String())
}

// reordersText leaves out the plain direction marks, which are part of ordinary Arabic and Hebrew.
func reordersText(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// indented is printable for text of several lines, all but the first of which are indented.
func indented(text string, indent int) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = printable(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}

var workflowCommand = regexp.MustCompile(`(?m)^([\t\pZ]*)::`)

// escapeCommands breaks up each line that GitHub Actions would take for a workflow command.
func escapeCommands(lines string) string { return workflowCommand.ReplaceAllString(lines, "$1: :") }

// clip cuts printable text to at most so many terminal cells.
func clip(text string, cells int) string {
	if uniseg.StringWidth(text) <= cells {
		return text
	}
	end, used := 0, 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if used += clusters.Width(); used >= cells {
			break
		}
		_, end = clusters.Positions()
	}
	return text[:end] + "…"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func milliseconds(ms int64) string { return span(time.Duration(ms) * time.Millisecond) }

func span(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", int(d.Minutes()), int(d.Seconds())%60)
	}
	return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
}
