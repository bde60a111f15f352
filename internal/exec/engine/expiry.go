package engine

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// maxRestarts is how often one job starts over.
	maxRestarts = 3
	// maxUnproven is how many logins in a row may get no job through. A session flow that checks nothing passes with a wrong password.
	maxUnproven = 2
)

// loginUse is one job's use of a login that can expire.
type loginUse struct {
	flow   *spec.Flow
	env    *expr.Env
	shared *login
	// number is which of the shared login's runs gave the job its state.
	number   int32
	restarts int
	// stop ends the flow's steps, past any retry and continue_on_error.
	stop context.CancelCauseFunc
	// expired is the failure once the condition has held, and restart whether the job then starts over.
	expired error
	restart bool
}

// runFlow runs a flow, and again from its first step if its session expires.
func (a *jobRun) runFlow(ctx context.Context, plan flowPlan) (map[string]any, error) {
	if plan.flow.SessionExpired == nil {
		return a.runOnPage(ctx, plan)
	}
	use := &loginUse{flow: plan.flow}
	for plan.login = use; ; use.restarts++ {
		steps, stop := context.WithCancelCause(ctx)
		use.stop, use.expired, use.restart = stop, nil, false
		outputs, err := a.runOnPage(steps, plan)
		stop(nil)
		if _, skipped := errors.AsType[*stepenv.Skip](err); use.shared != nil && (err == nil || skipped || a.once.first != nil) {
			use.shared.unproven.Store(0)
		}
		if !use.restart {
			return outputs, err
		}
		a.events.Warn("the session expired, so the flow started over with a new login")
	}
}

// checkSession stops the flow where its session has expired. A condition that cannot be evaluated does not hold.
func (r *flowRun) checkSession(ctx context.Context) error {
	use := r.login
	if use == nil || r.inFinally > 0 {
		return nil
	}
	if address := r.shared.Page.URL(); use.expired != nil || address == "" || address == "about:blank" || ctx.Err() != nil {
		return use.expired
	}
	if verdict, err := use.env.Condition(ctx, use.flow.SessionExpired.Text); err != nil || !verdict.Holds {
		return nil //nolint:nilerr // The step reports whatever is wrong with the page.
	}
	switch renewed := use.shared.count.Load() > use.number; {
	case r.jobRun.once.maybeSent():
		use.expired = fault.Failed("the session expired after the `once` step")
	case use.restarts == maxRestarts || !renewed && use.shared.unproven.Load() >= maxUnproven:
		use.expired = fault.Failed("the session has expired, and logging in again did not help").
			WithHint("check the password, and the condition at %s; end %s with an assert that it is logged in", use.flow.SessionExpired.Pos, use.flow.Session.File)
	default:
		use.expired, use.restart = fault.Failed("the session has expired"), true
	}
	use.stop(use.expired)
	return use.expired
}
