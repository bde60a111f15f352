package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/target"
)

// Names are what an expression may refer to at its place in a flow. A nil map admits any name.
type Names struct {
	Inputs  map[string]Kind
	Secrets map[string]Kind
	Vars    map[string]Kind
	// NoLoop marks a place outside any loop, and Early one that is evaluated before there is a page or any vars.
	NoLoop, Early bool
	// Unfinished marks a place outside finally, where it is not yet known how the flow ends.
	Unfinished bool
}

// Check finds the mistakes in a bare expression, and the kind of its value where that is certain.
func Check(source string, names Names) (Kind, []fault.Error) {
	source, offset := unwrap(source)
	c := analyze(source, names)
	for i := range c.problems {
		c.problems[i].Offset += offset
	}
	if len(c.problems) > 0 {
		return Unknown, c.problems
	}
	return c.kind, nil
}

// unwrap drops a ${{ }} around a whole bare expression, which users of GitHub Actions write by habit.
func unwrap(source string) (expression string, offset int) {
	trimmed := strings.TrimSpace(source)
	if part, ok := Whole(trimmed); ok {
		return part.Expr, part.Offset + utf8.RuneCountInString(source[:strings.Index(source, trimmed)])
	}
	return source, 0
}

// analysis is one pass over an expression's tree.
type analysis struct {
	source string
	names  Names
	tree   *parser.Tree
	kind   Kind
	// locals are the names that let has made.
	locals   []string
	problems []fault.Error
	visited  int
	// closures is how many tests of filter, map and their like enclose the node.
	closures    int
	readsPage   bool
	usesBuiltin bool
	// outcomes are the nodes that read flow.status or flow.error.
	outcomes []*ast.MemberNode
}

func analyze(source string, names Names) *analysis {
	a := &analysis{source: source, names: names}
	if problem := a.parse(); problem != nil {
		a.problems = []fault.Error{*problem}
		return a
	}
	a.kind = a.visit(a.tree.Node)
	if a.visited > maxNodes {
		a.problems = []fault.Error{{Width: 1, Message: "the expression is too large", Hint: "split it over several set steps"}}
	}
	if len(a.problems) == 0 && a.usesBuiltin {
		a.checkBuiltins()
	}
	return a
}

func (a *analysis) parse() *fault.Error {
	if len(a.source) > maxSourceBytes {
		return &fault.Error{Width: 1, Message: fmt.Sprintf("the expression is longer than %d KB", maxSourceBytes>>10), Hint: "split it over several set steps"}
	}
	if strings.TrimSpace(a.source) == "" {
		return &fault.Error{Message: "the expression is empty"}
	}
	var err error
	if a.tree, err = parser.Parse(a.source); err == nil {
		return nil
	}
	if before, _, found := strings.Cut(a.source, opener); found {
		return &fault.Error{
			Offset: utf8.RuneCountInString(before), Width: len(opener),
			Message: "this is an expression already, so ${{ }} has no place inside it", Hint: "drop the ${{ and the }}",
		}
	}
	return syntaxProblem(a.source, err)
}

// report adds a mistake, and gives Unknown so that the enclosing nodes report nothing more.
func (a *analysis) report(node ast.Node, message, hint string) Kind {
	at := node.Location()
	problem := fault.Error{Offset: at.From, Width: max(1, at.To-at.From), Message: message, Hint: hint}
	if !slices.ContainsFunc(a.problems, func(known fault.Error) bool {
		return known.Offset == problem.Offset && known.Width == problem.Width && known.Message == message
	}) {
		a.problems = append(a.problems, problem)
	}
	return Unknown
}

func (a *analysis) visit(node ast.Node) Kind {
	// In a < b < c the tree holds b twice, so a walk can be far longer than the text.
	if a.visited++; node == nil || a.visited > maxNodes {
		return Unknown
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return Null
	case *ast.IntegerNode, *ast.FloatNode:
		return Number
	case *ast.BoolNode:
		return Boolean
	case *ast.StringNode:
		return a.text(n)
	case *ast.IdentifierNode:
		return a.identifier(n)
	case *ast.MemberNode:
		return a.member(n)
	case *ast.UnaryNode:
		return a.unary(n)
	case *ast.BinaryNode:
		return a.binary(n)
	case *ast.CallNode:
		return a.call(n)
	case *ast.BuiltinNode:
		return a.builtin(n)
	}
	return a.visitCompound(node)
}

