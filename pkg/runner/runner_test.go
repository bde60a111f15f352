package runner_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func newRunner(t *testing.T, verbs ...steps.Verb) *runner.Runner {
	t.Helper()
	flowtest.NeedsBrowser(t)
	r, err := runner.New(runner.Config{Verbs: verbs})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// The subtests share a browser, and the last one closes it.
func TestRunner(t *testing.T) {
	meeting := make(chan struct{})
	r := newRunner(t, steps.Verb{
		Def: spec.VerbDef{Name: "meet", Summary: "Wait for the other run.", Example: "meet:"},
		Run: func(context.Context, steps.Env) (any, error) {
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			case <-time.After(time.Minute):
				return nil, errors.New("the other run never came")
			}
			return nil, nil
		},
	})
	site := flowtest.Serve(t, flowtest.Pages{"/": `<h1>alpha-pin beta-pin</h1><a href="/" download="page.html">Get</a><button onclick="hit('pay')">Pay</button>`})
	t.Run("runs at once keep their own secrets and folders", func(t *testing.T) { testConcurrentRuns(t, r, site) })
	t.Run("a batch is resumed and run again", func(t *testing.T) { testResume(t, r, site) })
	t.Run("Stop starts no further flow", func(t *testing.T) { testStop(t, r) })
	t.Run("a page takes one step at a time", func(t *testing.T) { testOpen(t, r, site) })
	t.Run("Close ends runs and pages", func(t *testing.T) { testClose(t, r) })
}

func testConcurrentRuns(t *testing.T, r *runner.Runner, site *flowtest.Site) {
	const flow = `
secrets: {pin: {env: PIN}}
steps:
  - goto: /
  - meet:
  - download: {role: link, name: Get}
  - write: {path: seen.csv, rows: [{text: "${{ replace(text('h1'), secrets.pin, '***') }}"}]}
  - save_state: state.json
outputs: {text: "${{ text('h1') }}"}`
	var runs sync.WaitGroup
	for name, want := range map[string]string{"alpha": "*** beta-pin", "beta": "alpha-pin ***"} {
		dir := folderWith(t, map[string]string{"flow.yaml": flow})
		runs.Go(func() {
			run, err := r.Run(t.Context(), runner.Request{
				ID: name, Dir: dir, Paths: []string{"flow.yaml"}, BaseURL: site.URL, Reports: true,
				Getenv: func(variable string) string { return map[string]string{"PIN": name + "-pin"}[variable] },
				OnEvent: func(event runner.Event) {
					if event.RunID != name {
						t.Errorf("%s got an event of %q", name, event.RunID)
					}
				},
			})
			if err != nil || run.Status != result.Passed || run.ID != name || run.Flows[0].Outputs["text"] != want {
				t.Errorf("%s: %v, %+v; want the output %q", name, err, run, want)
			}
			for file, holds := range map[string]string{
				"seen.csv": want, "rpa-results/results.json": want, "downloads/page.html": "<h1>", "state.json": "cookies", "flow.yaml.lock": "",
			} {
				if content, err := os.ReadFile(filepath.Join(dir, file)); err != nil || !strings.Contains(string(content), holds) {
					t.Errorf("%s: %s lacks %q: %v", name, file, holds, err)
				}
			}
		})
	}
	runs.Wait()
}

func testResume(t *testing.T, r *runner.Runner, site *flowtest.Site) {
	request := runner.Request{Paths: []string{"pay.yaml"}, Data: "rows.csv", BaseURL: site.URL, Dir: folderWith(t, map[string]string{
		"pay.yaml": "inputs: {id: {}}\nsteps: [{goto: /}, {click: button, once: true}]", "rows.csv": "id\n1\n",
	})}
	for _, c := range []struct {
		resume, again, refused bool
		payments               int
	}{{payments: 1}, {refused: true, payments: 1}, {resume: true, payments: 1}, {again: true, payments: 2}} {
		request.Resume, request.Again = c.resume, c.again
		if _, err := r.Run(t.Context(), request); (err != nil) != c.refused || len(site.Hits()) != c.payments {
			t.Fatalf("%+v: %v, and %d payments", c, err, len(site.Hits()))
		}
	}
}

func testStop(t *testing.T, r *runner.Runner) {
	var kept *runner.Page
	run, err := r.Run(t.Context(), runner.Request{
		Dir: folderWith(t, map[string]string{"a.yaml": "steps: [{fail: broken}]", "b.yaml": "steps: [{log: b}]"}), Paths: []string{"."}, Workers: 1,
		OnFailure: func(_ context.Context, paused runner.Paused) runner.Decision { kept = paused.Page; return runner.Stop },
	})
	if err != nil || run.Flows[0].Status != result.Failed || run.Flows[1].Status != result.Skipped {
		t.Fatalf("%v, %+v", err, run)
	}
	if err := kept.Step(t.Context(), "log: late"); !errors.Is(err, runner.ErrClosed) {
		t.Errorf("a step after the pause gave %v", err)
	}
}

func testOpen(t *testing.T, r *runner.Runner, site *flowtest.Site) {
	ctx := t.Context()
	dir := folderWith(t, map[string]string{"flow.yaml": "base_url: " + site.URL + "\nsecrets: {pin: {env: PIN}}\nsteps: [{fail: must not run}]"})
	page, err := r.Open(ctx, runner.Request{
		Dir: dir, Paths: []string{"flow.yaml"}, Getenv: func(name string) string { return map[string]string{"PIN": "alpha-pin"}[name] },
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := page.Step(ctx, "goto: /"); err != nil {
		t.Fatal(err)
	}
	failed, _ := errors.AsType[*runner.PageError](page.Step(ctx, `fail: "saw ${{ text('h1') }}"`))
	if failed == nil || failed.Failure.Message != "saw *** beta-pin" {
		t.Errorf("the failed step gave %+v", failed)
	}
	if shown, err := page.Eval(ctx, "text('h1')"); shown != `"*** beta-pin"` {
		t.Errorf("Eval gave %s, %v", shown, err)
	}
	if found, err := page.Find(ctx, "h1"); !strings.Contains(found, "*** beta-pin") {
		t.Errorf("Find gave %s, %v", found, err)
	}
	if ran := page.Close().Steps; len(ran) != 2 || ran[0].Status != result.Passed || ran[1].Status != result.Failed {
		t.Errorf("the page ran %+v", ran)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the page left files: %v", left)
	}
}

func testClose(t *testing.T, r *runner.Runner) {
	page, err := r.Open(t.Context(), runner.Request{})
	if err != nil {
		t.Fatal(err)
	}
	closed, logged := make(chan struct{}), ""
	run, err := r.Run(t.Context(), runner.Request{
		Dir: folderWith(t, map[string]string{"flow.yaml": "steps: [{wait: 10m}]\nfinally: [{log: cleaned up}]"}), Paths: []string{"flow.yaml"},
		OnEvent: func(event runner.Event) {
			if event.Type == result.StepStarted && event.Step.Verb == "wait" {
				go func() { r.Close(); close(closed) }()
			} else if event.Type == result.Logged {
				logged = event.Message
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	<-closed
	if got := fmt.Sprint(run.Status, ": ", logged); got != "interrupted: cleaned up" {
		t.Errorf("the run ended as %s", got)
	}
	_, err = r.Run(t.Context(), runner.Request{})
	if stepErr := page.Step(t.Context(), "log: late"); !errors.Is(err, runner.ErrClosed) || !errors.Is(stepErr, runner.ErrClosed) {
		t.Errorf("after Close, Run gave %v and Step gave %v", err, stepErr)
	}
}
