package report_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

func written(t *testing.T, run *result.Run) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "rpa-results")
	must(t, report.Write(dir, run))
	return dir
}

func filesIn(t *testing.T, dir string) string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(dir), "*")
	must(t, err)
	return strings.Join(names, " ")
}

func TestWrite(t *testing.T) {
	dir := written(t, mixedRun())
	if got := filesIn(t, dir); got != "junit.xml report.html results.json rows.csv" {
		t.Errorf("wrote %s", got)
	}
	golden(t, "rows.csv", readFile(t, dir, "rows.csv"))
	golden(t, "junit.xml", strings.ReplaceAll(filepath.ToSlash(readFile(t, dir, "junit.xml")), filepath.ToSlash(dir), "rpa-results"))
}

func TestJUnitHoldsAnyText(t *testing.T) {
	var parsed struct {
		Failure string `xml:"testsuite>testcase>failure"`
	}
	must(t, xml.Unmarshal([]byte(readFile(t, written(t, hostileRun()), "junit.xml")), &parsed))
	if !strings.Contains(parsed.Failure, `]]>\x00\x1b[2J`) {
		t.Errorf("the failure reads %q", parsed.Failure)
	}
}

func TestRowsAreInOrderAndNeverFormulas(t *testing.T) {
	second := row(2, result.Failed)
	second.Key, second.Error.Message = new("=cmd()"), "@x"
	second.Outputs = map[string]any{"status": "+1 555", "number": -3, "list": []any{1, "a"}}
	got := readFile(t, written(t, runOf(row(10, result.Passed), failedFlow(), second)), "rows.csv")
	want := "key,status,error,list,number,outputs.status,row,flow\n" +
		`'=cmd(),failed,'@x,"[1,""a""]",-3,'+1 555,2,flows/enter.yaml` + "\n" +
		"A-010,passed,,,1010,,10,flows/enter.yaml\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestOnlyOurOwnStaleRowsAreRemoved(t *testing.T) {
	dir := written(t, mixedRun())
	must(t, report.Write(dir, runOf(failedFlow())))
	if strings.Contains(filesIn(t, dir), "rows.csv") {
		t.Error("an earlier run's rows.csv was left")
	}
	writeFile(t, filepath.Join(dir, "rows.csv"), "key,name\n")
	must(t, report.Write(dir, runOf(failedFlow())))
	if readFile(t, dir, "rows.csv") != "key,name\n" {
		t.Error("a user's rows.csv was changed")
	}
}

func TestAnUnwritableReportIsAnEnvironmentErrorAndTheOthersAreWritten(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "junit.xml"), 0o755))
	err := report.Write(dir, runOf(failedFlow()))
	if err == nil || fault.From(err).Blame != fault.Environment || !strings.Contains(err.Error(), "junit.xml") {
		t.Errorf("got %v", err)
	}
	if got := filesIn(t, dir); got != "junit.xml report.html results.json" {
		t.Errorf("left %s", got)
	}
}

func TestResultsSurviveBeingReadAndWrittenAgain(t *testing.T) {
	run := mixedRun()
	run.Flows[0].Outputs = map[string]any{"big": int64(math.MaxInt64), "ratio": math.Inf(1)}
	dir := written(t, run)
	again, err := report.Read(dir)
	must(t, err)
	if readFile(t, written(t, again), "results.json") != readFile(t, dir, "results.json") {
		t.Error("results.json changed")
	}
	if got := again.Flows[0].Outputs; got["big"] != json.Number("9223372036854775807") || got["ratio"] != "+Inf" {
		t.Errorf("outputs are %v", got)
	}
}

