package spec

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
)

// pendingExpression is a text that is checked once the flow's names are known.
type pendingExpression struct {
	value *Value
	name  string
	// bare is an expression without ${{ }}. Otherwise the text is a template with these parts.
	bare  bool
	parts []expr.Part
	// want is the kind that its place needs, if any.
	want                      expr.Kind
	noLoop, early, unfinished bool
}

func (r *reader) expect(p pendingExpression) {
	p.noLoop, p.early, p.unfinished = r.loops == 0, r.early, !r.inFinally
	r.pending = append(r.pending, p)
}

var (
	// foreignTemplate is how Jinja, the shell or JavaScript would fill in one of our names.
	foreignTemplate = regexp.MustCompile(`(?:^|[^$])(\{\{\s*((?:inputs|secrets|vars|page|loop)\.[^{}]*?)\s*\}\})|(\$\{\s*((?:inputs|secrets|vars|page|loop)\.[^{}]*?)\s*\})`)
	bareReference   = regexp.MustCompile(`^(inputs|secrets|vars)\.([\pL\pN_]+)$`)
)

// interpolated checks a text in which ${{ }} is filled in, and reports whether it is well formed.
func (r *reader) interpolated(v *Value, field *Field, name string, want expr.Kind) bool {
	switch {
	case !expr.IsTemplate(v.Text):
		return field.Literal || r.plainText(v, name)
	case field.Literal:
		r.report(v.Pos, name+" cannot hold ${{ }}, because it is needed before the flow runs", "write the value out")
		return false
	}
	parts, err := expr.Scan(v.Text)
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		r.reportProblem(v, 0, *problem)
		return false
	}
	r.expect(pendingExpression{value: v, name: name, parts: parts, want: want})
	return true
}

// plainText looks for a value that was meant to be filled in, and would be typed as it stands.
func (r *reader) plainText(v *Value, name string) bool {
	if v.style == plain && strings.Contains(v.Text, "s.") && bareReference.MatchString(v.Text) {
		r.expect(pendingExpression{value: v, name: name})
	}
	if !strings.Contains(v.Text, "{") {
		return true
	}
	match := foreignTemplate.FindStringSubmatchIndex(v.Text)
	if match == nil {
		return true
	}
	if match = match[2:]; match[0] < 0 {
		match = match[4:]
	}
	written := v.Text[match[0]:match[1]]
	r.report(v.within(utf8.RuneCountInString(v.Text[:match[0]]), utf8.RuneCountInString(written)),
		shorten(written)+" is not filled in", fmt.Sprintf("write ${{ %s }}", shorten(v.Text[match[2]:match[3]])))
	return false
}

func (r *reader) reportProblem(v *Value, offset int, problem fault.Error) {
	// Finding a place costs a pass over the text, which a huge one cannot afford for each of its mistakes.
	const longestSearch = 100_000
	at := v.Pos
	if len(v.Text) <= longestSearch && !r.tooManyErrors() {
		at = v.within(offset+problem.Offset, problem.Width)
	}
	r.report(at, problem.Message, problem.Hint)
}

// checkExpressions compiles every expression of the file against the names that it may use.
func (r *reader) checkExpressions(names expr.Names) {
	for _, p := range r.pending {
		names.NoLoop, names.Early, names.Unfinished = p.noLoop, p.early, p.unfinished
		switch {
		case p.bare:
			r.checkKind(p, r.checkExpression(p.value, p.value.Text, 0, names))
		case p.parts == nil:
			r.checkBareReference(p, names)
		default:
			kind := expr.Unknown
			for _, part := range p.parts {
				if part.Expr != "" {
					kind = r.checkExpression(p.value, part.Expr, part.Offset, names)
				}
			}
			if len(p.parts) > 1 {
				kind = expr.Text
			}
			r.checkKind(p, kind)
		}
	}
}

func (r *reader) checkExpression(v *Value, source string, offset int, names expr.Names) expr.Kind {
	kind, problems := expr.Check(source, names)
	for _, problem := range problems {
		r.reportProblem(v, offset, problem)
	}
	return kind
}

func (r *reader) checkKind(p pendingExpression, kind expr.Kind) {
	if kind == expr.Unknown || p.want == expr.Unknown || kind == p.want || p.want == expr.Span && kind == expr.Text {
		return
	}
	wanted, hint := string(p.want), ""
	switch {
	case p.want == expr.Boolean:
		wanted, hint = "true or false", expr.BooleanHint(kind)
	case p.want == expr.Span:
		hint = "put the unit after it, as in ${{ ... }}s"
	case p.want == expr.Number && kind == expr.Text:
		hint = "read text with number(...), or give the input type: number"
	case p.want == expr.List && kind == expr.Number:
		hint = "to count, write a range such as 1..5"
	case p.want == expr.List && kind == expr.Text:
		hint = `cut text up with split(..., ","), or give the input type: list`
	case p.want == expr.List && kind == expr.Record:
		hint = "go through keys(...) or values(...)"
	}
	r.report(p.value.Pos, fmt.Sprintf("%s must be %s, but this gives %s", p.name, wanted, kind), hint)
}

// checkBareReference catches `value: secrets.password`, where the name exists.
func (r *reader) checkBareReference(p pendingExpression, names expr.Names) {
	match := bareReference.FindStringSubmatch(p.value.Text)
	declared := map[string]map[string]expr.Kind{"inputs": names.Inputs, "secrets": names.Secrets, "vars": names.Vars}[match[1]]
	if _, ok := declared[match[2]]; ok {
		r.report(p.value.Pos, fmt.Sprintf("%s would be the very words %s", p.name, p.value.Text),
			fmt.Sprintf(`write "${{ %s }}" for its value, or quote the words if they are meant`, p.value.Text))
	}
}
