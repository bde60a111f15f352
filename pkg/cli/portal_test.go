package cli

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

const enterRows = `data: {file: rows.csv, key: id}
inputs: {id: {}}
steps:
  - goto: /form
  - fill: {label: Reference, value: "${{ inputs.id }}"}
  - click: "#send"
    once: true
  - assert: text("p") == "Got " + inputs.id
`

// countingPortal is a site that counts the submissions of each reference.
type countingPortal struct {
	*httptest.Server
	mu          sync.Mutex
	submissions map[string]int
	requests    []string
	button      string
	// watch is called with each request before it is answered.
	watch func(*http.Request)
}

func newCountingPortal(t testing.TB) *countingPortal {
	p := &countingPortal{submissions: map[string]int{}, button: "send"}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *countingPortal) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reference := r.FormValue("reference")
	if upload, _, err := r.FormFile("attachment"); err == nil {
		content, _ := io.ReadAll(upload)
		reference += fmt.Sprintf(" %x", sha256.Sum256(content))
	}
	p.mu.Lock()
	if p.requests = append(p.requests, r.URL.Path); r.Method == http.MethodPost {
		p.submissions[reference]++
	}
	watch, button := p.watch, p.button
	p.mu.Unlock()
	if watch != nil {
		watch(r)
	}
	w.Header().Set("Content-Type", "text/html")
	if r.Method == http.MethodPost {
		_, _ = fmt.Fprintf(w, "<p>Got %s</p>", reference)
		return
	}
	_, _ = fmt.Fprintf(w, `<form method=post action=/submit enctype=multipart/form-data><label>Reference <input name=reference></label>
		<label>Attachment <input type=file name=attachment></label><button id=%s>Send the order</button></form>`, button)
}

func (p *countingPortal) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *countingPortal) counts() (submissions map[string]int) {
	p.change(func() { submissions = maps.Clone(p.submissions) })
	return submissions
}

func (p *countingPortal) seen(path string) (count int) {
	p.change(func() { count = strings.Count(strings.Join(p.requests, " ")+" ", path+" ") })
	return count
}

// checkBatch checks that no row of a finished batch was sent twice, and returns the keys in doubt.
func (p *countingPortal) checkBatch(t testing.TB, dir string, rows int) (inDoubt []string) {
	t.Helper()
	run, submissions := resultsIn(t, dir), p.counts()
	if len(run.Flows) != rows {
		t.Fatalf("the results have %d rows, want %d", len(run.Flows), rows)
	}
	for i, row := range run.Flows {
		key := fmt.Sprintf("R%04d", i+1)
		switch sent := submissions[key]; {
		case *row.Key != key:
			t.Errorf("row %d has the key %s", i+1, *row.Key)
		case row.Status == result.InDoubt && sent <= 1:
			inDoubt = append(inDoubt, key)
		case row.Status != result.Passed || sent != 1:
			t.Errorf("%s was submitted %d times and ended as %s: %+v", key, sent, row.Status, row.Error)
		}
	}
	return inDoubt
}

func resultsIn(t testing.TB, dir string) *result.Run {
	t.Helper()
	run, err := report.Read(filepath.Join(dir, "rpa-results"))
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func folderWith(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// batchFolder has enter.yaml and a table of this many rows.
func (p *countingPortal) batchFolder(t testing.TB, rows int) string {
	table := []byte("id\n")
	for row := range rows {
		table = fmt.Appendf(table, "R%04d\n", row+1)
	}
	return folderWith(t, map[string]string{"enter.yaml": enterRows, "rows.csv": string(table), "rpa.yaml": "timeout: 60s\nbase_url: " + p.URL + "\n"})
}

// rpaProcess is the real command, which a test can signal and kill.
type rpaProcess struct {
	*exec.Cmd
	exited chan struct{}
	mu     sync.Mutex
	output bytes.Buffer
}

// startRPA takes variables from leading NAME=value words, as a shell does.
func startRPA(t testing.TB, dir string, words ...string) *rpaProcess {
	t.Helper()
	env := append(os.Environ(), "GEMINI_API_KEY=", "GOOGLE_API_KEY=", "GITHUB_ACTIONS=", "GORACE=atexit_sleep_ms=0")
	for strings.Contains(words[0], "=") {
		env, words = append(env, words[0]), words[1:]
	}
	p := &rpaProcess{Cmd: exec.CommandContext(t.Context(), "rpa", words...), exited: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr, p.WaitDelay = dir, env, p, p, 30*time.Second
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	return p
}

func (p *rpaProcess) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

func (p *rpaProcess) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *rpaProcess) code() int {
	<-p.exited
	return p.ProcessState.ExitCode()
}

// exits waits for the process, which must end with this code having said each of the texts.
func (p *rpaProcess) exits(t testing.TB, code int, saying ...string) {
	t.Helper()
	if got := p.code(); got != code {
		t.Fatalf("exit code %d, want %d:\n%s", got, code, p.said())
	}
	for _, text := range saying {
		if !strings.Contains(p.said(), text) {
			t.Errorf("the output lacks %q:\n%s", text, p.said())
		}
	}
}

// until waits for a condition that must come to hold while the process runs.
func (p *rpaProcess) until(t testing.TB, holds func() bool) {
	t.Helper()
	for !holds() {
		select {
		case <-p.exited:
			t.Fatalf("the process ended too soon:\n%s", p.said())
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (p *rpaProcess) untilSaid(t testing.TB, text string) {
	t.Helper()
	p.until(t, func() bool { return strings.Contains(p.said(), text) })
}

func (p *rpaProcess) kill() {
	_ = p.Process.Kill()
	<-p.exited
}
