package engine_test

import (
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

func TestAPanicOutsideAVerbEndsOnlyItsFlow(t *testing.T) {
	flow := flowtest.NewProject(t, nil).Write("flow.yaml", "steps: [{log: hello}]")
	run, err := flowtest.NewRunner(t).Run(t.Context(), runner.Request{Paths: []string{flow}, Out: t.TempDir(), OnEvent: func(event result.Event) {
		if event.Type == result.StepStarted {
			panic("boom")
		}
	}})
	if err != nil || run.Status != result.Errored || run.Flows[0].Error.Message != "the flow panicked: boom" {
		t.Errorf("got %+v, %v", run, err)
	}
}
