package discover

import (
	"slices"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/spec"
)

// Warnings are about flows that are valid but risky: batches that submit with no once step, and settings that they do not get.
func Warnings(flows []*spec.Flow) (warnings spec.Diagnostics) {
	for _, flow := range flows {
		warnings = append(warnings, flow.Warnings...)
		if step := unguardedSubmit(flow); step != nil {
			at := step.Pos
			warnings = append(warnings, spec.Diagnostic{
				File: at.File, Line: at.Line, Col: at.Col, Width: at.Width, Snippet: at.Snippet(),
				Message: "this batch seems to submit here, and marks no step once, so a row that goes wrong afterwards is sent again by --resume or --retries",
				Hint:    "put once: true beside the step that submits, or once: false if it is safe to repeat",
			})
		}
	}
	return Distinct(warnings)
}

// unguardedSubmit is the last step that may submit what a row has entered, or nil. A click with no entry before it is taken for navigation.
func unguardedSubmit(flow *spec.Flow) (last *spec.Step) {
	guarded, entered := false, false
	var walk func([]*spec.Step)
	walk = func(steps []*spec.Step) {
		for _, step := range steps {
			entered = entered || slices.Contains([]string{"fill", "type", "select", "check", "uncheck", "upload"}, step.Verb)
			if job.MaySubmit(step) && (entered && step.Verb != "script" || step.Verb == "request" || step.Verb == "goal") {
				last = step
			}
			if step.Repeatable {
				entered = false
			}
			if step.Use != nil {
				walk(step.Use.Steps)
			}
			walk(step.Steps)
			walk(step.Else)
		}
	}
	for _, file := range job.WithUsed(flow) {
		file.Walk(func(step *spec.Step) { guarded = guarded || step.Once })
	}
	if flow.Data != nil && !guarded {
		walk(flow.Steps)
	}
	return last
}
