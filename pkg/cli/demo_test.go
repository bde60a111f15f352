package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/tools/demo"
)

func init() {
	scriptCommands["demosite"] = cmdDemoSite
}

// demosite: serve the demo site at $SITE, copy the repository's flows/ here, and keep the site's state in state.json.
func cmdDemoSite(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("flows"), os.DirFS("../../flows")))
	site, statePath, turn := demo.New(), ts.MkAbs("state.json"), make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn <- struct{}{}
		defer func() { <-turn }()
		site.ServeHTTP(w, r)
		state, _ := json.Marshal(site.State())
		_ = os.WriteFile(statePath, state, 0o600) // The script fails on a file that is missing.
	}))
	ts.Defer(server.Close)
	ts.Setenv("SITE", server.URL)
}

func TestDemoServesUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	printed, stdout := io.Pipe()
	noEnv, ended := func(string) string { return "" }, make(chan int, 1)
	go func() {
		ended <- execute(ctx, &console{stdout: stdout, stderr: stdout, getenv: noEnv}, []string{"demo", "--serve", "--port", "0"})
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "The demo site is at ")))
	if err != nil {
		t.Fatalf("it printed %q", line)
	}

	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), http.NoBody)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), demo.Password) {
		t.Errorf("it served %s", page)
	}

	var complaint strings.Builder
	code := execute(ctx, &console{stdout: io.Discard, stderr: &complaint, getenv: noEnv}, []string{"demo", "--serve", "--port", address.Port()})
	if code != 3 || !strings.Contains(complaint.String(), "choose another with --port") {
		t.Errorf("a port in use gave %d: %s", code, complaint.String())
	}

	interrupt(interruption{os.Interrupt})
	if code := <-ended; code != 0 {
		t.Errorf("it ended with %d", code)
	}
}
