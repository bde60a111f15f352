package compat

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

const serverToken = "the-token-of-the-tests"

// startServer serves a folder, with its data in the folder server. Stop may be called twice.
func startServer(rpa, dir string, env []string) (url string, stop func(), _ error) {
	// Without --keep-days 0, the stored runs would be pruned once they are old.
	server := exec.Command(rpa, "serve", "--data", "server", "--keep-days", "0", "--listen", "127.0.0.1:0")
	var log strings.Builder
	server.Dir, server.Env, server.Stderr = dir, append(slices.Clip(env), "RPA_TOKEN="+serverToken), &log
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = sync.OnceFunc(func() {
		if server.Process.Signal(os.Interrupt) != nil {
			_ = server.Process.Kill() // Windows has no such signal.
		}
		_, _ = io.Copy(io.Discard, stdout)
		_ = server.Wait()
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if url = regexp.MustCompile(`http://\S+`).FindString(line); url == "" {
		stop()
		return "", nil, fmt.Errorf("the server did not start: %s%s", line, &log)
	}
	return url, stop, nil
}

// scriptServer is where a script keeps its server.
type scriptServer struct {
	env  *testscript.Env
	url  string
	stop func()
}

type serverKey struct{}

func serverOf(ts *testscript.TestScript) *scriptServer { return ts.Value(serverKey{}).(*scriptServer) }

// serve RPA: start this rpa as the server of the script's folder.
func cmdServe(ts *testscript.TestScript, _ bool, rpa []string) {
	s := serverOf(ts)
	var err error
	s.url, s.stop, err = startServer(rpa[0], s.env.WorkDir, s.env.Vars)
	ts.Check(err)
	ts.Defer(s.stop)
}

// stopserver: interrupt the server, and wait for its end.
func cmdStopServer(ts *testscript.TestScript, _ bool, _ []string) { serverOf(ts).stop() }

func request(ts *testscript.TestScript, status int, method, path, body string, headers ...string) string {
	reply, err := servetest.Client{URL: serverOf(ts).url, Token: serverToken}.Try(method, "/api/v1/"+path, body, headers...)
	if ts.Check(err); reply.Status != status {
		ts.Fatalf("status %d, want %d: %.2000s", reply.Status, status, reply.Body)
	}
	return reply.Body
}

// call STATUS METHOD PATH [BODY [HEADER VALUE]]: print the answer, which must have this status.
func cmdCall(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	if len(args) == 3 {
		args = append(args, "")
	}
	fmt.Fprint(ts.Stdout(), request(ts, status, args[1], args[2], args[3], args[4:]...))
}

// upload FLOW TABLE: start a run with a table.
func cmdUpload(ts *testscript.TestScript, _ bool, args []string) {
	body, kind := servetest.Form(args[0], args[1], ts.ReadFile(args[1]))
	request(ts, http.StatusAccepted, http.MethodPost, "runs", body, "Content-Type", kind)
}

// run WORD STATUS: wait until the newest run that a search for the word finds has ended with this status. Print it, and set $RUN to its ID.
func cmdRun(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var found api.Runs
		if ts.Check(json.Unmarshal([]byte(request(ts, http.StatusOK, http.MethodGet, "runs?q="+args[0], "")), &found)); len(found.Runs) == 0 {
			ts.Fatalf("no run is found")
		}
		if run := found.Runs[0]; string(run.Status) == args[1] {
			ts.Setenv("RUN", run.ID)
			fmt.Fprint(ts.Stdout(), request(ts, http.StatusOK, http.MethodGet, "runs/"+run.ID, ""))
			return
		} else if run.Status.Final() || time.Now().After(deadline) {
			ts.Fatalf("the run is %s: %+v", run.Status, run.Error)
		}
	}
}

func TestReleasedRoutesStillExist(t *testing.T) {
	t.Parallel()
	expectAll(t, read(t, second, "routes.txt"), listRoutes(t, "rpa"))
}

// listRoutes gives a line for each route, parameter and field in the server's OpenAPI description, and for each metric.
func listRoutes(t *testing.T, rpa string) (lines []string) {
	t.Helper()
	url, stop, err := startServer(rpa, t.TempDir(), os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	client := servetest.Client{T: t, URL: url, Token: serverToken}
	description := servetest.Decode[struct {
		Paths map[string]map[string]struct {
			Parameters []struct{ In, Name string }
			Responses  map[string]any
		}
		Components struct {
			Schemas map[string]struct{ Properties map[string]any }
		}
	}](client.Get("/openapi.json").Is(http.StatusOK))
	for path, methods := range description.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			lines = append(lines, route+" gives "+slices.Min(slices.Collect(maps.Keys(operation.Responses))))
			for _, parameter := range operation.Parameters {
				if parameter.In != "path" {
					lines = append(lines, route+" takes the "+parameter.In+" "+parameter.Name)
				}
			}
		}
	}
	for name, schema := range description.Components.Schemas {
		// The results' own fields are in api.txt.
		if !strings.HasPrefix(strings.ToLower(name), "result") {
			for field := range schema.Properties {
				lines = append(lines, "field "+name+"."+field)
			}
		}
	}
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (.*)`).FindAllStringSubmatch(client.Get("/metrics").Is(http.StatusOK).Body, -1) {
		lines = append(lines, "metric "+metric[1])
	}
	slices.Sort(lines)
	return lines
}
