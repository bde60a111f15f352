package engine

import (
	"context"

	"github.com/rpa/rpa/pkg/spec"
)

// logInOther implements stepenv.Flow.LogIn.
func (w *walker) logInOther(ctx context.Context, flow *spec.Flow, with *spec.Value) ([]byte, error) {
	given, err := w.with(ctx, flow, with)
	if err != nil {
		return nil, err
	}
	return w.run.logIn(ctx, flowPlan{flow: &spec.Flow{Session: flow}, inputs: given}, nil)
}
