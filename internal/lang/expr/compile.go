package expr

import (
	"context"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/rpa/rpa/internal/base/fault"
)

// program is a compiled expression. It holds nothing of any one run.
type program struct {
	code      *vm.Program
	readsPage bool
	err       error
}

// maxPrograms bounds the cache of a worker that sees new flows for months.
const maxPrograms = 20_000

var programs = struct {
	sync.Mutex
	bySource map[string]*program
}{bySource: map[string]*program{}}

func compile(source string) *program {
	programs.Lock()
	defer programs.Unlock()
	compiled := programs.bySource[source]
	if compiled == nil {
		if len(programs.bySource) >= maxPrograms {
			clear(programs.bySource)
		}
		compiled = build(source)
		programs.bySource[source] = compiled
	}
	return compiled
}

func build(source string) *program {
	source, _ = unwrap(source)
	a := analyze(source, Names{})
	if len(a.problems) > 0 {
		return &program{err: &a.problems[0]}
	}
	config := conf.CreateNew()
	config.Functions[dispatcher] = &builtin.Function{Name: dispatcher, Func: dispatch}
	strict := rewriter{outcomes: a.outcomes}.operand(a.tree.Node)
	code, err := compiler.Compile(&parser.Tree{Node: strict, Source: a.tree.Source}, config)
	if err != nil {
		return &program{err: &fault.Error{Message: "the expression cannot be compiled: " + source}}
	}
	return &program{code: code, readsPage: a.readsPage}
}

// dispatcher is the one function through which compiled code reaches ours. No expression can spell its name.
const dispatcher = "<rpa>"

// operation is our code at one place of an expression.
type operation struct {
	apply func(r *run, arguments []any) (any, error)
}

// hook makes a node that applies our code to the arguments' values. They come first, so that a ?. inside the
// first one can jump past the call and leave only its null on the stack.
func hook(apply func(r *run, arguments []any) (any, error), arguments ...ast.Node) ast.Node {
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: dispatcher},
		Arguments: append(arguments, &ast.IdentifierNode{Value: "$env"}, &ast.ConstantNode{Value: &operation{apply}}),
	}
}

// dispatch also checks for cancellation, since every loop calls it in each round.
func dispatch(arguments ...any) (any, error) {
	last := len(arguments) - 1
	r, _ := arguments[last-1].(*run)
	op, _ := arguments[last].(*operation)
	if r.ctx.Err() != nil {
		r.failure = context.Cause(r.ctx)
		return nil, r.failure
	}
	value, err := op.apply(r, arguments[:last-1])
	r.failure = err
	r.noteSecret(value)
	return value, err
}
