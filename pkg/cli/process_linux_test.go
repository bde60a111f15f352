package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

// Only a test that is about to fail waits this long.
const waitLimit = 2 * time.Minute

// testProject is a folder to run the real command in, with a temporary folder of its own.
type testProject struct {
	t         *testing.T
	dir, temp string
	site      *flowtest.Site
	env       []string
}

func newTestProject(t *testing.T, pages flowtest.Pages, files map[string]string) *testProject {
	t.Helper()
	t.Parallel()
	w := &testProject{t: t, dir: t.TempDir(), temp: t.TempDir(), site: flowtest.Serve(t, pages)}
	w.env = []string{"TMPDIR=" + w.temp, "RPA_BASE_URL=" + w.site.URL, "GORACE=atexit_sleep_ms=0",
		"GITHUB_ACTIONS=", "GEMINI_API_KEY=", "GOOGLE_API_KEY=", "GOOGLE_GENAI_USE_VERTEXAI=", "GOOGLE_GENAI_USE_ENTERPRISE="}
	for name, content := range files {
		w.write(name, content)
	}
	return w
}

func (w *testProject) path(name string) string { return filepath.Join(w.dir, name) }

func (w *testProject) write(name, content string) {
	w.t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(w.path(name)), 0o755), os.WriteFile(w.path(name), []byte(content), 0o644)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *testProject) has(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// results reads results.json, and checks that its flows ended in these ways.
func (w *testProject) results(want ...result.Status) *result.Run {
	w.t.Helper()
	run, err := report.Read(w.path("rpa-results"))
	if err != nil {
		w.t.Fatal(err)
	}
	var got []result.Status
	for _, flow := range run.Flows {
		got = append(got, flow.Status)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the flows ended as %v, want %v", got, want)
	}
	return run
}

type sharedBuffer struct {
	mutex sync.Mutex
	bytes bytes.Buffer
}

func (b *sharedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.Write(p)
}

func (b *sharedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.bytes.String()
}

// runningCommand is a program that leads a process group of its own, as one does at a terminal.
type runningCommand struct {
	*testProject
	cmd    *exec.Cmd
	output sharedBuffer
	ended  chan struct{}
	// descendants are all that were seen, including those that have ended.
	descendants []descendant
}

func (w *testProject) rpa(args ...string) *runningCommand { return w.start("rpa", args...) }

func (w *testProject) start(program string, args ...string) *runningCommand {
	w.t.Helper()
	c := &runningCommand{testProject: w, cmd: exec.CommandContext(w.t.Context(), program, args...), ended: make(chan struct{})}
	c.cmd.Dir, c.cmd.Env, c.cmd.Stdout, c.cmd.Stderr = w.dir, append(os.Environ(), w.env...), &c.output, &c.output
	c.cmd.SysProcAttr, c.cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, 10*time.Second
	if err := c.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		_ = c.cmd.Wait() // exits reads the code.
		close(c.ended)
	}()
	w.t.Cleanup(func() {
		<-c.ended
		for _, member := range c.descendants {
			member.signal(syscall.SIGKILL)
		}
	})
	return c
}

func (c *runningCommand) waitFor(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(waitLimit); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s; the output so far:\n%s", what, &c.output)
		}
	}
}

func (c *runningCommand) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// reaches waits until a page has called hit with this name, and notes which processes the command has by then.
func (c *runningCommand) reaches(hit string) *runningCommand {
	c.t.Helper()
	seen := func() bool { return slices.Contains(c.site.Hits(), hit) }
	c.waitFor("the page to see "+hit, func() bool { return seen() || c.hasEnded() })
	if !seen() {
		c.t.Fatalf("the command ended before the page saw %s:\n%s", hit, &c.output)
	}
	c.findDescendants()
	return c
}

// exits waits for this exit code, where -1 is death by a signal, and for output that holds these texts.
func (c *runningCommand) exits(code int, saying ...string) *runningCommand {
	c.t.Helper()
	c.waitFor("the command to end", c.hasEnded)
	if got := c.cmd.ProcessState.ExitCode(); got != code {
		c.t.Fatalf("exit code %d, want %d:\n%s", got, code, &c.output)
	}
	for _, text := range saying {
		if !strings.Contains(c.output.String(), text) {
			c.t.Fatalf("the output does not say %q:\n%s", text, &c.output)
		}
	}
	return c
}

func (c *runningCommand) signal(signal syscall.Signal, wholeGroup bool) {
	c.t.Helper()
	pid := c.cmd.Process.Pid
	if wholeGroup {
		pid = -pid
	}
	if c.hasEnded() || syscall.Kill(pid, signal) != nil {
		c.t.Fatalf("the command had already ended:\n%s", &c.output)
	}
}

// signalDescendants signals the descendants whose command line is chosen.
func (c *runningCommand) signalDescendants(signal syscall.Signal, chosen func(commandLine string) bool) {
	c.t.Helper()
	targets := slices.DeleteFunc(slices.Clone(c.descendants), func(d descendant) bool { return !chosen(d.commandLine) })
	if len(targets) == 0 {
		c.t.Fatalf("no such process among %v", c.descendants)
	}
	for _, target := range targets {
		target.signal(signal)
	}
}

func isDriver(commandLine string) bool   { return strings.Contains(commandLine, "run-driver") }
func isRenderer(commandLine string) bool { return strings.Contains(commandLine, "--type=renderer") }
func isBrowser(commandLine string) bool {
	return strings.Contains(commandLine, "--remote-debugging-pipe") && !strings.Contains(commandLine, "--type=")
}

func (c *runningCommand) leavesNothing() {
	c.t.Helper()
	if !slices.ContainsFunc(c.descendants, func(d descendant) bool { return isBrowser(d.commandLine) }) {
		c.t.Fatalf("no browser was seen among %v", c.descendants)
	}
	c.waitFor("the driver and the browser to end", func() bool { return !slices.ContainsFunc(c.descendants, descendant.isAlive) })
	if left, _ := os.ReadDir(c.temp); len(left) > 0 {
		c.t.Errorf("left in the temporary folder: %v", left)
	}
}

// descendant is known by its start time too, since process ids are used again.
type descendant struct {
	pid                  int
	started, commandLine string
}

// statusOf gives a process's state, parent and start time.
func statusOf(pid int) (state string, parent int, started string) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return "", 0, ""
	}
	parent, _ = strconv.Atoi(fields[1])
	return fields[0], parent, fields[19]
}

func (d descendant) isAlive() bool {
	state, _, started := statusOf(d.pid)
	return started == d.started && state != "Z" && state != ""
}

func (d descendant) signal(signal syscall.Signal) {
	if d.isAlive() {
		_ = syscall.Kill(d.pid, signal) // It may have just ended.
	}
}

func (c *runningCommand) findDescendants() {
	children := map[int][]descendant{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			_, parent, started := statusOf(pid)
			children[parent] = append(children[parent], descendant{pid: pid, started: started})
		}
	}
	if c.hasEnded() {
		return
	}
	for queue := children[c.cmd.Process.Pid]; len(queue) > 0; queue = queue[1:] {
		member := queue[0]
		commandLine, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", member.pid))
		member.commandLine = strings.ReplaceAll(string(commandLine), "\x00", " ")
		c.descendants, queue = append(c.descendants, member), append(queue, children[member.pid]...)
	}
}