func (a *analysis) visitCompound(node ast.Node) Kind {
	switch n := node.(type) {
	case *ast.ChainNode:
		a.visit(n.Node)
	case *ast.SliceNode:
		a.visitAll(n.Node, n.From, n.To)
	case *ast.PredicateNode:
		a.closures++
		a.visit(n.Node)
		a.closures--
	case *ast.PointerNode:
		if a.closures == 0 {
			return a.report(n, "a selector in an expression needs quotes", `write it as in text("#id")`)
		}
	case *ast.ConditionalNode:
		a.needBoolean(n.Cond, a.visit(n.Cond))
		if first, second := a.visit(n.Exp1), a.visit(n.Exp2); first == second {
			return first
		}
	case *ast.VariableDeclaratorNode:
		return a.let(n)
	case *ast.SequenceNode:
		return a.visitAll(n.Nodes...)
	case *ast.ArrayNode:
		a.visitAll(n.Nodes...)
		return List
	case *ast.MapNode:
		a.visitAll(n.Pairs...)
		return Record
	case *ast.PairNode:
		a.visitAll(n.Key, n.Value)
	}
	return Unknown
}

func (a *analysis) visitAll(nodes ...ast.Node) (last Kind) {
	for _, node := range nodes {
		last = a.visit(node)
	}
	return last
}

func (a *analysis) text(n *ast.StringNode) Kind {
	// Only a whole ${{ }} is taken for a mistake, so that "${{" can still be written.
	if _, rest, found := strings.Cut(n.Value, opener); found && strings.Contains(rest, "}}") {
		return a.report(n, "${{ }} is not filled in inside an expression's text", `join the value on, as in "#row-" + string(vars.id)`)
	}
	return Text
}

func (a *analysis) let(n *ast.VariableDeclaratorNode) Kind {
	// Flows that are older than the function match may have a variable of that name.
	if slices.Contains(roots, n.Name) || functions[n.Name] != nil && n.Name != "match" || strings.HasPrefix(n.Name, "$") {
		return a.report(n, fmt.Sprintf("the name %s is taken", n.Name), "choose another")
	}
	a.visit(n.Value)
	a.locals = append(a.locals, n.Name)
	defer func() { a.locals = a.locals[:len(a.locals)-1] }()
	return a.visit(n.Expr)
}

func (a *analysis) needBoolean(node ast.Node, kind Kind) {
	if kind != Unknown && kind != Boolean {
		a.report(node, fmt.Sprintf("%s is %s, not true or false", node, kind), BooleanHint(kind))
	}
}

// BooleanHint is the fix for a value of this kind that stands where a condition belongs.
func BooleanHint(kind Kind) string {
	switch kind {
	case Text:
		return `compare it, as in ... != ""`
	case Number:
		return "compare it, as in ... > 0"
	case List, Record:
		return "compare its length, as in len(...) > 0"
	}
	return "compare it, as in ... != nil"
}

func (a *analysis) unary(n *ast.UnaryNode) Kind {
	kind := a.visit(n.Node)
	if n.Operator == "not" || n.Operator == "!" {
		a.needBoolean(n.Node, kind)
		return Boolean
	}
	if kind != Unknown && kind != Number && kind != Span {
		return a.report(n, fmt.Sprintf("%s needs a number, but %s is %s", n.Operator, n.Node, kind), "")
	}
	return kind
}

func (a *analysis) binary(n *ast.BinaryNode) Kind {
	if a.misplacedNot(n) || a.hyphenatedName(n) {
		return Unknown
	}
	left, right := a.visit(n.Left), a.visit(n.Right)
	switch n.Operator {
	case "and", "&&", "or", "||":
		a.needBoolean(n.Left, left)
		a.needBoolean(n.Right, right)
		return Boolean
	case "??":
		return Unknown
	case "matches":
		a.pattern(n.Right, target.CheckPattern)
	case "contains", "startsWith", "endsWith":
		if words, ok := n.Right.(*ast.StringNode); ok && target.HasRegexSyntax(words.Value) {
			return a.report(words, fmt.Sprintf("%s looks like a regular expression, but %s takes literal text", words.Value, n.Operator),
				"use matches, with no slashes around the pattern and (?i) at its start to ignore case")
		}
	}
	result, refusal := operate(n.Operator, left, right)
	if refusal != nil {
		return a.report(n, refusal.message(string(left), string(right)), refusal.hint)
	}
	return result
}

// misplacedNot catches `not a contains b`, which negates a alone.
func (a *analysis) misplacedNot(n *ast.BinaryNode) bool {
	not, ok := n.Left.(*ast.UnaryNode)
	if !ok || not.Operator != "not" && not.Operator != "!" {
		return false
	}
	var fix string
	switch n.Operator {
	case "contains", "startsWith", "endsWith", "matches", "in":
		fix = fmt.Sprintf("%s not %s %s", not.Node, n.Operator, n.Right)
	case "<", "<=", ">", ">=":
		fix = fmt.Sprintf("not (%s %s %s)", not.Node, n.Operator, n.Right)
	case "==":
		switch n.Right.(type) {
		case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.NilNode:
			fix = fmt.Sprintf("%s != %s", not.Node, n.Right)
		}
	}
	if fix != "" {
		a.report(not, fmt.Sprintf("%s applies to %s alone, not to the whole comparison", not.Operator, not.Node), "write "+fix)
		a.visitAll(not.Node, n.Right)
	}
	return fix != ""
}
