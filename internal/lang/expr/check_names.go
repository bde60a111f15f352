package expr

import (
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/rpa/rpa/internal/base/suggest"
)

const (
	loopHint  = "loop.index is known only inside the steps of a for_each or a while"
	earlyHint = "settings are read before the first step, and can use inputs and secrets only"
)

var (
	roots      = []string{"inputs", "secrets", "vars", "page", "loop"}
	pageFields = map[string]Kind{"url": Text, "title": Text, "status": Number, "dialog": Text, "tabs": Number, "errors": List, "console": List}
	loopFields = map[string]Kind{"index": Number}
	// nameAliases are what other languages call things that have a name here.
	nameAliases = map[string]string{
		"null": "nil", "None": "nil", "undefined": "nil", "True": "true", "False": "false", "TRUE": "true", "FALSE": "false",
		"yes": "true", "no": "false", "env": "inputs", "steps": "vars", "url": "page.url", "title": "page.title", "index": "loop.index",
	}
)

func (a *analysis) identifier(n *ast.IdentifierNode) Kind {
	switch name := n.Value; {
	case slices.Contains(a.locals, name):
		return Unknown
	case name == "inputs" || name == "secrets" || name == "vars":
		return Record
	case name == "page":
		return a.report(n, "page needs one of its fields", suggest.Hint("", sortedNames(pageFields), "they are"))
	case name == "loop":
		return a.report(n, "loop needs its field", "write loop.index")
	case name == outcomeRoot:
		return a.report(n, "flow needs one of its fields", "write flow.status or flow.error")
	case functions[name] != nil:
		return a.report(n, name+" is a function", "call it, as in "+functions[name].example)
	}
	return a.report(n, fmt.Sprintf("unknown name %q", n.Value), a.nameHint(n.Value))
}

func (a *analysis) nameHint(name string) string {
	for _, root := range roots[:3] {
		if _, ok := a.fieldsOf(root)[name]; ok {
			return fmt.Sprintf("did you mean %s.%s?", root, name)
		}
	}
	meant := nameAliases[name]
	if meant == "" {
		meant = suggest.Closest(name, slices.Concat(roots, a.locals))
	}
	if meant != "" {
		return "did you mean " + meant + "?"
	}
	return "names start with inputs, secrets, vars, page or loop, and text goes in quotes"
}

func (a *analysis) fieldsOf(root string) map[string]Kind {
	switch root {
	case "inputs":
		return a.names.Inputs
	case "secrets":
		return a.names.Secrets
	case "vars":
		return a.names.Vars
	case "page":
		return pageFields
	}
	return loopFields
}

// rootField recognises such as vars.total and vars["total"].
func rootField(node ast.Node) (root string, field *ast.StringNode) {
	if member, ok := node.(*ast.MemberNode); ok {
		base, isName := member.Node.(*ast.IdentifierNode)
		property, isText := member.Property.(*ast.StringNode)
		if isName && isText && slices.Contains(roots, base.Value) {
			return base.Value, property
		}
	}
	return "", nil
}

func (a *analysis) member(n *ast.MemberNode) Kind {
	if root, field := rootField(n); field != nil {
		return a.rootMember(n, root, field)
	}
	if kind, isOutcome := a.outcomeMember(n); isOutcome {
		return kind
	}
	base := a.visit(n.Node)
	a.visit(n.Property)
	if name, ok := n.Property.(*ast.StringNode); ok && (base == Text || base == List || base == Number || base == Boolean) {
		return a.report(name, fmt.Sprintf("%s is %s, which has no field %q", n.Node, base, name.Value), fieldHint(name.Value))
	}
	return Unknown
}

// fieldHint is the hint for a field or method of JavaScript's that is a function or an operator here.
func fieldHint(name string) string {
	hints := map[string]string{
		"length": "len(...)", "size": "len(...)", "count": "len(...)", "includes": `... contains "x"`, "contains": `... contains "x"`,
		"startsWith": `... startsWith "x"`, "endsWith": `... endsWith "x"`, "toLowerCase": "lower(...)", "toUpperCase": "upper(...)",
		"trim": "trim(...)", "split": `split(..., ",")`, "join": `join(..., ",")`, "replace": `replace(..., "a", "b")`,
	}
	if hint := hints[name]; hint != "" {
		return "write " + hint
	}
	return ""
}

func (a *analysis) rootMember(n *ast.MemberNode, root string, field *ast.StringNode) Kind {
	if root == "page" && !a.notePageRead(n.Node) {
		return Unknown
	}
	if root == "loop" && a.names.NoLoop {
		return a.report(n.Node, "there is no loop here", loopHint)
	}
	if root == "vars" && a.names.Early {
		return a.report(n.Node, "there are no vars yet", earlyHint)
	}
	fields := a.fieldsOf(root)
	kind, known := fields[field.Value]
	if known || fields == nil {
		return kind
	}
	message, fallback := fmt.Sprintf("%s has no field %q", root, field.Value), ""
	switch root {
	case "inputs", "secrets":
		message = fmt.Sprintf("the flow declares no %s %q", root[:len(root)-1], field.Value)
		fallback = fmt.Sprintf("declare it under %s at the top of the flow", root)
	case "vars":
		message, fallback = "no step sets vars."+field.Value, "give it a value with set, or with as beside a step"
	}
	return a.report(field, message, a.missingFieldHint(root, field.Value, fallback))
}

func (a *analysis) missingFieldHint(root, name, fallback string) string {
	fields := a.fieldsOf(root)
	for _, other := range roots[:3] {
		if _, ok := a.fieldsOf(other)[name]; ok {
			return fmt.Sprintf("did you mean %s.%s?", other, name)
		}
	}
	const mostNamesToSort = 500
	if len(fields) > mostNamesToSort {
		return fallback
	}
	if meant := suggest.Closest(name, sortedNames(fields)); meant != "" {
		return fmt.Sprintf("did you mean %s.%s?", root, meant)
	}
	if fallback == "" {
		return "it has " + suggest.List(sortedNames(fields), "and")
	}
	return fallback
}

// hyphenatedName catches vars.my-name, which subtracts.
func (a *analysis) hyphenatedName(n *ast.BinaryNode) bool {
	root, field := rootField(n.Left)
	rest, ok := n.Right.(*ast.IdentifierNode)
	if n.Operator != "-" || field == nil || !ok || slices.Contains(a.locals, rest.Value) || field.Location().To+1 != rest.Location().From {
		return false
	}
	a.report(n, "a hyphen in a name subtracts", fmt.Sprintf("name it %s.%s_%s", root, field.Value, rest.Value))
	return true
}

func (a *analysis) notePageRead(node ast.Node) bool {
	a.readsPage = true
	if a.names.Early {
		a.report(node, "there is no page yet", earlyHint)
	}
	return !a.names.Early
}

func sortedNames[V any](fields map[string]V) []string { return slices.Sorted(maps.Keys(fields)) }
