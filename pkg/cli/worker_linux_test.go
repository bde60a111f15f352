//go:build system

package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rpa/rpa/internal/testing/temporaltest"
)

func TestSystemAWorkerTriesTheBrowserAgainAfterAFailedStart(t *testing.T) {
	t.Parallel()
	var chromium string
	for _, name := range []string{os.Getenv("RPA_BROWSER_PATH"), "chromium-headless-shell", "chrome-headless-shell", "chromium", "google-chrome"} {
		path, _ := exec.LookPath(name)
		chromium = cmp.Or(chromium, path)
	}
	if chromium == "" {
		t.Fatal("no browser on PATH: set RPA_BROWSER_PATH")
	}
	dir := folderWith(t, map[string]string{"flow.yaml": "steps: [{log: hello}]"})
	launcher, broken, pidFile := filepath.Join(dir, "browser"), filepath.Join(dir, "broken"), filepath.Join(dir, "pid")
	script := fmt.Sprintf("#!/bin/sh\n[ -e %q ] && exit 1\necho $$ > %q\nexec %q \"$@\"\n", broken, pidFile, chromium)
	// A child process writes the script: a file that this one holds open while another test forks cannot be executed.
	write := exec.CommandContext(t.Context(), "sh", "-c", `cat > "$0" && chmod +x "$0"`, launcher)
	write.Stdin = strings.NewReader(script)
	if err := write.Run(); err != nil {
		t.Fatal(err)
	}
	queue := testQueue{temporaltest.Start(t), "restart"}
	queue.start(t, t.TempDir(), "worker", "--browser-path", launcher).untilSaid(t, "takes jobs")

	// A worker whose first browser does not start exits, so the start that fails is the one after a crash.
	written, _ := os.ReadFile(pidFile)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	if err != nil {
		t.Fatal(err)
	}
	// The driver gives the browser a process group of its own.
	if err := cmp.Or(os.WriteFile(broken, nil, 0o600), syscall.Kill(-pid, syscall.SIGKILL)); err != nil {
		t.Fatal(err)
	}
	// The first job may still meet the crash itself.
	queue.start(t, dir, "run", "flow.yaml").exits(t, 3)
	queue.start(t, dir, "run", "flow.yaml").exits(t, 3, "the browser did not start")
	if err := os.Remove(broken); err != nil {
		t.Fatal(err)
	}
	queue.start(t, dir, "run", "flow.yaml").exits(t, 0, "1 passed")
}

func TestSystemAWorkerKnowsAProgramsOwnVerbs(t *testing.T) {
	t.Parallel()
	address := temporaltest.Start(t).Address
	flow := filepath.Join(folderWith(t, map[string]string{"flow.yaml": greetFlow}), "flow.yaml")
	ctx, stop := context.WithCancel(t.Context())
	workerOut, workerSaid := t.TempDir(), make(chan string)
	go func() {
		_, output := executeWithGreet(ctx, "worker", "--temporal", address, "--out", workerOut)
		stop() // The client would wait for ever for a worker that has failed.
		workerSaid <- output
	}()
	code, output := executeWithGreet(ctx, "run", flow, "--temporal", address, "--json", "--out", t.TempDir())
	stop()
	if worker := <-workerSaid; code != 0 || !strings.Contains(output, "good morning") {
		t.Errorf("exit code %d:\n%s\nthe worker said:\n%s", code, output, worker)
	}
}
