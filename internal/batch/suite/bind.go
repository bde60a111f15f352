package suite

import (
	"maps"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/spec"
)

// given is the values of a flow's inputs that come from the command or the environment.
func (s *settings) given(flow *spec.Flow) (map[string]any, error) {
	values, bad := job.BindInputs(flow, s.Inputs, s.Getenv)
	if bad == nil {
		return values, nil
	}
	source := "input " + bad.Name
	if bad.Env != "" {
		source += ", from " + bad.Env
	}
	return nil, fault.BadUsage("%s: %s: %w", flow.File, source, bad.Cause).WithHint("%s", fault.From(bad.Cause).Hint)
}

// requireAll names every input that has no value, apart from those that a table gives.
func requireAll(flow *spec.Flow, values map[string]any, fromTable func(name string) bool) *fault.Error {
	missing := slices.DeleteFunc(job.MissingInputs(flow, values), func(input spec.Input) bool { return fromTable(input.Name) })
	if len(missing) == 0 {
		return nil
	}
	var names []string
	for _, input := range missing {
		names = append(names, input.Name)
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
	fromCaller := map[string]any{}
	for name, value := range g.shared {
		_, own := values[name]
		_, stated := g.given[name]
		_, direct := s.Inputs[name]
		if value != nil && !direct && (stated || !own && !g.hasColumn(name)) {
			fromCaller[name] = value
		}
	}
	inherited, bad := job.BindInputs(session, fromCaller, func(string) string { return "" })
	if bad != nil {
		return fault.BadUsage("%s: input %s, from %s: %w", session.File, bad.Name, g.flow.File, bad.Cause).WithHint("give it the same type in both flows")
	}
	maps.Copy(values, inherited)
	g.session = job.WithDefaults(session, values)
	if err := requireAll(session, g.session, func(string) bool { return false }); err != nil {
		return err
	}
	return nil
}

// refuseUnknownInputs keeps a typo in a name from leaving an input at its default.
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

// oneOf adds the hint for a word that is not among the known ones.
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
