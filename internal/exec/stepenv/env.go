package stepenv

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/expr"
)

// Env is the steps.Env that the runner hands to verbs. The built-in ones unwrap it.
type Env struct{ Step *Step }

// Args implements steps.Env.
func (e Env) Args(ctx context.Context) (map[string]any, error) {
	if e.Step.Args == nil {
		if err := e.Step.ResolveArgs(ctx); err != nil {
			return nil, err
		}
	}
	return publish(e.Step.Args), nil
}

// publish converts the fields to types that a program outside this module can name.
func publish(args Args) map[string]any {
	public := make(map[string]any, len(args))
	for name, value := range args {
		switch value := value.(type) {
		case Args:
			public[name] = publish(value)
		case []Named:
			members := map[string]any{}
			for _, member := range value {
				members[member.Name] = publish(member.Args)
			}
			public[name] = members
		case expr.Resolved:
			public[name] = value.Target.String()
		case []expr.Resolved:
			public[name], _ = each(value, func(member expr.Resolved) (string, error) { return member.Target.String(), nil })
		default:
			public[name] = value
		}
	}
	return public
}

func (e Env) needTarget(ctx context.Context, field string) error {
	if _, err := e.Args(ctx); err != nil {
		return err
	}
	if _, isTarget := e.Step.Args[field].(expr.Resolved); !isTarget {
		return fault.Failed("the step has no target named %q", field)
	}
	return nil
}

// Perform is Step.Perform for a field that a custom verb names, and may have misspelled.
func (e Env) Perform(ctx context.Context, field string, action browser.Action) error {
	if err := e.needTarget(ctx, field); err != nil {
		return err
	}
	return e.Step.Perform(ctx, field, action)
}

// Click implements steps.Env.
func (e Env) Click(ctx context.Context, field string) error {
	return e.Perform(ctx, field, browser.Action{Kind: browser.Click})
}

// Fill implements steps.Env.
func (e Env) Fill(ctx context.Context, field, text string) error {
	return e.Perform(ctx, field, browser.Action{Kind: browser.Fill, Text: text})
}

// Text implements steps.Env.
func (e Env) Text(ctx context.Context, field string) (string, error) {
	if err := e.needTarget(ctx, field); err != nil {
		return "", err
	}
	element, err := e.Step.One(ctx, e.Step.Args.Target(field).Target, browser.Query{Read: browser.ReadText})
	if err != nil {
		return "", err
	}
	return expr.Format(element.Value), nil
}

// Script implements steps.Env.
func (e Env) Script(ctx context.Context, source string, arg any) (any, error) {
	value, err := e.Step.Page.Script(ctx, source, arg)
	return expr.Normalize(value), err
}

// URL implements steps.Env.
func (e Env) URL() string { return e.Step.Page.URL() }

// Log implements steps.Env.
func (e Env) Log(message string) { e.Step.Events.Note(message) }
