//go:build system

package cli

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

// waitingFlow presses a button and then waits for longer than any test does.
const waitingFlow = `timeout: 1h
steps:
  - goto: /
  - click: {text: %s, exact: true}
  - wait: {text: Never}
finally:
  - %s
`

func waitingProject(t *testing.T, button, finally string) *testProject {
	t.Helper()
	w := newTestProject(t, faultPages, map[string]string{"a.yaml": fmt.Sprintf(waitingFlow, button, finally), "b.yaml": nextFlow})
	w.site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) {
		if hit, err := http.NewRequestWithContext(r.Context(), http.MethodPost, w.site.URL+"/hit?name=waiting", nil); err == nil {
			if reply, err := http.DefaultClient.Do(hit); err == nil {
				_ = reply.Body.Close()
			}
		}
		<-r.Context().Done()
	})
	return w
}

func TestSystemFirstSignalRunsFinallyAndWritesReports(t *testing.T) {
	for name, test := range map[string]struct {
		signal     syscall.Signal
		wholeGroup bool
		button     string
	}{
		"SIGINT to the group":         {syscall.SIGINT, true, "Wait"},
		"SIGTERM to the group":        {syscall.SIGTERM, true, "Wait"},
		"SIGINT on a stuck page":      {syscall.SIGINT, false, "Freeze"},
		"SIGTERM on a hanging server": {syscall.SIGTERM, false, "Hang"},
	} {
		t.Run(name, func(t *testing.T) {
			w := waitingProject(t, test.button, clickLogout)
			run := w.rpa("run", ".", "--workers", "1").reaches("waiting")
			run.signal(test.signal, test.wholeGroup)
			signalled := time.Now()
			run.reaches("logout")
			t.Logf("finally had clicked after %s", time.Since(signalled))
			run.exits(128 + int(test.signal)).leavesNothing()
			w.site.ExpectHits(t, "waiting", "logout")
			w.results(result.Interrupted, result.Interrupted)
			if !w.has("rpa-results/junit.xml") || !w.has("rpa-results/report.html") {
				t.Error("a report is missing")
			}
		})
	}
}

func TestSystemSecondSignalQuitsAtOnce(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			w := waitingProject(t, "Wait", clickLogout+"\n  - wait: {text: Never}")
			run := w.rpa("run", "a.yaml").reaches("waiting")
			run.signal(signal, true)
			run.reaches("logout").signal(signal, true)
			run.exits(128+int(signal), "interrupt again").leavesNothing()
			if w.has("rpa-results/results.json") {
				t.Error("the run went on to its end")
			}
		})
	}
}

func TestSystemKillLeavesNoProcessProfileOrRawRecording(t *testing.T) {
	for name, hung := range map[string]bool{"a stuck page": false, "a browser that hangs": true} {
		t.Run(name, func(t *testing.T) {
			w := waitingProject(t, "Freeze", clickLogout)
			run := w.rpa("run", "a.yaml", "--har", "--trace").reaches("waiting")
			if hung {
				run.signalDescendants(syscall.SIGSTOP, isBrowser)
			}
			run.signal(syscall.SIGKILL, hung)
			run.exits(-1).leavesNothing()
			if left, _ := fs.Glob(os.DirFS(w.dir), "rpa-results/a/*"); len(left) != 1 || !strings.HasSuffix(left[0], "events.jsonl") {
				t.Errorf("the flow's folder holds %v", left)
			}
		})
	}
}

func TestSystemSuiteGoesOnAfterACrash(t *testing.T) {
	for name, test := range map[string]struct {
		target func(string) bool
		says   string
		hits   []string
	}{
		"tab":     {isRenderer, "the tab crashed", []string{"waiting", "logout", "next"}},
		"browser": {isBrowser, "stopped unexpectedly", []string{"waiting", "next"}},
		"driver":  {isDriver, "stopped unexpectedly", []string{"waiting", "next"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := waitingProject(t, "Wait", "goto: /logout")
			run := w.rpa("run", ".", "--workers", "1").reaches("waiting")
			run.signalDescendants(syscall.SIGKILL, test.target)
			run.exits(3, test.says).leavesNothing()
			w.results(result.Errored, result.Passed)
			w.site.ExpectHits(t, test.hits...)
		})
	}
}

func TestSystemFullDiskStopsTheRun(t *testing.T) {
	flow := "timeout: 1m\nsteps:\n  - goto: /\n  - click: {text: Wait}\n  - goto: /full\n  - goto: /next\n"
	w := newTestProject(t, faultPages, map[string]string{"a.yaml": flow, "b.yaml": nextFlow})
	full := make(chan struct{})
	w.site.Handle("/full", func(reply http.ResponseWriter, r *http.Request) {
		select {
		case <-full:
			flowtest.WritePage(reply, http.StatusOK, "full")
		case <-r.Context().Done():
		}
	})
	run := w.rpa("run", ".", "--workers", "1").reaches("waiting")
	// From now on no file of rpa's can grow, as on a full disk.
	if err := unix.Prlimit(run.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{}, nil); err != nil {
		t.Fatal(err)
	}
	close(full)
	run.exits(3, "the results could not be written", "free some space").leavesNothing()
	w.site.ExpectHits(t, "waiting")
}
