package engine

import (
	"context"
	"fmt"
	"maps"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

// use runs another flow on this page, and gives its outputs.
func (w *walker) use(ctx context.Context, step *spec.Step, own inherited) (any, error) {
	given, err := w.with(ctx, step.Use, step.Args.Get("with"))
	if err != nil {
		return nil, err
	}
	bound, err := bindInputs(step.Use, given, w.engine.options.Getenv)
	if err != nil {
		return nil, err
	}
	env, err := w.run.jobRun.newEnv(step.Use, bound)
	if err != nil {
		return nil, err
	}
	env.Page, env.Locale = w.flow.Eval.Page, w.flow.Eval.Locale
	// A used flow that sets no timeout of its own keeps its caller's.
	if step.Use.Timeout != spec.DefaultTimeout && w.engine.options.Timeout == 0 && step.Options.Get("timeout") == nil {
		own.timeout = step.Use.Timeout
	}
	restore, err := w.run.addGuards(ctx, step.Use, env)
	if err != nil {
		return nil, err
	}
	defer restore()
	return w.run.runFile(ctx, step.Use, env, own)
}

// with evaluates the values for a flow's inputs. One for a string input keeps its spelling.
func (w *walker) with(ctx context.Context, flow *spec.Flow, written *spec.Value) (map[string]any, error) {
	if written == nil {
		return nil, nil
	}
	value, err := stepenv.Any(ctx, w.flow.Eval, written)
	if err != nil {
		return nil, err
	}
	given, isRecord := value.(map[string]any)
	if !isRecord {
		return nil, fault.Failed("with must be a record, but is %s", w.flow.Run.Show(value))
	}
	for _, input := range flow.Inputs {
		if typed := written.Get(input.Name); typed != nil && input.Type == "string" && (typed.Kind == spec.KindNumber || typed.Kind == spec.KindBoolean) {
			given[input.Name] = typed.Text
		}
	}
	return given, nil
}

// bindInputs binds the inputs of a used flow or a session. A null counts as not given.
func bindInputs(flow *spec.Flow, given map[string]any, getenv func(string) string) (map[string]any, error) {
	given = maps.Clone(given)
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	bound, bad := job.BindInputs(flow, given, getenv)
	if bad != nil {
		return nil, fmt.Errorf("the input %s of %s: %w", bad.Name, flow.File, bad.Cause)
	}
	bound = job.WithDefaults(flow, bound)
	if missing := job.MissingInputs(flow, bound); len(missing) > 0 {
		return nil, fault.Failed("%s needs the input %s", flow.File, missing[0].Name)
	}
	return bound, nil
}
