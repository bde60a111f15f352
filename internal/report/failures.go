package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// failureOf is the failure that decided a flow's status.
func failureOf(flow *result.Flow) result.Failure {
	return located(flow, *cmp.Or(flow.Error, &result.Failure{Message: styleOf(flow.Status).word}))
}

// failuresOf is failureOf, and then the flow's other failures: those that it went on after, and those in finally.
// A step that fails in the same way in several rounds of a loop is there once.
func failuresOf(flow *result.Flow) []result.Failure {
	failures := []result.Failure{failureOf(flow)}
	own, others := failedSteps(flow)
	var seen []*result.Failure
	if own >= 0 {
		seen = append(seen, flow.Steps[own].Error)
	}
	for _, i := range others {
		failure := flow.Steps[i].Error
		if !slices.ContainsFunc(seen, func(known *result.Failure) bool { return sameReason(known, failure) }) {
			seen, failures = append(seen, failure), append(failures, located(flow, *failure))
		}
	}
	return failures
}

// failedSteps gives the index of the step whose failure is the flow's own, or -1, and those of the other steps that count as failed.
func failedSteps(flow *result.Flow) (own int, others []int) {
	var failed []int
	for i := range flow.Steps {
		if flow.Steps[i].Error != nil && !passesOn(flow.Steps, i) {
			failed = append(failed, i)
		}
	}
	own = -1
	if at := slices.IndexFunc(failed, func(i int) bool { return isFlowsFailure(flow, flow.Steps[i].Error) }); at >= 0 {
		own = failed[at]
	}
	return own, slices.DeleteFunc(failed, func(i int) bool {
		// A step that failed before the flow's own failure was tried again, unless the flow went on after it.
		step := &flow.Steps[i]
		return i == own || i < own && !step.Continued || step.Status == result.Interrupted
	})
}

// passesOn reports whether a step only repeats the failure of a step inside it, as use does.
func passesOn(steps []result.Step, i int) bool {
	for _, later := range steps[i+1:] {
		// Results of the first release have no depth.
		if later.Depth <= steps[i].Depth && steps[i].Verb != "use" {
			break
		}
		if later.Error != nil && later.Error.Screenshot == steps[i].Error.Screenshot && sameReason(later.Error, steps[i].Error) {
			return true
		}
	}
	return false
}

// isFlowsFailure allows for words around the step's own, such as those of a session that did not log in.
func isFlowsFailure(flow *result.Flow, failure *result.Failure) bool {
	own := flow.Error
	return own != nil && own.File == failure.File && own.Line == failure.Line && own.Screenshot == failure.Screenshot && strings.Contains(own.Message, failure.Message)
}

func sameReason(a, b *result.Failure) bool {
	return a.File == b.File && a.Line == b.Line && a.Message == b.Message && slices.Equal(a.Details, b.Details)
}

// located gives a failure its flow's file if it has none, and says which worker holds its screenshot.
func located(flow *result.Flow, failure result.Failure) result.Failure {
	failure.File = cmp.Or(failure.File, flow.File)
	if filesAreRemote(flow) && failure.Screenshot != "" {
		where := fmt.Sprintf("%s/%s on worker %s", strings.TrimRight(flow.Worker.Out, `/\`), failure.Screenshot, flow.Worker.Name)
		failure.Details = append(slices.Clone(failure.Details), result.Detail{Label: "screenshot", Text: where})
		failure.Screenshot = ""
	}
	return failure
}

// FailureOfDiagnostic lets a mistake in a flow be shown as a failure is.
func FailureOfDiagnostic(d spec.Diagnostic) result.Failure {
	return result.Failure{Message: d.Message, File: d.File, Line: d.Line, Col: d.Col, Width: d.Width, Snippet: d.Snippet, Hint: d.Hint}
}
