package engine

import (
	"context"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/pkg/spec"
)

// use runs another flow on this page, and gives its outputs.
func (w *walker) use(ctx context.Context, step *spec.Step, own inherited) (any, error) {
	given, err := w.with(ctx, step)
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
	return w.run.runFile(ctx, step.Use, env, own)
}

// with evaluates a use step's values. One for a string input keeps its spelling.
func (w *walker) with(ctx context.Context, step *spec.Step) (map[string]any, error) {
	written := step.Args.Get("with")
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
	for _, input := range step.Use.Inputs {
		if typed := written.Get(input.Name); typed != nil && input.Type == "string" && (typed.Kind == spec.KindNumber || typed.Kind == spec.KindBoolean) {
			given[input.Name] = typed.Text
		}
	}
	return given, nil
}

// bindInputs gives each input of a flow its value: the given one, else its variable's, else its default.
func bindInputs(flow *spec.Flow, given map[string]any, getenv func(string) string) (map[string]any, error) {
	bound := make(map[string]any, len(flow.Inputs))
	for _, input := range flow.Inputs {
		value := given[input.Name]
		if value == nil && input.Env != "" && getenv(input.Env) != "" {
			value = getenv(input.Env)
		}
		if value == nil && input.Required {
			return nil, fault.Failed("%s needs the input %s", flow.File, input.Name)
		}
		if bound[input.Name] = input.Default; value != nil {
			typed, err := inputs.Typed(input.Type, value)
			if err != nil {
				return nil, fmt.Errorf("the input %s of %s: %w", input.Name, flow.File, err)
			}
			bound[input.Name] = typed
		}
	}
	return bound, nil
}
