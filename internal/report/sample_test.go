package report_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rpa/rpa/pkg/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// hostile is page text that means something to a terminal, a CI log, XML, HTML or Markdown.
const hostile = "</script><img src=x onerror=\"document.title='ran'\">]]>\x00\x1b[2J\u009b\u202e\r::error::a\n  ::stop-commands::b ##[error]c ``` \xff"

var start = time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC)

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == name {
				return pairs[i+1]
			}
		}
		return ""
	}
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		writeFile(t, path, got)
	}
	if want := readFile(t, path); got != want {
		t.Errorf("%s differs (-update rewrites it):\n%s", path, udiff.Unified("want", "got", want, got))
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func runOf(flows ...result.Flow) *result.Run {
	run := &result.Run{Version: result.Version, Status: result.Overall(flows), StartedAt: start, DurationMS: 12400, Flows: flows}
	for _, flow := range flows {
		run.ModelCalls += flow.ModelCalls
		run.ModelTokens += flow.ModelTokens
	}
	return run
}

func failedFlow() result.Flow {
	failure := &result.Failure{
		Message: "click failed: nothing visible matched in 10s", File: "flows/login.yaml", Line: 14, Col: 5, Width: 5,
		Snippet: "  - click: {role: button, name: Log in}",
		Details: []result.Detail{
			{Label: "page", Text: "https://portal.example.com/login (status 200)"},
			{Label: "local", Text: `refused button "Sign up": same place, different meaning`},
		},
		Screenshot: "login/failure.png", Hint: "nothing was clicked. If the button was renamed, change `name`.",
	}
	return result.Flow{
		Name: "Log in", File: "flows/login.yaml", Status: result.Failed, DurationMS: 10350, Error: failure, Dir: "login",
		Steps: []result.Step{
			{Verb: "goto", Line: 12, Source: "  - goto: /login", Status: result.Passed, DurationMS: 120, Notes: []string{"dismissed an alert"}},
			{
				Verb: "click", Line: 14, Source: failure.Snippet, Status: result.Failed, DurationMS: 10230, Error: failure,
				Refusals: []result.Refusal{{Rung: result.ByLocal, Element: `button "Sign up"`, Reason: "same place, different meaning"}},
				Pictures: []result.Picture{{Path: "login/failure.png", Caption: "at the failure"}},
			},
		},
	}
}

func healedFlow() result.Flow {
	return result.Flow{
		Name: "Cancel an order", File: "flows/cancel.yaml", Status: result.Passed, Healed: true, DurationMS: 5200, Dir: "cancel",
		ModelCalls: 2, ModelTokens: 2900, Outputs: map[string]any{"order": "PO-1007", "total": 12.5}, Warnings: []string{"the lock file is read-only"},
		Steps: []result.Step{
			{
				Verb: "click", Line: 8, ID: "open", Source: `  - click: "#orders"`, Status: result.Passed, ResolvedBy: result.ByLocal, DurationMS: 2100,
				Heal:     &result.Heal{From: `"#orders"`, To: "{role: link, name: Orders}", Reason: "same words and role"},
				Pictures: []result.Picture{{Path: "cancel/heal #1.png", Caption: "healed", Point: &result.Point{X: 100, Y: 150}}},
			},
			{
				Verb: "goal", File: "flows/shared.yaml", Line: 9, Description: "Cancel the oldest open order", Source: "  - goal: Cancel the oldest open order",
				Status: result.Passed, DurationMS: 3100, ModelJudged: true,
				Pictures: []result.Picture{{Path: "cancel/plan.png", Caption: "shown to the model"}},
				ModelCalls: []result.ModelCall{
					{Purpose: "plan", Model: "some-model", DurationMS: 1800, PromptChars: 900, ImageBytes: 52000, Tokens: 1700, Prompt: "Goal: cancel it", Picture: "cancel/plan.png", Reply: `{"actions":[{"verb":"click"}]}`},
					{Purpose: "verdict", Model: "some-model", DurationMS: 1100, PromptChars: 300, ImageBytes: 51000, Tokens: 1200, Prompt: "Did it work?", Picture: "cancel/verdict.png", Reply: `{"succeeded":true}`},
				},
			},
		},
	}
}

func row(n int, status result.Status) result.Flow {
	flow := result.Flow{
		Name: "Enter orders", File: "flows/enter.yaml", Row: &n, Key: new(fmt.Sprintf("A-%03d", n)), Status: status, DurationMS: 800,
		Steps: []result.Step{{Verb: "click", Line: 20, Source: "  - click: {text: Submit}", Status: status, DurationMS: 800}},
	}
	switch status {
	case result.Passed:
		flow.Outputs = map[string]any{"number": 1000 + n}
	case result.Skipped:
		flow.SkipReason = "already entered"
	default:
		flow.Error = &result.Failure{Message: "the portal did not answer", File: flow.File, Line: 20}
	}
	return flow
}

// mixedRun has a flow of every status.
func mixedRun() *result.Run {
	flaky := row(2, result.Passed)
	flaky.Flaky, flaky.EarlierFailures = true, []result.Failure{{Message: "the tab crashed", File: flaky.File, Line: 20}}
	remote := row(7, result.Errored)
	remote.Worker, remote.Error.Screenshot = &result.Worker{Name: "w2", Out: "/srv/out"}, "enter/7/failure.png"
	run := runOf(healedFlow(), row(1, result.Passed), flaky, row(3, result.InDoubt), row(4, result.Failed), row(5, result.Failed),
		row(6, result.Skipped), remote, failedFlow())
	run.Environment, run.Flows[0].BaseURL = "staging", "https://portal.example.com"
	run.Shard, run.Warnings = "1/2", []string{"traces were left out"}
	run.Error = &result.Failure{Message: "stopped after 3 failures in a row", Hint: "go on with --resume"}
	return run
}

func hostileRun() *result.Run {
	failure := &result.Failure{
		Message: hostile, File: hostile, Line: 1, Col: 3, Snippet: hostile, Hint: hostile,
		Details: []result.Detail{{Label: hostile, Text: hostile}},
	}
	run := runOf(result.Flow{
		Name: hostile, File: hostile, Row: new(1), Key: new(hostile), Status: result.InDoubt, Error: failure,
		Outputs: map[string]any{hostile: hostile}, Warnings: []string{hostile},
		Steps: []result.Step{{
			Verb: "click", Description: hostile, Source: hostile, Status: result.Failed, Error: failure, Notes: []string{hostile},
			Heal:       &result.Heal{From: hostile, To: hostile, Reason: hostile},
			Refusals:   []result.Refusal{{Rung: result.ByLocal, Element: hostile, Reason: hostile}},
			Pictures:   []result.Picture{{Path: "//127.0.0.1:9/a.png", Caption: hostile}},
			ModelCalls: []result.ModelCall{{Purpose: "plan", Prompt: hostile, Reply: hostile}},
		}},
	})
	run.Error, run.Warnings = failure, []string{hostile}
	return run
}

// eventsOf are the events that a run with this result gives.
func eventsOf(run *result.Run) []result.Event {
	events := []result.Event{{Type: result.RunStarted, Time: start, Total: len(run.Flows)}}
	for i := range run.Flows {
		flow := &run.Flows[i]
		add := func(event result.Event) {
			event.Flow, event.File, event.Time = flow.Name, flow.File, start.Add(time.Duration(i+1)*4*time.Second)
			if flow.Row != nil {
				event.Row = *flow.Row
			}
			events = append(events, event)
		}
		if flow.Row != nil {
			events[0].Rows++
		}
		add(result.Event{Type: result.FlowStarted})
		for _, step := range flow.Steps {
			add(result.Event{Type: result.StepStarted, Step: &step, Line: step.Line})
			for _, note := range step.Notes {
				add(result.Event{Type: result.Logged, Message: note, Line: step.Line})
			}
			for _, refusal := range step.Refusals {
				add(result.Event{Type: result.Refused, Refusal: &refusal, Line: step.Line})
			}
			if step.Heal != nil {
				add(result.Event{Type: result.Healed, Heal: step.Heal, Line: step.Line})
			}
			add(result.Event{Type: result.StepFinished, Step: &step, Line: step.Line})
		}
		add(result.Event{Type: result.FlowFinished, Result: flow})
	}
	return events
}
