package expr

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/rpa/rpa/internal/base/fault"
)

// rewriter copies a checked syntax tree, and replaces expr's lenient operations with strict ones, so that a typo fails.
type rewriter struct {
	// inClosure is true inside the test of a filter or its like, whose operands are too many to keep.
	inClosure bool
	// outcomes are those of the analysis.
	outcomes []*ast.MemberNode
}

// tests are expr's functions whose second argument must give a boolean.
var tests = []string{"all", "any", "none", "one", "filter", "count", "find", "findIndex", "findLast", "findLastIndex"}

// operand rewrites a node, and has its value kept for the message of a condition that does not hold.
func (w rewriter) operand(node ast.Node) ast.Node {
	rewritten := w.node(node)
	if w.inClosure || !isShownOperand(node) {
		return rewritten
	}
	return hook(func(r *run, values []any) (any, error) {
		r.seen = append(r.seen, seenValue{node, values[0]})
		return values[0], nil
	}, rewritten)
}

func isShownOperand(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.MemberNode, *ast.ChainNode, *ast.CallNode, *ast.BuiltinNode, *ast.SliceNode:
		return true
	case *ast.IdentifierNode:
		return !slices.Contains(roots, n.Value)
	case *ast.BinaryNode:
		return slices.Contains([]string{"+", "-", "*", "/", "%", "**", "^", "??"}, n.Operator)
	}
	return false
}

func (w rewriter) each(nodes []ast.Node, rewrite func(ast.Node) ast.Node) []ast.Node {
	rewritten := make([]ast.Node, len(nodes))
	for i, node := range nodes {
		rewritten[i] = rewrite(node)
	}
	return rewritten
}

func (w rewriter) node(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if slices.Contains(roots, n.Value) {
			return hook(func(r *run, _ []any) (any, error) { return r.root(n.Value), nil })
		}
	case *ast.MemberNode:
		return w.member(n)
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			return &ast.UnaryNode{Operator: n.Operator, Node: w.condition(n.Node)}
		}
		return &ast.UnaryNode{Operator: n.Operator, Node: w.operand(n.Node)}
	case *ast.BinaryNode:
		return w.binary(n)
	case *ast.CallNode:
		return w.call(n)
	case *ast.BuiltinNode:
		return w.builtin(n)
	case *ast.ChainNode:
		return &ast.ChainNode{Node: w.node(n.Node)}
	case *ast.SliceNode:
		return &ast.SliceNode{Node: w.node(n.Node), From: w.node(n.From), To: w.node(n.To), Optional: n.Optional}
	case *ast.ConditionalNode:
		return &ast.ConditionalNode{Cond: w.condition(n.Cond), Exp1: w.operand(n.Exp1), Exp2: w.operand(n.Exp2)}
	case *ast.VariableDeclaratorNode:
		return &ast.VariableDeclaratorNode{Name: n.Name, Value: w.node(n.Value), Expr: w.operand(n.Expr)}
	case *ast.SequenceNode:
		return &ast.SequenceNode{Nodes: w.each(n.Nodes, w.node)}
	case *ast.ArrayNode:
		return checked(&ast.ArrayNode{Nodes: w.each(n.Nodes, w.node)}, false)
	case *ast.MapNode:
		return checked(&ast.MapNode{Pairs: w.each(n.Pairs, w.node)}, false)
	case *ast.PairNode:
		key := hook(func(_ *run, values []any) (any, error) { return Format(values[0]), nil }, w.node(n.Key))
		return &ast.PairNode{Key: key, Value: w.node(n.Value)}
	}
	return node
}

func checked(node ast.Node, deep bool) ast.Node {
	return hook(func(r *run, values []any) (any, error) { return r.checkResult(values[0], deep) }, node)
}

func (w rewriter) condition(node ast.Node) ast.Node {
	return hook(func(_ *run, values []any) (any, error) {
		if holds, ok := values[0].(bool); ok {
			return holds, nil
		}
		return boolean(node.String(), values[0])
	}, w.operand(node))
}

