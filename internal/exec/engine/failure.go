package engine

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// How long collecting a failure's status and screenshot may take. The short limit is for a hung page or an interrupt.
const (
	evidenceLimit      = 10 * time.Second
	shortEvidenceLimit = 700 * time.Millisecond
)

// problemsWindow is how long before a step a failed request or a script error may explain its failure.
const problemsWindow = 5 * time.Second

// reportedError is an error whose place and evidence have been gathered. Steps around it pass it on as it is.
type reportedError struct {
	failure *result.Failure
	cause   error
}

func (r *reportedError) Error() string { return r.failure.Message }

func (r *reportedError) Unwrap() error { return r.cause }

func statusOf(ctx context.Context, err error) result.Status {
	switch {
	case err == nil:
		return result.Passed
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) && !isFault(context.Cause(ctx)):
		return result.Interrupted
	case fault.From(err).Blame == fault.Environment:
		return result.Errored
	}
	return result.Failed
}

func isFault(err error) bool {
	_, is := errors.AsType[*fault.Error](err)
	return is
}

// failureOf gives a copy that the caller may change.
func failureOf(err error) *result.Failure {
	if known, is := errors.AsType[*reportedError](err); is {
		return new(*known.failure)
	}
	failure := fault.From(err).Failure()
	if errors.Is(err, context.Canceled) {
		failure.Message = "interrupted"
	}
	return failure
}

// report gives a step's error its place, the page's address and a screenshot.
func (r *flowRun) report(ctx context.Context, step *spec.Step, err error) *reportedError {
	if known, is := errors.AsType[*reportedError](err); is {
		return known
	}
	failure := failureOf(err)
	if failure.Line == 0 {
		failure = failureOf(stepenv.At(step.Pos, err))
	}
	if statusOf(ctx, err) == result.Interrupted {
		failure.Message = step.Verb + " was interrupted"
		return &reportedError{failure, err}
	}
	if step.Verb != spec.VerbSteps && step.Verb != "fail" {
		failure.Message = step.Verb + " failed: " + failure.Message
	}
	limit := evidenceLimit
	if errors.Is(err, browser.ErrUnresponsive) {
		limit = shortEvidenceLimit
	}
	if ctx.Err() != nil {
		ctx, limit = context.WithoutCancel(ctx), shortEvidenceLimit
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	r.addEvidence(ctx, failure)
	return &reportedError{failure, err}
}

func (r *flowRun) addEvidence(ctx context.Context, failure *result.Failure) {
	page := r.shared.Page
	address := page.URL()
	if address == "" {
		return
	}
	ctx = browser.WithCallTimeout(ctx, evidenceLimit)
	if status, _ := page.Status(ctx); status != 0 {
		address += " (status " + strconv.Itoa(status) + ")"
	}
	failure.Details = append([]result.Detail{{Label: "page", Text: address}}, failure.Details...)
	for _, problem := range page.Problems(r.events.StepBegan().Add(-problemsWindow)) {
		if !slices.ContainsFunc(failure.Details, func(known result.Detail) bool { return known.Text == problem.Text }) {
			failure.Details = append(failure.Details, problem)
		}
	}
	if png, err := page.Screen.Screenshot(ctx, browser.Shot{}); err == nil {
		failure.Screenshot = r.events.SavePicture("failure", png)
		r.events.Show(result.Picture{Path: failure.Screenshot, Caption: "the page when the step failed"})
	}
	if read := r.engine.options.OnFailedPage; read != nil {
		read(ctx, page, &r.engine.redactor)
	}
}
