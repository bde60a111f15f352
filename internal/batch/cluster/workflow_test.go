package cluster

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"github.com/rpa/rpa/pkg/result"
)

// These run on the SDK's simulated clock. The real server takes the same paths
// in the kill tests, where each lost worker costs a heartbeat's timeout.
func TestWhatFollowsALostWorker(t *testing.T) {
	for name, c := range map[string]struct {
		repeatable bool
		lost       int
		// claim is sent while the try in during is under way.
		claim, during int
		tries         int
		refused       bool
		want          result.Status
	}{
		"before once, it runs elsewhere":    {repeatable: true, lost: 1, tries: 2, want: result.Passed},
		"after once, it is in doubt":        {repeatable: true, lost: 1, claim: 1, during: 1, tries: 1, want: result.InDoubt},
		"with no once, a row is in doubt":   {lost: 1, tries: 1, want: result.InDoubt},
		"a slow worker may no longer send":  {repeatable: true, lost: 1, claim: 1, during: 2, tries: 2, refused: true, want: result.Passed},
		"it does not take every worker out": {repeatable: true, lost: 9, tries: maxTries, want: result.Errored},
	} {
		t.Run(name, func(t *testing.T) {
			env, tries, refused := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment(), 0, false
			run := func(_ context.Context, request jobRequest) (workerResult, error) {
				if tries++; request.Try <= c.lost {
					return workerResult{}, temporal.NewTimeoutError(enums.TIMEOUT_TYPE_HEARTBEAT, nil)
				}
				return workerResult{Result: json.RawMessage(`{"status": "passed"}`)}, nil
			}
			env.RegisterActivityWithOptions(run, activity.RegisterOptions{Name: runActivity})
			env.OnActivity(runActivity, anything, anything).After(time.Minute).Return(run)
			if c.claim > 0 {
				env.RegisterDelayedCallback(func() {
					env.UpdateWorkflow(onceUpdate, "", &testsuite.TestUpdateCallback{OnReject: func(error) { refused = true }}, claim{Try: c.claim, Step: "pay"})
				}, time.Duration(c.during)*time.Minute-time.Second)
			}
			env.ExecuteWorkflow(runJob, jobRequest{Repeatable: c.repeatable})
			var outcome jobResult
			if err := env.GetWorkflowResult(&outcome); err != nil {
				t.Fatal(err)
			}
			if got := outcome.flow().Status; got != c.want || tries != c.tries || refused != c.refused {
				t.Errorf("ended %s after %d tries, claim refused: %t", got, tries, refused)
			}
		})
	}
}

func TestAWorkerThatReportsAfterATimeoutKeepsItsJob(t *testing.T) {
	for name, c := range map[string]struct {
		finishes bool
		want     result.Status
	}{"and hands in its result": {true, result.Passed}, "until it falls silent": {false, result.InDoubt}} {
		t.Run(name, func(t *testing.T) {
			env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
			env.RegisterActivityWithOptions(func(context.Context, jobRequest) (workerResult, error) {
				return workerResult{}, temporal.NewTimeoutError(enums.TIMEOUT_TYPE_HEARTBEAT, nil)
			}, activity.RegisterOptions{Name: runActivity})
			const reports = 30
			heard := 0
			for i := 1; i <= reports; i++ {
				r := report{Try: 1}
				if i == reports && c.finishes {
					r.Result = &workerResult{Result: json.RawMessage(`{"status": "passed"}`)}
				}
				env.RegisterDelayedCallback(func() {
					env.UpdateWorkflow(reportUpdate, strconv.Itoa(i), &testsuite.TestUpdateCallback{OnAccept: func() { heard++ }}, r)
				}, time.Duration(i)*reportInterval)
			}
			env.ExecuteWorkflow(runJob, jobRequest{})
			var outcome jobResult
			if err := env.GetWorkflowResult(&outcome); err != nil || outcome.flow().Status != c.want || heard != reports {
				t.Errorf("ended as %s after %d reports: %v", outcome.flow().Status, heard, err)
			}
		})
	}
}

// anything is how the SDK's mocks spell an argument that does not matter.
const anything = "mock.Anything"

func TestALargeResultKeepsWhatMatters(t *testing.T) {
	flow := result.Flow{Status: result.Failed, Outputs: map[string]any{"total": 5}, Steps: make([]result.Step, 50_000)}
	flow.Steps[9].Error = &result.Failure{Message: "gone"}
	var sent jobResult
	encode := func(flow *result.Flow) ([]byte, error) { return json.Marshal(flow) }
	sent.setResult(&flow, maxPayload, encode)
	got := sent.flow()
	if len(sent.Result) > maxPayload || len(got.Steps) != 1 || got.Outputs["total"] != 5 || !strings.Contains(got.Warnings[0], "lacks the steps that simply passed") {
		t.Errorf("got %d bytes, %d steps, outputs %v and warnings %q", len(sent.Result), len(got.Steps), got.Outputs, got.Warnings)
	}
	flow.Outputs["page"] = strings.Repeat("x", 3<<20)
	if sent.setResult(&flow, maxPayload, encode); len(sent.Result) > maxPayload || sent.flow().Status != result.Failed {
		t.Errorf("got %d bytes and the status %s", len(sent.Result), sent.flow().Status)
	}
}
