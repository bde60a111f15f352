package job

import (
	"maps"
	"slices"

	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/pkg/spec"
)

// BadInput is a value that does not fit its input's type.
type BadInput struct {
	Name string
	// Env names the variable that the value came from, and is empty for a given value.
	Env   string
	Cause error
}

// BindInputs gives each of a flow's inputs its given value, else that of its environment variable,
// converted to the input's type. An input with neither is left out.
func BindInputs(flow *spec.Flow, given map[string]any, getenv func(string) string) (map[string]any, *BadInput) {
	values := map[string]any{}
	for _, input := range flow.Inputs {
		value, ok := given[input.Name]
		env := ""
		if !ok && input.Env != "" {
			value, env = getenv(input.Env), input.Env
			ok = value != ""
		}
		if !ok {
			continue
		}
		var err error
		if values[input.Name], err = inputs.Typed(input.Type, value); err != nil {
			return nil, &BadInput{Name: input.Name, Env: env, Cause: err}
		}
	}
	return values, nil
}

// WithDefaults returns a copy of bound values, with the default of each input that has no value.
func WithDefaults(flow *spec.Flow, bound map[string]any) map[string]any {
	values := maps.Clone(bound)
	for _, input := range flow.Inputs {
		if _, ok := values[input.Name]; !ok && !input.Required {
			values[input.Name] = input.Default
		}
	}
	return values
}

// MissingInputs lists the flow's inputs that have no value.
func MissingInputs(flow *spec.Flow, values map[string]any) []spec.Input {
	return slices.DeleteFunc(slices.Clone(flow.Inputs), func(input spec.Input) bool {
		_, ok := values[input.Name]
		return ok
	})
}
