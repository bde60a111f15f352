package lockfile_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/spec"
)

// TestMain doubles as another process that heals one step of a flow some number of times.
func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != "writer" {
		os.Exit(m.Run())
	}
	flow, store := load(os.Args[2]), new(lockfile.Store)
	for i := range must(strconv.Atoi(os.Args[4])) {
		changes := must(store.Open(flow))
		changes.SetHeal(flow.Steps[must(strconv.Atoi(os.Args[3]))], "target", lockfile.BaseURL, healTo(fmt.Sprint("Try ", i)))
		must(0, changes.Commit())
		fmt.Println("saved")
	}
}

func writer(t *testing.T, flow *spec.Flow, step, times int) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), must(os.Executable()), "writer", flow.File, strconv.Itoa(step), strconv.Itoa(times))
}

func TestParallelProcessesAndRowsLoseNothing(t *testing.T) {
	dir := t.TempDir()
	flow, store := flowIn(t, dir, clicks(8)...), new(lockfile.Store)
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			if out, err := writer(t, flow, i, 5).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
		all.Go(func() {
			row := must(store.Open(flow))
			row.SetHeal(flow.Steps[4+i], "target", lockfile.BaseURL, healTo("Try 4"))
			must(0, row.Commit())
		})
	}
	all.Wait()
	if got := strings.Count(text(flow), "name: Try 4}"); got != 8 {
		t.Errorf("%d of 8 heals are left:\n%s", got, text(flow))
	}
	if got := files(dir); !reflect.DeepEqual(got, []string{"flow.yaml", "flow.yaml.lock"}) {
		t.Errorf("the folder holds %v", got)
	}
}

func TestAKillInMidWriteLeavesTheLockWhole(t *testing.T) {
	dir := t.TempDir()
	flow := flowIn(t, dir, clicks(20)...)
	learnAll(t, flow)
	want := names(flow)
	// The draft is there only during a write, so one that is left proves that a kill came in the middle of it.
	for deadline := time.Now().Add(time.Minute); len(files(dir)) == 2; {
		if time.Now().After(deadline) {
			t.Fatal("no kill came in mid-write")
		}
		process := writer(t, flow, 0, 1000)
		saves := bufio.NewScanner(must(process.StdoutPipe()))
		must(0, process.Start())
		saves.Scan()
		for polls := 0; polls < 20000 && len(files(dir)) == 2; {
			polls++
		}
		_ = process.Process.Kill()
		_ = process.Wait()
		if got := names(flow); got != want {
			t.Fatalf("after a kill the lock holds %s", got)
		}
	}
	next := open(flow)
	next.SetHeal(flow.Steps[1], "target", lockfile.BaseURL, healTo("Later"))
	commit(t, next)
	if got := files(dir); len(got) != 2 {
		t.Errorf("the next write left %v", got)
	}
}
