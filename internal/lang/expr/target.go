package expr

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/lang/target"
)

// ResolveTarget fills in a target as a flow writes it: a string or a map, as spec.Value.Spelled gives them.
func (e *Env) ResolveTarget(ctx context.Context, written any) (Resolved, error) {
	computedNth := false
	written, err := e.fillSettings(ctx, written, &computedNth)
	if err != nil {
		return Resolved{}, err
	}
	template, err := target.FromWritten(written)
	if err != nil {
		return Resolved{}, err
	}
	resolved, err := e.RenderTarget(ctx, template)
	resolved.ComputedNth = computedNth
	return resolved, err
}

// fillSettings evaluates nth and exact, which a Target cannot hold as templates.
func (e *Env) fillSettings(ctx context.Context, written any, computedNth *bool) (any, error) {
	entries, ok := written.(map[string]any)
	if !ok {
		return written, nil
	}
	entries = maps.Clone(entries)
	var err error
	for _, key := range []string{"nth", "exact"} {
		if text, ok := entries[key].(string); ok && IsTemplate(text) {
			if entries[key], err = e.Render(ctx, text); err != nil {
				return nil, err
			}
			*computedNth = *computedNth || key == "nth"
		}
	}
	if within, ok := entries["within"]; ok {
		entries["within"], err = e.fillSettings(ctx, within, computedNth)
	}
	return entries, err
}

// RenderTarget fills in a target's texts. A value inside a selector or a frame is escaped for its place.
func (e *Env) RenderTarget(ctx context.Context, template target.Target) (Resolved, error) {
	resolved := Resolved{Template: template}
	var failure error
	resolved.Target = template.MapText(func(key, text string) string {
		if failure == nil {
			text, failure = e.renderTargetText(ctx, key, text, &resolved)
		}
		return text
	})
	if failure != nil {
		return Resolved{}, failure
	}
	return resolved, nil
}

// renderTargetText fills in one text of a target, and adds its values to resolved.
func (e *Env) renderTargetText(ctx context.Context, key, template string, resolved *Resolved) (string, error) {
	if !IsTemplate(template) {
		return template, nil
	}
	parts, err := e.RenderParts(ctx, template)
	if err != nil {
		return "", err
	}
	for _, part := range parts {
		if part.Expr == "" {
			continue
		}
		resolved.Values = append(resolved.Values, part)
		// A value is escaped inside a selector or a longer pattern, so it is words there too.
		if key == "selector" || key == "regex" && len(parts) > 1 {
			if err := e.checkText("text", part.Text, template); err != nil {
				return "", err
			}
		}
	}
	text := joinParts(parts)
	switch {
	case strings.TrimSpace(text) == "":
		return "", target.Empty(key)
	case key == "selector" || key == "frame":
		return selector.Fill(Pieces(parts))
	case key == "role":
		return text, checkRole(text)
	case key == "regex":
		text = fillPattern(Pieces(parts))
	}
	return text, e.checkText(key, text, template)
}

// checkText refuses a broken pattern, and an author's regular expression that stands where words belong.
func (e *Env) checkText(key, text, source string) error {
	if key == "regex" {
		if err := target.CheckRegex(text); err != nil {
			return err
		}
	} else if err := target.CheckWords(key, text); err != nil && e.authored(text, source) {
		return err
	}
	return nil
}

// fillPattern escapes the values in a pattern. A value that stands alone is the pattern itself.
func fillPattern(pieces []selector.Piece) string {
	var pattern strings.Builder
	for _, piece := range pieces {
		if piece.Value && len(pieces) > 1 {
			piece.Text = "(?:" + regexp.QuoteMeta(piece.Text) + ")"
		}
		pattern.WriteString(piece.Text)
	}
	return pattern.String()
}

// regexPair is the entry of {regex: pattern}, or nil for any other node.
func regexPair(node ast.Node) *ast.PairNode {
	if entries, ok := node.(*ast.MapNode); ok && len(entries.Pairs) == 1 {
		pair, _ := entries.Pairs[0].(*ast.PairNode)
		if key, ok := pair.Key.(*ast.StringNode); ok && key.Value == "regex" {
			return pair
		}
	}
	return nil
}

// Pieces are a template's parts as those of a selector.
func Pieces(parts []Part) []selector.Piece {
	pieces := make([]selector.Piece, len(parts))
	for i, part := range parts {
		pieces[i] = selector.Piece{Text: part.Text, Value: part.Expr != ""}
	}
	return pieces
}

func checkRole(role string) error {
	if role != "" && !slices.Contains(target.Roles, role) {
		return fault.Failed("%q is not an ARIA role", role).WithHint("%s", target.RoleHint(role))
	}
	return nil
}

// locatable reads a page function's target. Expressions never heal, so describe alone finds nothing.
func locatable(written any) (target.Target, error) {
	t, err := target.FromWritten(written)
	for level := &t; err == nil && level != nil; level = level.Within {
		if err = checkRole(level.Role); !level.Locates() {
			err = fault.Failed("an expression cannot find an element by describe alone").WithHint("give the target a selector, role, label or text")
		}
	}
	return t, err
}

// target rewrites a page function's argument so that in "#row-" + vars.id the value stays text, as it does in ${{ }}.
func (w rewriter) target(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.BinaryNode:
		return w.joined(n, selector.Fill)
	case *ast.MapNode:
		return &ast.MapNode{Pairs: w.each(n.Pairs, func(entry ast.Node) ast.Node {
			pair, _ := entry.(*ast.PairNode)
			if key, ok := pair.Key.(*ast.StringNode); ok && slices.Contains([]string{"selector", "frame", "within"}, key.Value) {
				return &ast.PairNode{Key: key, Value: w.target(pair.Value)}
			}
			if regex := regexPair(pair.Value); regex != nil {
				pattern := w.joined(regex.Value, func(pieces []selector.Piece) (string, error) { return fillPattern(pieces), nil })
				return &ast.PairNode{Key: pair.Key, Value: &ast.MapNode{Pairs: []ast.Node{&ast.PairNode{Key: regex.Key, Value: pattern}}}}
			}
			return w.node(entry)
		})}
	}
	return w.operand(node)
}

// joined has fill escape the values in a sum of texts. A sum that starts with a value is left alone: there the value
// is the author's own selector or pattern.
func (w rewriter) joined(n ast.Node, fill func([]selector.Piece) (string, error)) ast.Node {
	terms := sumTerms(n)
	if _, ok := terms[0].(*ast.StringNode); !ok {
		return w.operand(n)
	}
	return hook(func(_ *run, values []any) (any, error) {
		pieces := make([]selector.Piece, len(values))
		for i, value := range values {
			_, literal := terms[i].(*ast.StringNode)
			pieces[i] = selector.Piece{Text: Format(value), Value: !literal}
		}
		return fill(pieces)
	}, w.each(terms, w.operand)...)
}

func sumTerms(node ast.Node) []ast.Node {
	if sum, ok := node.(*ast.BinaryNode); ok && sum.Operator == "+" {
		return append(sumTerms(sum.Left), sum.Right)
	}
	return []ast.Node{node}
}
