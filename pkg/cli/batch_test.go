package cli

import (
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/result"
)

func TestABatchThatIsKilledSendsNoRowTwice(t *testing.T) {
	t.Parallel()
	const rows, kills, workers = 200, 5, 3
	portal, chance := newCountingPortal(t), rand.New(rand.NewPCG(8, 200))
	dir := portal.batchFolder(t, rows)
	command := []string{"run", "enter.yaml", "--workers", "3"}
	for kill := range kills {
		run, after := startRPA(t, dir, command...), kill*rows/(kills+1)+5+chance.IntN(20)
		run.until(t, func() bool { return len(portal.counts()) >= after })
		time.Sleep(time.Duration(chance.IntN(150)) * time.Millisecond)
		run.kill()
		if kill == 0 {
			startRPA(t, dir, command...).exits(t, 2, "unfinished batch", "--resume")
			command = append(command, "--resume")
		}
	}
	last := startRPA(t, dir, command...)
	last.code()
	inDoubt := portal.checkBatch(t, dir, rows)
	t.Logf("%d rows are in doubt", len(inDoubt))
	if len(inDoubt) > kills*workers {
		t.Errorf("%d rows are in doubt, more than were ever under way at a kill", len(inDoubt))
	}
	last.exits(t, min(len(inDoubt), 1))

	// A person looks each one up on the site.
	for _, key := range inDoubt {
		command = append(command, map[int]string{0: "--rerun", 1: "--mark-done"}[portal.counts()[key]], key)
	}
	startRPA(t, dir, command...).exits(t, 0)
	if left := portal.checkBatch(t, dir, rows); left != nil {
		t.Errorf("still in doubt: %v", left)
	}
}

func TestAHealOnOneRowServesTheRest(t *testing.T) {
	t.Parallel()
	portal := newCountingPortal(t)
	dir := portal.batchFolder(t, 5)
	healing := strings.Replace(enterRows, "once: true", "timeout: 2s", 1)
	if err := os.WriteFile(filepath.Join(dir, "enter.yaml"), []byte(healing), 0o600); err != nil {
		t.Fatal(err)
	}
	startRPA(t, dir, "run", "enter.yaml").exits(t, 0)
	portal.change(func() { portal.button = "renamed" })
	startRPA(t, dir, "run", "enter.yaml").exits(t, 0)
	for i, row := range resultsIn(t, dir).Flows {
		want := result.ByLock
		if i == 0 {
			want = result.ByLocal
		}
		if got := row.Steps[2].ResolvedBy; got != want {
			t.Errorf("row %d found the button by %s, want %s", i+1, got, want)
		}
	}
}

func TestTheBatchExampleRuns(t *testing.T) {
	t.Parallel()
	site, dir := demo.New(), t.TempDir()
	server := httptest.NewServer(site)
	defer server.Close()
	if err := os.CopyFS(dir, os.DirFS("../../examples/batch")); err != nil {
		t.Fatal(err)
	}
	startRPA(t, dir, "run", ".", "--base-url", server.URL).exits(t, 0, "5 passed, 1 skipped")
	if got := site.State().Submissions; len(got) != 5 || got["00416"] != 1 {
		t.Errorf("the site got %v", got)
	}
}

// A flag that is added to the engine and not to remoteSettings would do nothing on a cluster.
func TestEveryEngineFlagReachesWorkers(t *testing.T) {
	var sent engine.Options
	for field, value := range reflect.ValueOf(&sent).Elem().Fields() {
		switch {
		case field.Name == "Out":
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.String:
			value.SetString(field.Name)
		case value.CanInt():
			value.SetInt(int64(field.Index[0]))
		}
	}
	if got := settingsOf(sent).options(); !reflect.DeepEqual(got, sent) {
		t.Errorf("a worker gets %+v, want %+v", got, sent)
	}
}