func (w rewriter) member(n *ast.MemberNode) ast.Node {
	switch root, field := rootField(n); {
	case root == "page":
		return hook(func(r *run, _ []any) (any, error) { return r.pageField(field.Value) })
	case root == "loop":
		return hook(func(r *run, _ []any) (any, error) { return r.loopIndex() })
	case slices.Contains(w.outcomes, n):
		name := n.Property.(*ast.StringNode).Value
		return hook(func(r *run, _ []any) (any, error) { return r.outcomeField(name) })
	case n.Optional || n.Method:
		return &ast.MemberNode{Node: w.node(n.Node), Property: w.node(n.Property), Optional: n.Optional, Method: n.Method}
	}
	return hook(func(_ *run, values []any) (any, error) { return member(n.Node, values[0], values[1]) }, w.node(n.Node), w.node(n.Property))
}

func (w rewriter) binary(n *ast.BinaryNode) ast.Node {
	switch n.Operator {
	case "and", "&&", "or", "||":
		return &ast.BinaryNode{Operator: n.Operator, Left: w.condition(n.Left), Right: w.condition(n.Right)}
	case "??":
		return &ast.BinaryNode{Operator: n.Operator, Left: w.node(n.Left), Right: w.node(n.Right)}
	case "..":
		return &ast.BinaryNode{Operator: n.Operator, Left: w.operand(n.Left), Right: w.operand(n.Right)}
	}
	return hook(func(r *run, values []any) (any, error) {
		return r.binary(n.Operator, values[0], values[1])
	}, w.operand(n.Left), w.operand(n.Right))
}

func (w rewriter) call(n *ast.CallNode) ast.Node {
	if method, ok := n.Callee.(*ast.MemberNode); ok && len(n.Arguments) == 1 && method.Property.String() == `"Format"` {
		return checked(hook(func(_ *run, values []any) (any, error) {
			if values[0] == nil && method.Optional {
				return nil, nil
			}
			return formatDate(values)
		}, w.node(method.Node), w.node(n.Arguments[0])), false)
	}
	name, ok := n.Callee.(*ast.IdentifierNode)
	if !ok {
		return checked(&ast.CallNode{Callee: w.node(n.Callee), Arguments: w.each(n.Arguments, w.node)}, false)
	}
	f := functions[name.Value]
	arguments := w.each(n.Arguments[1:], w.node)
	switch {
	case f.onTarget != nil:
		arguments = slices.Insert(arguments, 0, w.target(n.Arguments[0]))
	case name.Value == "totp":
		arguments = slices.Insert(arguments, 0, w.node(n.Arguments[0]))
	default:
		arguments = slices.Insert(arguments, 0, w.operand(n.Arguments[0]))
	}
	return checked(hook(f.call, arguments...), true)
}

func (w rewriter) builtin(n *ast.BuiltinNode) ast.Node {
	library := builtin.Builtins[builtin.Index[n.Name]]
	if library.Predicate {
		return w.loop(n)
	}
	if n.Name == "concat" && len(n.Arguments) > 0 {
		return hook(concat, w.each(n.Arguments, w.operand)...)
	}
	apply := replacedBuiltins[n.Name]
	if apply == nil {
		apply = func(r *run, values []any) (any, error) { return r.callLibrary(library, values) }
	}
	return checked(hook(apply, w.each(n.Arguments, w.operand)...), n.Name == "fromJSON")
}

// loop rewrites filter, map and their like.
func (w rewriter) loop(n *ast.BuiltinNode) ast.Node {
	arguments := w.each(n.Arguments, func(argument ast.Node) ast.Node {
		closure, ok := argument.(*ast.PredicateNode)
		if !ok {
			return w.operand(argument)
		}
		inner := rewriter{inClosure: true, outcomes: w.outcomes}
		if slices.Contains(tests, n.Name) {
			return &ast.PredicateNode{Node: inner.condition(closure.Node)}
		}
		return &ast.PredicateNode{Node: hook(func(_ *run, values []any) (any, error) { return values[0], nil }, inner.node(closure.Node))}
	})
	// Given a text, expr would loop over its bytes instead of failing.
	arguments[0] = hook(func(_ *run, values []any) (any, error) {
		if KindOf(values[0]) != List {
			return nil, fault.Failed("%s needs a list, but %s is %s", n.Name, n.Arguments[0], describe(values[0]))
		}
		return values[0], nil
	}, arguments[0])
	return checked(&ast.BuiltinNode{Name: n.Name, Arguments: arguments}, false)
}
