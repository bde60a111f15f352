package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func setVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "set",
			Summary: "Store values in `vars`.",
			Example: "set: {total: 0, seen: []}",
			Short:   "values",
			Fields: []spec.Field{
				{
					Name: "values", Type: spec.TypeVars, Place: spec.Bare, Required: true,
					Doc: "Names and their values, which keep YAML's types.",
				},
			},
		},
		Run: builtin(runSet, "values"),
	}
}

// runSet goes in order, so that a value can use the ones above it.
func runSet(ctx context.Context, s *stepenv.Step) (any, error) {
	for _, entry := range s.Spec.Args.Get("values").Entries {
		value, err := stepenv.Any(ctx, s.Eval, entry.Value)
		if err != nil {
			return nil, err
		}
		s.Eval.Vars[entry.Key] = value
	}
	return nil, nil
}
