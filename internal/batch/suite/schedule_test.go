package suite_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
)

// failing passes all rows but the named ones, which fail before their once step.
func failing(keys ...string) *scripted {
	return &scripted{end: func(ctx context.Context, j job.Job) result.Status {
		if slices.Contains(keys, j.Key) {
			return result.Failed
		}
		return send(ctx, j, result.Passed)
	}}
}

// The clock of these runs is simulated, so their durations are exact.
func TestWorkersAndRate(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table, "flows/a.yaml": simple, "flows/b.yaml": simple})
	rows := []string{"pay.yaml"}
	for _, c := range []struct {
		options suite.Options
		seconds int64
	}{
		{suite.Options{Paths: rows}, 6},
		{suite.Options{Paths: rows, Workers: 3}, 3},
		{suite.Options{Paths: rows, Workers: 3, Rate: "6/m"}, 23},
		{suite.Options{Paths: []string{"flows"}}, 4},
		{suite.Options{Paths: []string{"flows"}, Workers: 1}, 8},
	} {
		synctest.Test(t, func(t *testing.T) {
			c.options.Again = true
			outcome := run(t, &scripted{end: func(_ context.Context, j job.Job) result.Status {
				if c.options.Rate != "" {
					j.Row = 1 // Which row waits longest for its turn is open.
				}
				time.Sleep(time.Duration(4-j.Row) * time.Second)
				return result.Passed
			}}, c.options)
			equal(t, outcome.DurationMS, c.seconds*1000)
			if first := outcome.Flows[0]; first.Row != nil {
				equal(t, first.Outputs, map[string]any{"id": "a", "amount": 1})
			}
		})
	}
}

func TestRetriesStopAtAOnceStep(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": table})
	var tries atomic.Int32
	runner := &scripted{end: func(ctx context.Context, j job.Job) result.Status {
		switch {
		case j.Key == "a" && tries.Add(1) == 2:
			return send(ctx, j, result.Passed)
		case j.Key == "b":
			return send(ctx, j, result.Failed)
		}
		return result.Failed
	}}
	outcome := run(t, runner, suite.Options{Retries: 2})
	equal(t, runner.keys(), "a a b c c c")
	equal(t, statuses(outcome), "passed in_doubt failed")
	equal(t, []bool{outcome.Flows[0].Flaky, outcome.Flows[2].Flaky}, []bool{true, false})
	equal(t, len(outcome.Flows[2].EarlierFailures), 2)
	equal(t, outcome.Flows[2].Dir, "pay/row-3.retry-2")
}

func TestFailuresStopTheRun(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": "id\na\nb\nc\nd\ne\n"})
	equal(t, statuses(run(t, failing("b"), suite.Options{FailFast: true})), "passed failed skipped skipped skipped")
	equal(t, statuses(run(t, failing("a", "c", "d"), suite.Options{MaxFailures: 2, Again: true})), "failed passed failed failed skipped")
	runner := &scripted{}
	equal(t, run(t, runner, suite.Options{Resume: true}).Status, result.Passed)
	equal(t, runner.keys(), "a c d e")
}

func TestAfterQuitNeitherARetryNorTheNextRowStarts(t *testing.T) {
	in(t, files{"pay.yaml": pay, "pay.csv": "id\na\nb\nc\n"})
	runner := failing("a", "b")
	outcome := run(t, runner, suite.Options{Retries: 1, Quit: func() bool { return strings.Contains(runner.keys(), "b") }})
	equal(t, statuses(outcome), "failed failed skipped")
	equal(t, runner.keys(), "a a b")
}

func TestTheResultsFolderIsLockedUntilTheReportsAreWritten(t *testing.T) {
	in(t, files{"a.yaml": simple})
	reported := false
	run(t, &scripted{}, suite.Options{Report: func(*result.Run) error {
		refused(t, suite.Options{}, "another run is using out")
		reported = true
		return nil
	}})
	equal(t, reported, true)
	run(t, &scripted{}, suite.Options{})
}

func TestAResultsFolderThatCannotBeMadeIsAnEnvironmentError(t *testing.T) {
	in(t, files{"a.yaml": simple, "out": "a file"})
	if _, err := try(t.Context(), &scripted{}, suite.Options{}); err == nil || fault.From(err).Blame != fault.Environment {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatARunWroteIsRemoved(t *testing.T) {
	in(t, files{"a/Log in.yaml": simple, "b/log-in.yaml": simple, "con.yaml": simple, "mine.yaml": simple, "out/mine/failure.png": "", "out/rows.csv": ""})
	writer := &scripted{end: func(_ context.Context, j job.Job) result.Status {
		write(t, files{"out/" + j.Dir + "/failure.png": ""})
		return result.Passed
	}}
	var dirs []string
	for _, flow := range run(t, writer, suite.Options{Report: func(*result.Run) error { return os.WriteFile("out/junit.xml", nil, 0o600) }}).Flows {
		dirs = append(dirs, flow.Dir)
	}
	equal(t, dirs, []string{"log-in", "log-in.2", "con-flow", "mine.2"})
	write(t, files{"out/log-in/notes.png": ""})
	run(t, &scripted{}, suite.Options{})
	top, _ := filepath.Glob("out/[a-z]*")
	inner, _ := filepath.Glob("out/*/*")
	equal(t, append(top, inner...), []string{"out/journal.jsonl", "out/log-in", "out/mine", "out/rows.csv", "out/log-in/notes.png", "out/mine/failure.png"})
}