func TestReadRefuses(t *testing.T) {
	for content, want := range map[string]string{
		`{"flows": {"a": 1}, "version": 2}`: "format version 2",
		`{"version": 1, "flows": [`:         "cut short",
		`{"version": 1}`:                    "not the results of an rpa run",
		`[]`:                                "not the results of an rpa run",
		``:                                  "cut short",
	} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "results.json"), content)
		if _, err := report.Read(dir); err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Blame != fault.Usage {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
	if _, err := report.Read(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestGitHub(t *testing.T) {
	var out strings.Builder
	must(t, report.GitHub(&out, "rpa-results", mixedRun(), environment()))
	if out.Len() > 0 {
		t.Errorf("outside GitHub Actions it wrote %s", out.String())
	}

	summary := filepath.Join(t.TempDir(), "summary.md")
	writeFile(t, summary, "An earlier command's summary.\n")
	workspace, err := filepath.Abs("..")
	must(t, err)
	env := environment("GITHUB_ACTIONS", "true", "GITHUB_STEP_SUMMARY", summary, "GITHUB_WORKSPACE", workspace)
	must(t, report.GitHub(&out, "rpa-results", mixedRun(), env))
	golden(t, "annotations.txt", filepath.ToSlash(out.String()))
	golden(t, "summary.md", filepath.ToSlash(readFile(t, summary)))

	must(t, report.GitHub(&out, "rpa-results", hostileRun(), env))
	if text := readFile(t, summary); !strings.Contains(text, "````text\n") || !strings.Contains(text, "- ```` </script>") {
		t.Errorf("page text can close its fence in:\n%s", text)
	}
}

func TestEveryFailureOfAFlowIsExplainedOnce(t *testing.T) {
	failed := func(line int, saw string) result.Step {
		failure := &result.Failure{Message: "assert failed", File: "a.yaml", Line: line, Details: []result.Detail{{Label: "saw", Text: saw}}}
		return result.Step{Verb: "assert", Line: line, Status: result.Failed, Error: failure}
	}
	// The first step was tried again and passed. Line 5 is in a loop, and the last step is a use that repeats it.
	steps := []result.Step{failed(2, "figs"), failed(3, "apples"), failed(5, "pears"), failed(5, "plums"), failed(5, "plums")}
	run := runOf(result.Flow{Name: "a", File: "a.yaml", Status: result.Failed, Error: steps[1].Error, Steps: steps})
	for where, text := range map[string]string{"the terminal": logOf(run), "junit.xml": readFile(t, written(t, run), report.JUnitFile)} {
		for saw, want := range map[string]int{"figs": 0, "apples": 1, "pears": 1, "plums": 1} {
			if got := strings.Count(text, saw); got != want {
				t.Errorf("%s has %s %d times, want %d:\n%s", where, saw, got, want, text)
			}
		}
	}
}

func TestRowsSayWhichOutputsAreMasked(t *testing.T) {
	flow := result.Flow{File: "a.yaml", Row: new(1), Status: result.Passed, Outputs: map[string]any{"id": "INV-***"}, MaskedOutputs: []string{"id"}}
	const want = "key,status,error,id,masked outputs,row,flow\n,passed,,INV-***,id,1,a.yaml\n"
	if got := readFile(t, written(t, runOf(flow)), report.RowsFile); got != want {
		t.Errorf("got %q", got)
	}
}

func TestFailuresPastGitHubsTenAreInTheSummary(t *testing.T) {
	flow := result.Flow{Name: "a", File: "a.yaml", Status: result.Failed}
	for line := 1; line <= 25; line++ {
		failure := &result.Failure{Message: fmt.Sprintf("check %d failed", line), File: "a.yaml", Line: line}
		flow.Steps = append(flow.Steps, result.Step{Verb: "assert", Line: line, Status: result.Failed, Error: failure, Continued: line < 25})
	}
	flow.Error = flow.Steps[24].Error // As when the flow runs out of time.
	var out strings.Builder
	summary := filepath.Join(t.TempDir(), "summary.md")
	must(t, report.GitHub(&out, "", runOf(flow), environment("GITHUB_ACTIONS", "true", "GITHUB_STEP_SUMMARY", summary)))
	if strings.Count(out.String(), "::error") != 10 || !strings.Contains(out.String(), "16 more failures") {
		t.Errorf("the annotations are:\n%s", out.String())
	}
	for where, text := range map[string]string{"the summary": readFile(t, summary), "the terminal": logOf(runOf(flow))} {
		if got := strings.Count(text, ": check "); got != 25 {
			t.Errorf("%s explains %d failures:\n%s", where, got, text)
		}
	}
}

func TestHealsAreOfferedForReviewOnlyWhereTheyWereSaved(t *testing.T) {
	run := runOf(healedFlow())
	run.FailOnHeal = true
	if log := logOf(run); !strings.Contains(log, "rpa heal") || !strings.Contains(log, "exit code 4") {
		t.Errorf("a pass gives:\n%s", log)
	}
	dir := t.TempDir()
	must(t, report.Write(dir, run))
	if junit := readFile(t, filepath.Join(dir, "junit.xml")); !strings.Contains(junit, `<failure message="Nothing failed, but a step healed`) {
		t.Errorf("JUnit gives:\n%s", junit)
	}
	run.Status, run.Flows[0].Status = result.Failed, result.Failed
	if log := logOf(run); strings.Contains(log, "rpa heal") || strings.Contains(log, "exit code 4") {
		t.Errorf("a failure gives:\n%s", log)
	}
}
