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
const livePatience = 2 * time.Minute

// workplace is a folder to run the real command in, with a temporary folder of its own.
type workplace struct {
	t         *testing.T
	dir, temp string
	site      *flowtest.Site
	env       []string
}

func newWorkplace(t *testing.T, pages flowtest.Pages, files map[string]string) *workplace {
	t.Helper()
	t.Parallel()
	w := &workplace{t: t, dir: t.TempDir(), temp: t.TempDir(), site: flowtest.Serve(t, pages)}
	w.env = []string{"TMPDIR=" + w.temp, "RPA_BASE_URL=" + w.site.URL, "GORACE=atexit_sleep_ms=0",
		"GITHUB_ACTIONS=", "GEMINI_API_KEY=", "GOOGLE_API_KEY=", "GOOGLE_GENAI_USE_VERTEXAI=", "GOOGLE_GENAI_USE_ENTERPRISE="}
	for name, content := range files {
		w.write(name, content)
	}
	return w
}

func (w *workplace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workplace) write(name, content string) {
	w.t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(w.path(name)), 0o755), os.WriteFile(w.path(name), []byte(content), 0o644)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workplace) has(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}

// results reads results.json, and checks that its flows ended in these ways.
func (w *workplace) results(want ...result.Status) *result.Run {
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

// liveCommand is a program that leads a process group of its own, as one does at a terminal.
type liveCommand struct {
	*workplace
	cmd    *exec.Cmd
	output sharedBuffer
	ended  chan struct{}
	// family is every process that was seen to descend from it.
	family []descendant
}

func (w *workplace) rpa(args ...string) *liveCommand { return w.start("rpa", args...) }

func (w *workplace) start(program string, args ...string) *liveCommand {
	w.t.Helper()
	c := &liveCommand{workplace: w, cmd: exec.CommandContext(w.t.Context(), program, args...), ended: make(chan struct{})}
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
		for _, member := range c.family {
			member.signal(syscall.SIGKILL)
		}
	})
	return c
}

func (c *liveCommand) waitFor(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(livePatience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s; the output so far:\n%s", what, &c.output)
		}
	}
}

func (c *liveCommand) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

// reaches waits until a page has called hit with this name, and notes which processes the command has by then.
func (c *liveCommand) reaches(hit string) *liveCommand {
	c.t.Helper()
	seen := func() bool { return slices.Contains(c.site.Hits(), hit) }
	c.waitFor("the page to see "+hit, func() bool { return seen() || c.hasEnded() })
	if !seen() {
		c.t.Fatalf("the command ended before the page saw %s:\n%s", hit, &c.output)
	}
	c.noteFamily()
	return c
}

// exits waits for this exit code, where -1 is death by a signal, and for output that holds these texts.
func (c *liveCommand) exits(code int, saying ...string) *liveCommand {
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

func (c *liveCommand) signal(signal syscall.Signal, wholeGroup bool) {
	c.t.Helper()
	pid := c.cmd.Process.Pid
	if wholeGroup {
		pid = -pid
	}
	if c.hasEnded() || syscall.Kill(pid, signal) != nil {
		c.t.Fatalf("the command had already ended:\n%s", &c.output)
	}
}

// signalFamily signals the descendants whose command line is chosen.
func (c *liveCommand) signalFamily(signal syscall.Signal, chosen func(commandLine string) bool) {
	c.t.Helper()
	victims := slices.DeleteFunc(slices.Clone(c.family), func(d descendant) bool { return !chosen(d.commandLine) })
	if len(victims) == 0 {
		c.t.Fatalf("no such process among %v", c.family)
	}
	for _, victim := range victims {
		victim.signal(signal)
	}
}

func isDriver(commandLine string) bool   { return strings.Contains(commandLine, "run-driver") }
func isRenderer(commandLine string) bool { return strings.Contains(commandLine, "--type=renderer") }
func isBrowser(commandLine string) bool {
	return strings.Contains(commandLine, "--remote-debugging-pipe") && !strings.Contains(commandLine, "--type=")
}

func (c *liveCommand) leavesNothing() {
	c.t.Helper()
	if !slices.ContainsFunc(c.family, func(d descendant) bool { return isBrowser(d.commandLine) }) {
		c.t.Fatalf("no browser was seen among %v", c.family)
	}
	c.waitFor("the driver and the browser to end", func() bool { return !slices.ContainsFunc(c.family, descendant.lives) })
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

func (d descendant) lives() bool {
	state, _, started := statusOf(d.pid)
	return started == d.started && state != "Z" && state != ""
}

func (d descendant) signal(signal syscall.Signal) {
	if d.lives() {
		_ = syscall.Kill(d.pid, signal) // It may have just ended.
	}
}

func (c *liveCommand) noteFamily() {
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
		c.family, queue = append(c.family, member), append(queue, children[member.pid]...)
	}
}
