package spec

import (
	"fmt"
	"strconv"
)

// reader checks one file's values and brings them into long form. It goes on after a mistake, and gives
// whatever is wrong a placeholder, so that each mistake has one message.
type reader struct {
	grammar     *grammar
	src         *source
	diagnostics Diagnostics
	// schemaError is true once reportSchemaError was called. Only the test that compares reader and schema reads it.
	schemaError bool

	// pending are the expressions, which can be checked only when all names are known.
	pending []pendingExpression
	// vars are the names that some step sets. They are nil where a step could not be understood.
	vars  map[string]bool
	loops int
	// early is true inside settings, which are evaluated before the first step.
	early     bool
	inFinally bool
}

func newReader(g *grammar, src *source) *reader {
	return &reader{grammar: g, src: src, vars: map[string]bool{}}
}

// report reports a mistake that the JSON Schema cannot express.
func (r *reader) report(at Pos, message, hint string) {
	switch count := len(r.diagnostics); {
	case count < maxDiagnostics:
		r.diagnostics = append(r.diagnostics, diagnose(at, message, hint))
	case count == maxDiagnostics:
		last := r.src.pos(len(r.src.lines), 1, 1)
		r.diagnostics = append(r.diagnostics, diagnose(last, fmt.Sprintf("there are more than %d mistakes, and the rest are not shown", maxDiagnostics), ""))
	}
}

// tooManyErrors is true once further mistakes are not shown, so that no time goes into explaining them.
func (r *reader) tooManyErrors() bool { return len(r.diagnostics) > maxDiagnostics }

// reportSchemaError reports a mistake that the JSON Schema also rejects. A test checks that the two agree.
func (r *reader) reportSchemaError(at Pos, message, hint string) {
	r.schemaError = true
	r.report(at, message, hint)
}

// invalid replaces a value whose mistake is already reported, so that it causes no second message.
func invalid(v *Value) *Value { return &Value{Pos: v.Pos, reported: true} }

func (r *reader) declare(name string) {
	if r.vars != nil {
		r.vars[name] = true
	}
}

// describe says what a value is, for a message about the wrong kind.
func describe(v *Value) string {
	switch v.Kind {
	case KindNull:
		return "nothing"
	case KindList:
		return "a list"
	case KindMap:
		return "a map"
	case KindText:
		return strconv.Quote(shorten(v.Text))
	}
	return shorten(v.Text)
}
