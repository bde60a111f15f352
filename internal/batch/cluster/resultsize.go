package cluster

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rpa/rpa/pkg/result"
)

// cuts make a result smaller, in the order of what a reader would miss least.
var cuts = []struct {
	what string
	cut  func(*result.Flow, *workerResult)
}{
	{"the steps that simply passed", func(flow *result.Flow, _ *workerResult) {
		flow.Steps = slices.DeleteFunc(flow.Steps, func(step result.Step) bool {
			return step.Error == nil && step.Heal == nil && step.Refusals == nil && !step.ModelJudged
		})
	}},
	{"the other steps", func(flow *result.Flow, _ *workerResult) { flow.Steps = nil }},
	{"the changes to the lock", func(_ *result.Flow, d *workerResult) { d.Locks = nil }},
	{"the outputs and the failure's details", func(flow *result.Flow, _ *workerResult) {
		flow.Outputs = nil
		if flow.Error != nil {
			flow.Error = &result.Failure{Message: fmt.Sprintf("%.2000s", flow.Error.Message), File: flow.Error.File, Line: flow.Error.Line}
		}
	}},
	{"the warnings", func(flow *result.Flow, _ *workerResult) { flow.Warnings, flow.SkipReason = nil, "" }},
}

// setResult sets Result to as much of a flow's result as fits the limit. Its status always gets through.
func (d *workerResult) setResult(flow *result.Flow, limit int, encode func(*result.Flow) ([]byte, error)) {
	warnings := []string(nil)
	for i := 0; ; i++ {
		shown := *flow
		shown.Warnings = slices.Concat(flow.Warnings, warnings)
		var err error
		d.Result, err = encode(&shown)
		if whole, _ := json.Marshal(d); err == nil && len(whole) <= limit || i == len(cuts) {
			return
		}
		cuts[i].cut(flow, d)
		warnings = append(warnings, "the result was too large for Temporal, so it lacks "+cuts[i].what+"; the flow's events.jsonl on its worker has the whole result")
	}
}
