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
	// misshapen is true once a mistake was found that the JSON Schema knows of too.
	misshapen bool

	// pending are the expressions, which can be checked only when all names are known.
	pending []pendingExpression
	// vars are the names that some step sets. They are nil where a step could not be understood.
	vars  map[string]bool
	loops int
	// early is true inside settings, which are evaluated before the first step.
	early bool
}

func newReader(g *grammar, src *source) *reader {
	return &reader{grammar: g, src: src, vars: map[string]bool{}}
}

// report notes a mistake of meaning.
func (r *reader) report(at Pos, message, hint string) {
	switch count := len(r.diagnostics); {
	case count < maxDiagnostics:
		r.diagnostics = append(r.diagnostics, diagnose(at, message, hint))
	case count == maxDiagnostics:
		last := r.src.pos(len(r.src.lines), 1, 1)
		r.diagnostics = append(r.diagnostics, diagnose(last, fmt.Sprintf("there are more than %d mistakes, and the rest are not shown", maxDiagnostics), ""))
	}
}

// overflowed is true once further mistakes are not shown, so that no time goes into explaining them.
func (r *reader) overflowed() bool { return len(r.diagnostics) > maxDiagnostics }

// reportShape notes a mistake of shape. A test holds these to be exactly what the JSON Schema rejects.
func (r *reader) reportShape(at Pos, message, hint string) {
	r.misshapen = true
	r.report(at, message, hint)
}

// spoiled stands in for a value whose mistake is reported.
func spoiled(v *Value) *Value { return &Value{Pos: v.Pos, reported: true} }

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
		return strconv.Quote(brief(v.Text))
	}
	return brief(v.Text)
}
