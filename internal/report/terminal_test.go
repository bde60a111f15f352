package report_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

func logOf(run *result.Run, env ...string) string {
	var out strings.Builder
	terminal := report.NewTerminal(&out, "rpa-results", environment(env...))
	for _, event := range eventsOf(run) {
		terminal.Event(event)
	}
	terminal.Summary(run)
	return filepath.ToSlash(out.String())
}

func TestLog(t *testing.T) {
	golden(t, "one-failed.txt", logOf(runOf(failedFlow())))
	golden(t, "one-healed.txt", logOf(runOf(healedFlow())))
	golden(t, "mixed.txt", logOf(mixedRun()))
}

func TestHealInAUsedFlowIsPlacedThere(t *testing.T) {
	flow := healedFlow()
	flow.Steps[0].File = "flows/menu.yaml"
	if log := logOf(runOf(flow)); strings.Count(log, "  healed ") != 1 || !strings.Contains(log, "healed flows/menu.yaml:8:") {
		t.Errorf("got:\n%s", log)
	}
}

func TestNoColorWins(t *testing.T) {
	if !strings.Contains(logOf(mixedRun(), "FORCE_COLOR", "1"), "\x1b[31m") {
		t.Error("FORCE_COLOR gave no colour")
	}
	if strings.Contains(logOf(mixedRun(), "FORCE_COLOR", "1", "NO_COLOR", "1"), "\x1b") {
		t.Error("NO_COLOR left colour")
	}
}

func TestRowsThatShareAHealShowItOnce(t *testing.T) {
	var rows []result.Flow
	for n := 1; n <= 200; n++ {
		flow := row(n, result.Passed)
		flow.Healed, flow.Steps[0].Heal = true, &result.Heal{From: "old", To: "new"}
		rows = append(rows, flow)
	}
	run := runOf(rows...)
	var out strings.Builder
	terminal := report.NewTerminal(&out, "", environment())
	events := eventsOf(run)
	terminal.Event(events[0])
	var group sync.WaitGroup
	for _, event := range events[1:] {
		group.Go(func() { terminal.Event(event) })
	}
	group.Wait()
	terminal.Summary(run)
	if got := out.String(); strings.Count(got, "old → new") != 1 || !strings.Contains(got, "200 passed (200 healed)") {
		t.Errorf("got:\n%s", got)
	}
}

func TestSummaryStaysShort(t *testing.T) {
	var rows []result.Flow
	for n := 1; n <= 500; n++ {
		flow := row(n, result.InDoubt)
		flow.Error.Message += " for " + *flow.Key
		rows = append(rows, flow)
	}
	var out strings.Builder
	report.NewTerminal(&out, "", environment()).Summary(runOf(rows...))
	if got := out.String(); strings.Count(got, "\n") > 100 || !strings.Contains(got, "and 490 more") || !strings.Contains(got, "and 450 more") {
		t.Errorf("got:\n%s", got)
	}
}

func TestCarets(t *testing.T) {
	long := strings.Repeat("a", 300)
	for _, c := range []struct {
		name, snippet string
		col, width    int
		want          string
	}{
		{"wide", "名前: 日本 x", 5, 2, "  7 | 名前: 日本 x\n    |       ^^^^\n"},
		{"tab", "\ta:\tb", 5, 1, "  7 |     a:    b\n    |           ^\n"},
		{"combining and emoji", "e\u0301👩‍💻 b", 7, 1, "  7 | e\u0301👩‍💻 b\n    |     ^\n"},
		{"control", "\x1b b", 3, 1, "  7 | \\x1b b\n    |      ^\n"},
		{"past the end", "ab\r", 9, 4, "  7 | ab\n    |   ^\n"},
		{"no column", "ab", 0, 0, "  7 | ab\n"},
		{"long", long + "X" + long, 301, 1, "  7 | …" + long[:100] + "X" + long[:99] + "…\n    | " + strings.Repeat(" ", 101) + "^\n"},
	} {
		got := report.FailureText(result.Failure{Message: "m", Line: 7, Col: c.col, Width: c.width, Snippet: c.snippet}, report.Style{})
		if got != "m\n"+c.want {
			t.Errorf("%s: got\n%swant\nm\n%s", c.name, got, c.want)
		}
	}
}

// unsafeOutput says what in a log a terminal or a CI runner would interpret.
func unsafeOutput(log string) string {
	switch {
	case !utf8.ValidString(log):
		return "invalid UTF-8"
	case strings.ContainsFunc(log, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }):
		return "a control character"
	case strings.Contains(log, "##["):
		return "an inline command"
	}
	for line := range strings.Lines(log) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			return "a workflow command"
		}
	}
	return ""
}

func TestPageTextIsEscaped(t *testing.T) {
	suite := hostileRun()
	suite.Flows = append(suite.Flows, failedFlow())
	for _, log := range []string{logOf(hostileRun()), logOf(suite)} {
		if found := unsafeOutput(log); found != "" {
			t.Errorf("%s in:\n%q", found, log)
		}
	}
}

func TestAnyFailureIsEscaped(t *testing.T) {
	pieces := rapid.SampledFrom([]string{":", "::", "#", "[", "\n", "\r", " ", "\u00a0", "\u0085", "\t", "\x1b", "a", "日", "\xff", "%", ","})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		failure := result.Failure{
			Message: text.Draw(t, "message"), File: text.Draw(t, "file"), Snippet: text.Draw(t, "snippet"), Hint: text.Draw(t, "hint"),
			Line: rapid.IntRange(-1, 3).Draw(t, "line"), Col: rapid.IntRange(-1, 12).Draw(t, "col"), Width: rapid.IntRange(-1, 12).Draw(t, "width"),
			Details: []result.Detail{{Label: text.Draw(t, "label"), Text: text.Draw(t, "text")}},
		}
		shown := report.FailureText(failure, report.Style{})
		if found := unsafeOutput(shown); found != "" {
			t.Fatalf("%s in %q", found, shown)
		}
		annotation := report.Annotation(report.Error, failure)
		if strings.Count(annotation, "\n") != 1 || unsafeOutput(strings.TrimPrefix(annotation, "::")) != "" {
			t.Fatalf("not one command: %q", annotation)
		}
	})
}
