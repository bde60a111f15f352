package expr

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rpa/rpa/internal/base/fault"
)

// outcomeRoot is not among the roots, whose names let may not take: older flows may have a variable of this name.
const outcomeRoot = "flow"

const outcomeHint = "flow.status and flow.error are known only in the flow's own finally"

// Outcome is how a flow's steps ended. Error is empty unless they failed.
type Outcome struct{ Status, Error string }

func (a *analysis) outcomeMember(n *ast.MemberNode) (_ Kind, isOutcome bool) {
	base, isName := n.Node.(*ast.IdentifierNode)
	field, isText := n.Property.(*ast.StringNode)
	switch {
	case !isName || !isText || base.Value != outcomeRoot || slices.Contains(a.locals, outcomeRoot):
		return Unknown, false
	case field.Value != "status" && field.Value != "error":
		return a.report(field, fmt.Sprintf("flow has no field %q", field.Value), "it has status and error"), true
	case a.names.Unfinished:
		return a.report(base, "the flow has not ended here", outcomeHint), true
	}
	a.outcomes = append(a.outcomes, n)
	return Text, true
}

func (r *run) outcomeField(name string) (any, error) {
	switch {
	case r.env.Outcome == nil:
		return nil, fault.Failed("the flow has not ended here").WithHint(outcomeHint)
	case name == "status":
		return r.env.Outcome.Status, nil
	}
	return r.env.Outcome.Error, nil
}
