package expr

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Eval gives a bare expression's value. One ${{ }} around the whole of it is allowed.
func (e *Env) Eval(ctx context.Context, source string) (any, error) {
	value, _, err := e.evaluate(ctx, source)
	if err != nil {
		return nil, err
	}
	return e.normalize(value), nil
}

// Condition evaluates a bare expression that must give a boolean.
func (e *Env) Condition(ctx context.Context, source string) (Verdict, error) {
	value, seen, err := e.evaluate(ctx, source)
	verdict := Verdict{}
	for _, seenValue := range seen {
		operand := Operand{Source: seenValue.node.String(), Value: e.normalize(seenValue.value)}
		if !slices.ContainsFunc(verdict.Operands, func(o Operand) bool { return o.Source == operand.Source }) {
			verdict.Operands = append(verdict.Operands, operand)
		}
	}
	if err != nil {
		return verdict, err
	}
	verdict.Holds, err = boolean(strings.TrimSpace(source), value)
	return verdict, err
}

// ReadsPage reports whether a bare expression may give another value when the page changes.
func ReadsPage(source string) bool { return compile(source).readsPage }

// run is the state of one evaluation.
type run struct {
	// ctx is held here because expr hands its functions nothing else.
	ctx    context.Context
	env    *Env
	source string
	seen   []seenValue
	// made is how many bytes the expression has made so far, and items how much of expr's own budget its functions took.
	made  int
	items uint
	// pattern is the last one that was matched against, which in a filter is the next one too.
	pattern *regexp.Regexp
	// failure is the error of one of our own operations, kept from expr's rewording.
	failure error
	// sealed is true where the expression may not compute with a secret, and sawSecret once it has.
	sealed, sawSecret bool
	// firstSecret is the first value that held one.
	firstSecret any
}

type seenValue struct {
	node  ast.Node
	value any
}

func (e *Env) evaluate(ctx context.Context, source string) (any, []seenValue, error) {
	compiled := compile(source)
	if compiled.err != nil {
		return nil, nil, compiled.err
	}
	r := &run{ctx: ctx, env: e, source: source, sealed: e.HoldsSecret != nil && !wholeValue().MatchString(source)}
	machine := vm.VM{MemoryBudget: maxListItems}
	value, err := machine.Run(compiled.code, r)
	switch {
	case r.sawSecret && ctx.Err() == nil:
		return r.withoutSecret(value, err)
	case r.failure != nil:
		return nil, r.seen, r.failure
	case err != nil:
		return nil, r.seen, libraryFailure(source, err)
	}
	return value, r.seen, nil
}

func boolean(source string, value any) (bool, error) {
	holds, ok := value.(bool)
	if !ok {
		return false, fault.Failed("%s is %s, not true or false", source, describe(value)).WithHint("%s", BooleanHint(KindOf(value)))
	}
	return holds, nil
}

// checkResult refuses a new value that is not finite or is too large, and turns a whole float into an int.
func (r *run) checkResult(value any, deep bool) (any, error) {
	if real, ok := value.(float64); ok {
		if math.IsNaN(real) || math.IsInf(real, 0) {
			return nil, fault.Failed("the result is no finite number")
		}
		return jsonvalue.Number(real), nil
	}
	return value, r.countMemory(value, deep)
}

func (r *run) root(name string) any {
	switch name {
	case "inputs":
		return r.env.Inputs
	case "vars":
		return r.env.Vars
	}
	r.sawSecret = r.sealed
	secrets := make(map[string]any, len(r.env.Secrets))
	for name, value := range r.env.Secrets {
		secrets[name] = value
	}
	return secrets
}

func (r *run) loopIndex() (any, error) {
	if r.env.Loop == nil {
		return nil, fault.Failed("there is no loop here").WithHint(loopHint)
	}
	return r.env.Loop.Index, nil
}

// member reads a field or an item, and fails where there is none. Owner is how the expression names the value.
func member(owner ast.Node, value, key any) (any, error) {
	if fields, ok := asRecord(value); ok {
		field, found := fields[Format(key)]
		if !found {
			return nil, missingField(owner.String(), Format(key), fields)
		}
		return field, nil
	}
	index, isIndex := key.(int)
	items, isList := asList(value)
	switch {
	case value == nil:
		return nil, fault.Failed("%s is null, so it has no %s", owner, Show(key)).WithHint("write ?. to get null instead")
	case !isList || !isIndex:
		return nil, fault.Failed("%s is %s, which has no field %s", owner, KindOf(value), Show(key)).WithHint("%s", fieldHint(Format(key)))
	case index >= len(items) || index < -len(items):
		return nil, fault.Failed("%s has no item %d: its length is %d", owner, index, len(items)).WithHint("items count from 0, and -1 is the last")
	case index < 0:
		index += len(items)
	}
	return items[index], nil
}

func missingField(owner, name string, fields map[string]any) error {
	switch owner {
	case "vars":
		return fault.Failed("vars.%s is not set yet", name).WithHint("set it in an earlier step, or write vars?.%s to get null", name)
	case "secrets":
		return fault.Failed("secrets.%s has no value", name).WithHint("give it one, or write secrets?.%s to get null", name)
	}
	hint := fmt.Sprintf("write ?.%s where the field may be absent", name)
	if others := suggest.Hint(name, sortedNames(fields), "it has"); strings.HasSuffix(others, "?") {
		hint = others
	} else if others != "" {
		hint = others + "; " + hint
	}
	return fault.Failed("%s has no field %q", owner, name).WithHint("%s", hint)
}
