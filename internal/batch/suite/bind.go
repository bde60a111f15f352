package suite

import (
	"maps"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/pkg/spec"
)

// given is the values of a flow's inputs that come from the command or the environment.
func (s *settings) given(flow *spec.Flow) (map[string]any, error) {
	values := map[string]any{}
	for _, input := range flow.Inputs {
		value, ok := s.Inputs[input.Name]
		source := "input " + input.Name
		if !ok && input.Env != "" {
			value, source = s.Getenv(input.Env), source+", from "+input.Env
			ok = value != ""
		}
		if !ok {
			continue
		}
		var err error
		if values[input.Name], err = inputs.Typed(input.Type, value); err != nil {
			return nil, fault.BadUsage("%s: %s: %w", flow.File, source, err).WithHint("%s", fault.From(err).Hint)
		}
	}
	return values, nil
}

func withDefaults(flow *spec.Flow, given map[string]any) map[string]any {
	values := maps.Clone(given)
	for _, input := range flow.Inputs {
		if _, ok := values[input.Name]; !ok && !input.Required {
			values[input.Name] = input.Default
		}
	}
	return values
}

// requireAll names every input that has no value, apart from those that a table gives.
func requireAll(flow *spec.Flow, values map[string]any, fromTable func(name string) bool) *fault.Error {
	var missing []spec.Input
	var names []string
	for _, input := range flow.Inputs {
		if _, ok := values[input.Name]; !ok && !fromTable(input.Name) {
			missing, names = append(missing, input), append(names, input.Name)
		}
	}
	if missing == nil {
		return nil
	}
	first := missing[0]
	err := fault.BadUsage("%s: no value for input %s", first.Pos, some(names))
	if first.Env != "" {
		return err.WithHint("add --input %s=VALUE, or set %s", first.Name, first.Env)
	}
	return err.WithHint("add --input %s=VALUE", first.Name)
}

// bindSession gives a session the run's inputs of the same names. A table's
// columns do not count, as all rows share one login.
func (s *settings) bindSession(g *group) error {
	session := g.flow.Session
	if session == nil {
		return nil
	}
	values, err := s.given(session)
	if err != nil {
		return err
	}
	for _, input := range session.Inputs {
		_, own := values[input.Name]
		_, stated := g.given[input.Name]
		value, inherited := g.shared[input.Name]
		if !inherited || value == nil || !stated && (own || g.hasColumn(input.Name)) {
			continue
		}
		if _, direct := s.Inputs[input.Name]; direct {
			continue
		}
		if values[input.Name], err = inputs.Typed(input.Type, value); err != nil {
			return fault.BadUsage("%s: input %s, from %s: %w", session.File, input.Name, g.flow.File, err).WithHint("give it the same type in both flows")
		}
	}
	g.session = withDefaults(session, values)
	if err := requireAll(session, g.session, func(string) bool { return false }); err != nil {
		return err
	}
	return nil
}

// refuseUnknownInputs keeps a slip in a name from leaving an input at its default.
func (s *settings) refuseUnknownInputs(flows []*spec.Flow) error {
	declared := map[string]bool{}
	for _, flow := range flows {
		for owner := flow; owner != nil; owner = owner.Session {
			for _, input := range owner.Inputs {
				declared[input.Name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Inputs)) {
		if declared[name] {
			continue
		}
		if len(flows) == 1 {
			return oneOf(fault.BadUsage("%s has no input %q", flows[0].File, name), name, "inputs", declared)
		}
		return oneOf(fault.BadUsage("none of these flows has an input %q", name), name, "inputs", declared)
	}
	return nil
}

// oneOf adds the cure for a word that is not among the known ones.
func oneOf(err *fault.Error, word, plural string, known map[string]bool) *fault.Error {
	names := slices.Sorted(maps.Keys(known))
	if near := suggest.Closest(word, names); near != "" {
		return err.WithHint("did you mean %q?", near)
	}
	if len(names) == 0 {
		return err.WithHint("there are no %s", plural)
	}
	return err.WithHint("the %s are: %s", plural, some(names))
}
