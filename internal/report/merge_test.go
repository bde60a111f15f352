package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

func shard(t *testing.T, name string, flows ...result.Flow) string {
	t.Helper()
	run := runOf(flows...)
	run.Shard = name
	return written(t, run)
}

func TestMergedReportStandsAlone(t *testing.T) {
	// Two shards may use one folder name for different flows.
	other := failedFlow()
	other.File = "other/login.yaml"
	late := runOf(row(1, result.Passed), other)
	late.Shard, late.StartedAt = "2/3", start.Add(time.Second)
	dirs := []string{shard(t, "3/3", healedFlow()), written(t, late), shard(t, "1/3", row(2, result.Passed), failedFlow())}
	writeFile(t, filepath.Join(dirs[0], "cancel", "events.jsonl"), "events")
	writeFile(t, filepath.Join(dirs[1], "login", "failure.png"), "other")
	writeFile(t, filepath.Join(dirs[2], "login", "failure.png"), "first")

	out := t.TempDir()
	run, err := report.Merge(out, dirs)
	must(t, err)
	var order []string
	for _, flow := range run.Flows {
		order = append(order, flow.File)
	}
	if got := strings.Join(order, " "); got != "flows/cancel.yaml flows/enter.yaml flows/enter.yaml flows/login.yaml other/login.yaml" || *run.Flows[1].Row != 1 {
		t.Fatalf("merged %s", got)
	}
	if run.Status != result.Failed || run.Shard != "" || run.Error != nil || run.ModelCalls != 2 || run.DurationMS != 13400 {
		t.Errorf("merged %+v", run)
	}
	for path, want := range map[string]string{
		run.Flows[0].Dir + "/events.jsonl":     "events",
		run.Flows[3].Error.Screenshot:          "first",
		run.Flows[4].Steps[1].Pictures[0].Path: "other",
	} {
		if got := readFile(t, out, path); got != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestMergeRefuses(t *testing.T) {
	for want, dirs := range map[string][]string{
		"shard 1/2 comes twice":                 {shard(t, "1/2"), shard(t, "2/2"), shard(t, "1/2")},
		"not of one run":                        {shard(t, "1/2"), shard(t, "2/3")},
		"row 4 (A-004) (flows/enter.yaml) come": {shard(t, "", row(4, result.Passed)), shard(t, "", row(4, result.Failed))},
	} {
		if _, err := report.Merge(t.TempDir(), dirs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMissingShardsNeverPass(t *testing.T) {
	run, err := report.Merge(t.TempDir(), []string{shard(t, "2/4", healedFlow()), shard(t, "3/4")})
	must(t, err)
	if run.Status != result.Errored || !strings.HasSuffix(run.Error.Message, "shard 1/4, 4/4") {
		t.Errorf("got %s, %+v", run.Status, run.Error)
	}
}

func TestFoldersInsideOutAreUsedWhereTheyAre(t *testing.T) {
	dir := shard(t, "1/1", failedFlow())
	for out, want := range map[string]string{dir: "login/failure.png", filepath.Dir(dir): "rpa-results/login/failure.png"} {
		run, err := report.Merge(out, []string{dir})
		must(t, err)
		if got := run.Flows[0].Error.Screenshot; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMergeCopiesNothingFromOutsideAFolder(t *testing.T) {
	flow := failedFlow()
	flow.Error.Screenshot = "../private/key"
	dir := shard(t, "", flow)
	writeFile(t, filepath.Join(dir, "..", "private", "key"), "private")
	must(t, os.Symlink(filepath.Join("..", "private"), filepath.Join(dir, "login")))
	out := t.TempDir()
	_, err := report.Merge(out, []string{dir})
	must(t, err)
	if got := filesIn(t, out); got != "" {
		t.Errorf("copied %s", got)
	}
}
