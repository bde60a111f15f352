package spec

import (
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/internal/lang/expr"
)

// The language's own fields, for the reference.
var (
	FlowFields   = flowFields
	StepFields   = stepFields
	TargetFields = targetFields
)

// LoadText loads a flow that has no file.
func (l *Loader) LoadText(text string) (*Flow, error) {
	src, unreadable := decodeSource("flow.yaml", []byte(text))
	if unreadable != nil {
		return nil, Diagnostics{*unreadable}
	}
	return l.loadSource(src)
}

// Verdicts gives what the published schema and the reader each make of the shape of a flow, or of an rpa.yaml.
func (l *Loader) Verdicts(text string, schema *jsonschema.Schema, isProject bool) (rejection error, schemaError bool, diagnostics Diagnostics) { //nolint:staticcheck // The error is a result.
	r := newReader(l.grammar, newSource("flow.yaml", text))
	root := r.parse("")
	if root == nil || len(r.diagnostics) > 0 {
		return nil, false, r.diagnostics
	}
	rejection = schema.Validate(root.Plain())
	if isProject {
		r.document(root, l.grammar.project)
	} else if top := r.document(root, l.grammar.flow); top != nil {
		r.flow(top)
	}
	r.checkExpressions(expr.Names{})
	return rejection, r.schemaError, r.diagnostics
}
