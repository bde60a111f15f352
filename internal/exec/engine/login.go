package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
)

// logins holds the state that each session flow left. It lives in memory only.
type logins struct{ byKey sync.Map }

type login struct {
	// turn holds a token while a job logs in.
	turn  chan struct{}
	done  bool
	state []byte
	err   error
	// count is how often the session flow has run, and unproven how often since a job last got through with its state.
	count, unproven atomic.Int32
}

// logIn gives the state of the flow's session. The first job that needs it, or that finds it expired,
// runs the session flow as part of its own event log.
func (r *flowRun) logIn(ctx context.Context, plan flowPlan, env *expr.Env) ([]byte, error) {
	session := flowPlan{flow: plan.flow.Session, inputs: plan.sessionInputs, baseURL: r.shared.BaseURL}
	if session.inputs == nil {
		var err error
		if session.inputs, err = bindInputs(session.flow, plan.inputs, r.engine.options.Getenv); err != nil {
			return nil, err
		}
	}
	file, _ := filepath.Abs(session.flow.File)
	key, err := json.Marshal([]any{file, session.inputs, session.baseURL})
	if err != nil {
		return nil, err
	}
	known, _ := r.engine.logins.byKey.LoadOrStore(string(key), &login{turn: make(chan struct{}, 1)})
	shared := known.(*login)
	select {
	case shared.turn <- struct{}{}:
		defer func() { <-shared.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	use := plan.login
	if !shared.done || use != nil && use.number == shared.count.Load() {
		shared.state, shared.err = r.jobRun.runSession(ctx, session)
		// A refused login is not tried for every row, which could lock the account.
		shared.done = shared.err == nil || ctx.Err() == nil && fault.From(shared.err).Blame != fault.Environment
		if shared.count.Add(1); shared.err == nil {
			shared.unproven.Add(1)
		}
	}
	if use != nil {
		use.shared, use.number, use.env, r.login = shared, shared.count.Load(), env, use
	}
	return shared.state, shared.err
}

func (a *jobRun) runSession(ctx context.Context, session flowPlan) (state []byte, err error) {
	session.beforeClose = func(ctx context.Context, page *browser.Session) (err error) {
		// A login's last request may still be on its way with the cookie.
		if page.Network.Busy() {
			if err := page.Settle(ctx); err != nil {
				return err
			}
		}
		state, err = page.State(ctx)
		return err
	}
	_, err = a.runFlow(ctx, session)
	if _, skipped := errors.AsType[*stepenv.Skip](err); err != nil && !skipped {
		failure := failureOf(err)
		failure.Message = fmt.Sprintf("the session %s did not log in: %s", session.flow.Name, failure.Message)
		err = &reportedError{failure, err}
	}
	return state, err
}
