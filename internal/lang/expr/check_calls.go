package expr

import (
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/lang/target"
)

// functionAliases are what other tools call the functions here.
var functionAliases = map[string]string{
	"exists": "visible", "isVisible": "visible", "isEnabled": "enabled", "isChecked": "checked", "length": "len",
	"parseInt": "number", "parseFloat": "number", "str": "string", "attribute": "attr", "encodeURIComponent": "urlencode",
}

func (a *analysis) call(n *ast.CallNode) Kind {
	name, ok := n.Callee.(*ast.IdentifierNode)
	if !ok {
		a.visit(n.Callee)
		a.visitAll(n.Arguments...)
		a.usesBuiltin = true
		return Unknown
	}
	f := functions[name.Value]
	if f == nil {
		a.visitAll(n.Arguments...)
		return a.report(name, fmt.Sprintf("unknown function %q", name.Value), functionHint(name.Value))
	}
	before := len(a.problems)
	a.visitAll(n.Arguments...)
	if len(n.Arguments) != f.arguments {
		return a.report(name, fmt.Sprintf("%s takes %s, not %d", name.Value, []string{1: "one argument", 2: "two arguments"}[f.arguments], len(n.Arguments)), "call it as in "+f.example)
	}
	if f.onTarget != nil && a.notePageRead(name) && len(a.problems) == before {
		a.target(n.Arguments[0])
	}
	if name.Value == "match" {
		a.pattern(n.Arguments[1], target.CheckPattern)
	}
	return f.result
}

// pattern checks a regular expression that is written out.
func (a *analysis) pattern(node ast.Node, check func(string) *fault.Error) {
	if text, ok := node.(*ast.StringNode); ok {
		if err := check(text.Value); err != nil {
			a.report(text, err.Message, err.Hint)
		}
	}
}

func functionHint(name string) string {
	meant := functionAliases[name]
	if meant == "" {
		meant = suggest.Closest(name, slices.Concat(sortedNames(functions), builtin.Names))
	}
	if meant != "" {
		return "did you mean " + meant + "?"
	}
	return "beside those of expr-lang, the functions are " + suggest.List(sortedNames(functions), "and")
}

// target checks as much of a page function's target as is written out.
func (a *analysis) target(node ast.Node) {
	switch n := node.(type) {
	case *ast.StringNode:
		a.selector(n)
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.NilNode, *ast.ArrayNode:
		a.report(node, "a target is a selector or a map", `write "#id" or {text: "Log in"}`)
	case *ast.MapNode:
		a.targetMap(n)
	}
}

func (a *analysis) targetMap(n *ast.MapNode) {
	before := len(a.problems)
	sample := map[string]any{}
	for _, node := range n.Pairs {
		pair, _ := node.(*ast.PairNode)
		key, ok := pair.Key.(*ast.StringNode)
		if !ok {
			return
		}
		sample[key.Value] = a.targetEntry(key, pair.Value)
	}
	if len(a.problems) > before {
		return
	}
	if _, err := locatable(sample); err != nil {
		a.report(n, err.Error(), fault.From(err).Hint)
	}
}

// targetEntry gives the entry's value where it is written out, and otherwise one that would be valid.
func (a *analysis) targetEntry(key *ast.StringNode, value ast.Node) any {
	text, isText := value.(*ast.StringNode)
	switch {
	case !slices.Contains(target.Keys, key.Value):
		a.report(key, fmt.Sprintf("a target has no key %q", key.Value), suggest.Hint(key.Value, target.Keys, "its keys are"))
	case key.Value == "within":
		a.target(value)
		return "*"
	case isText && (key.Value == "selector" || key.Value == "frame"):
		a.selector(text)
	case slices.Contains(target.WordKeys, key.Value):
		a.words(key.Value, value)
	case isText && key.Value == "role" && !slices.Contains(target.Roles, text.Value):
		a.report(text, fmt.Sprintf("%q is not an ARIA role", text.Value), target.RoleHint(text.Value))
	}
	if isText {
		return text.Value
	}
	if sample, ok := map[string]any{"exact": true, "role": "button"}[key.Value]; ok {
		return sample
	}
	return 1
}

// words checks the value of a key that takes words or {regex: pattern}.
func (a *analysis) words(key string, value ast.Node) {
	if _, isMap := value.(*ast.MapNode); !isMap {
		a.pattern(value, func(text string) *fault.Error { return target.CheckWords(key, text) })
	} else if pair := regexPair(value); pair != nil {
		a.pattern(pair.Value, target.CheckRegex)
	} else {
		a.report(value, key+" takes words, or a map with the one key regex", fmt.Sprintf("write %s: {regex: `^Save`}", key))
	}
}

func (a *analysis) selector(n *ast.StringNode) {
	a.words("selector", n)
	if mistake := selector.Check([]selector.Piece{{Text: n.Value}}); mistake != nil {
		if errors.Is(mistake, selector.ErrProse) {
			mistake.Hint = fmt.Sprintf("for an element with this text, write %q", "text="+n.Value)
		}
		a.report(n, mistake.Message, mistake.Hint)
	}
}

// builtinKinds are the results that expr's own table does not state.
var builtinKinds = map[string]Kind{
	"len": Number, "abs": Number, "ceil": Number, "floor": Number, "round": Number, "mean": Number, "median": Number,
	"keys": List, "values": List, "concat": List, "flatten": List, "sort": List, "uniq": List, "reverse": List, "take": List,
	"findIndex": Unknown, "findLastIndex": Unknown, "now": Date, "date": Date, "trim": Text,
}

func (a *analysis) builtin(n *ast.BuiltinNode) Kind {
	a.usesBuiltin = true
	if len(n.Arguments) == 1 && n.Name == "count" {
		if _, isText := n.Arguments[0].(*ast.StringNode); isText {
			return a.report(n, "count is for lists", fmt.Sprintf("to count on the page, write elements(%s)", n.Arguments[0]))
		}
	}
	a.visitAll(n.Arguments...)
	if kind, ok := builtinKinds[n.Name]; ok {
		return kind
	}
	if types := builtin.Builtins[builtin.Index[n.Name]].Types; len(types) > 0 && types[0].NumOut() > 0 {
		return kindOfType(types[0].Out(0))
	}
	return Unknown
}

// checkBuiltins has expr check the calls of its own functions. That check changes the tree, so the source is parsed again.
func (a *analysis) checkBuiltins() {
	if _, err := checker.ParseCheck(a.source, conf.CreateNew()); err != nil {
		a.problems = append(a.problems, *syntaxProblem(a.source, err))
	}
}
