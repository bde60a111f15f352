package stepenv

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/pkg/spec"
)

// ResolveArgs fills Args, but for the fields that the verb will resolve later or never.
func (s *Step) ResolveArgs(ctx context.Context, except ...string) (err error) {
	fields := slices.DeleteFunc(slices.Clone(s.Def.Fields), func(field spec.Field) bool { return slices.Contains(except, field.Name) })
	s.Args, err = Resolve(ctx, s.Eval, s.Spec.Args, fields)
	return err
}

// Resolve evaluates a map of fields. Conditions stay as their source.
func Resolve(ctx context.Context, env *expr.Env, values *spec.Value, fields []spec.Field) (Args, error) {
	args := Args{}
	for _, field := range fields {
		value := values.Get(field.Name)
		if value == nil {
			if field.Default != nil {
				args[field.Name] = field.Default
			}
			continue
		}
		resolved, err := ResolveField(ctx, env, value, field)
		if err != nil {
			return nil, err
		}
		args[field.Name] = resolved
	}
	return args, nil
}

// ResolveField evaluates one field.
func ResolveField(ctx context.Context, env *expr.Env, value *spec.Value, field spec.Field) (any, error) {
	resolved, err := resolveField(ctx, env, value, field)
	return resolved, place(value, err)
}

func resolveField(ctx context.Context, env *expr.Env, value *spec.Value, field spec.Field) (any, error) {
	switch field.Type {
	case spec.TypeCode, spec.TypeCondition:
		return value.Text, nil
	case spec.TypeSchema:
		return value.Plain(), nil
	case spec.TypeText:
		text, err := env.RenderText(ctx, value.Text)
		if err != nil {
			return nil, err
		}
		return text, checkChoice(field, text)
	case spec.TypeNumber, spec.TypeInteger, spec.TypeBoolean, spec.TypeDuration:
		return resolveScalar(ctx, env, value, field)
	case spec.TypeItems:
		return resolveItems(ctx, env, value)
	case spec.TypeTarget:
		return env.ResolveTarget(ctx, value.Spelled())
	case spec.TypeTargetList:
		return each(value.Items, func(item *spec.Value) (expr.Resolved, error) { return env.ResolveTarget(ctx, item.Spelled()) })
	case spec.TypeTextList:
		return resolveTexts(ctx, env, value, field)
	case spec.TypeTextMap:
		return resolveTextMap(ctx, env, value, field)
	case spec.TypeObject:
		return Resolve(ctx, env, value, field.Fields)
	case spec.TypeObjectMap:
		return each(value.Entries, func(entry spec.Entry) (Named, error) {
			args, err := Resolve(ctx, env, entry.Value, field.Fields)
			return Named{entry.Key, args}, err
		})
	}
	return Any(ctx, env, value)
}

func each[From, To any](items []From, convert func(From) (To, error)) (converted []To, err error) {
	converted = make([]To, len(items))
	for i, item := range items {
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// Any evaluates a value that keeps YAML's types.
func Any(ctx context.Context, env *expr.Env, value *spec.Value) (any, error) {
	switch value.Kind {
	case spec.KindText:
		rendered, err := env.Render(ctx, value.Text)
		return rendered, place(value, err)
	case spec.KindList:
		return each(value.Items, func(item *spec.Value) (any, error) { return Any(ctx, env, item) })
	case spec.KindMap:
		record := make(map[string]any, len(value.Entries))
		for _, entry := range value.Entries {
			var err error
			if record[entry.Key], err = Any(ctx, env, entry.Value); err != nil {
				return nil, err
			}
		}
		return record, nil
	}
	return value.Plain(), nil
}

func resolveScalar(ctx context.Context, env *expr.Env, value *spec.Value, field spec.Field) (any, error) {
	raw, err := Any(ctx, env, value)
	if err != nil {
		return nil, err
	}
	wrong := func(wanted string) error {
		return fault.Failed("%s must be %s, but is %s", field.Name, wanted, expr.Show(raw))
	}
	if field.Type == spec.TypeDuration {
		duration, err := time.ParseDuration(expr.Format(raw))
		if err != nil || duration < 0 {
			return nil, wrong("a duration such as 500ms or 10s")
		}
		return duration, nil
	}
	if field.Type == spec.TypeBoolean {
		if flag, err := inputs.Typed("boolean", raw); err == nil {
			return flag, nil
		}
		return nil, wrong("true or false")
	}
	number, _ := inputs.Typed("number", raw)
	whole, isWhole := number.(int)
	_, isFraction := number.(float64)
	switch {
	case isWhole && field.Min != nil && whole < *field.Min:
		return nil, wrong("at least " + expr.Format(*field.Min))
	case field.Type == spec.TypeInteger && !isWhole:
		return nil, wrong("a whole number")
	case field.Type == spec.TypeNumber && isWhole:
		return float64(whole), nil
	case !isWhole && !isFraction:
		return nil, wrong("a number")
	}
	return number, nil
}

func resolveItems(ctx context.Context, env *expr.Env, value *spec.Value) (any, error) {
	if value.Kind == spec.KindList {
		return Any(ctx, env, value)
	}
	items, err := env.Eval(ctx, value.Text)
	if _, isList := items.([]any); err == nil && !isList {
		return nil, fault.Failed("for_each needs a list, but got %s", expr.Show(items))
	}
	return items, err
}

func resolveTexts(ctx context.Context, env *expr.Env, value *spec.Value, field spec.Field) ([]string, error) {
	texts := []string{}
	for _, item := range value.Items {
		rendered, err := env.Render(ctx, item.Text)
		if err != nil {
			return nil, place(item, err)
		}
		members, isList := rendered.([]any)
		if !isList {
			members = []any{rendered}
		}
		for _, member := range members {
			texts = append(texts, expr.Format(member))
			if err := checkChoice(field, expr.Format(member)); err != nil {
				return nil, err
			}
		}
	}
	return texts, nil
}

func resolveTextMap(ctx context.Context, env *expr.Env, value *spec.Value, field spec.Field) (map[string]string, error) {
	texts := map[string]string{}
	if value.Kind == spec.KindText {
		rendered, err := env.Render(ctx, value.Text)
		record, isRecord := rendered.(map[string]any)
		if err == nil && !isRecord {
			err = fault.Failed("%s must be a record, but is %s", field.Name, expr.Show(rendered))
		}
		for name, member := range record {
			texts[name] = expr.Format(member)
		}
		return texts, err
	}
	for _, entry := range value.Entries {
		var err error
		if texts[entry.Key], err = env.RenderText(ctx, entry.Value.Text); err != nil {
			return nil, place(entry.Value, err)
		}
	}
	return texts, nil
}

func checkChoice(field spec.Field, text string) error {
	if len(field.Choices) > 0 && !slices.Contains(field.Choices, text) {
		return fault.Failed("%s cannot be %q", field.Name, text).WithHint("use one of %s", strings.Join(field.Choices, ", "))
	}
	return nil
}
