package suite

import (
	"cmp"
	"fmt"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// A flow with no once step cannot say whether a row that went wrong was sent. This file says what can be seen from its steps.

const markOnceHint = "mark the step that submits with once: true"

// actedAt names the last step that may have submitted something, in a row that will run again. It is empty where there is none.
func (t task) actedAt(flow *result.Flow) (where string) {
	if t.guarded || t.rows == nil && t.ledger == nil || flow.NotSent || flow.Status != result.Failed && flow.Status != result.Errored {
		return ""
	}
	for _, ran := range flow.Steps {
		// A step that failed did not find its target. One that met a crash may have acted first.
		if ran.Status != result.Passed && ran.Status != result.Errored {
			continue
		}
		t.eachStep(func(step *spec.Step) {
			if step.Pos.Line == ran.Line && step.Verb == ran.Verb && step.Pos.File == cmp.Or(ran.File, t.flow.File) && job.MaySubmit(step) {
				where = fmt.Sprintf("%s at %s:%d", step.Verb, step.Pos.File, ran.Line)
			}
		})
	}
	return where
}

// checkRepeatable warns of a row that had acted before it went wrong. With a ledger nobody decides
// on the next run, so there a crash leaves such a row in doubt, as a kill does.
func (t task) checkRepeatable(flow result.Flow) result.Flow {
	switch where := t.actedAt(&flow); {
	case where == "":
	case flow.Status == result.Errored && t.ledger != nil:
		flow.Status = result.InDoubt
		flow.Warnings = append(flow.Warnings, fmt.Sprintf("a row had acted (%s) before its error, so it is in doubt; %s", where, markOnceHint))
	case flow.Status == result.Errored || t.ledger != nil:
		flow.Warnings = append(flow.Warnings, fmt.Sprintf("a row had acted (%s) before it went wrong, and running it again may send it twice; %s", where, markOnceHint))
	}
	return flow
}

func (t task) warnOfRetry(flow, last *result.Flow) {
	if last == nil {
		return
	}
	if where := t.actedAt(last); where != "" {
		flow.Warnings = append(flow.Warnings, fmt.Sprintf("%s had acted (%s) before it was retried, and may have been sent twice; %s", t, where, markOnceHint))
	}
}

// warnOfRepeats names the rows that a resumed run is about to repeat.
func (r *run) warnOfRepeats(pending []task) {
	var rows []string
	var step string
	for _, t := range pending {
		if t.guarded || r.journal.Entry(t.id()).Status == "" {
			continue
		}
		if flow, _ := r.journal.Result(t.id()); t.actedAt(&flow) != "" {
			rows, step = append(rows, t.String()), t.actedAt(&flow)
		}
	}
	if rows != nil {
		r.warn("%s had acted (%s) before going wrong, and may now be sent twice; %s", some(rows), step, markOnceHint)
	}
}
