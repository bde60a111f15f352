package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

const (
	longestText = 200
	mostOptions = 15
	mostRows    = 8
	// A target costs several calls to the page, so a few are made at once, and the outline ends where they take too long.
	atOnce      = 8
	targetsTime = 20 * time.Second
)

// view writes an outline, with a target for each control. Each has been checked to match its control alone.
type view struct {
	redactor *secret.Redactor
	// budget is in characters, and from counts lines from 0.
	budget, from int
	// detailed is for a part of the page that was asked for: all of its rows, targets for them and their cells, and longer texts.
	detailed bool
}

type placed struct {
	*node
	depth int
}

func (v view) write(ctx context.Context, tree []*node) string {
	lines := v.flatten(tree, 0)
	next, began := min(max(v.from, 0), len(lines)), time.Now()
	var out strings.Builder
	for next < len(lines) && out.Len() < v.budget && time.Since(began) < targetsTime && ctx.Err() == nil {
		batch := lines[next:min(next+atOnce, len(lines))]
		texts := make([]string, len(batch))
		var group errgroup.Group
		for i, line := range batch {
			group.Go(func() (err error) {
				defer recoverInto(&err)
				texts[i] = strings.Repeat(" ", line.depth) + v.describe(ctx, line.node)
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			texts = append(texts, err.Error())
		}
		for _, text := range texts {
			if out.Len() < v.budget {
				out.WriteString(text + "\n")
				next++
			}
		}
	}
	if next < len(lines) {
		fmt.Fprintf(&out, "(cut: %d more lines. Call observe with search or scope", len(lines)-next)
		if v.budget == fullOutline {
			fmt.Fprintf(&out, ", or as before with from: %d", next)
		} else {
			out.WriteString(", or with neither for a longer outline")
		}
		out.WriteString(".)")
	}
	if out.Len() == 0 {
		return "(nothing is shown)"
	}
	return strings.TrimRight(out.String(), "\n")
}

func (v view) flatten(nodes []*node, depth int) (lines []placed) {
	rows := 0
	for _, n := range nodes {
		if n.is("row") && !v.detailed {
			if rows++; rows > mostRows {
				continue
			}
		}
		children := n.children
		if v.detailed && len(nodes) <= mostRows {
			children = slices.Concat(n.cells, children)
		}
		lines = append(append(lines, placed{n, depth}), v.flatten(children, depth+1)...)
	}
	if rows > mostRows {
		more := &node{}
		more.Role = fmt.Sprintf("(%d more rows: find one with observe's search)", rows-mostRows)
		lines = append(lines, placed{more, depth})
	}
	return lines
}

func (v view) targetOf(ctx context.Context, n *node) (target.Target, error) {
	rules := locatorgen.Rules{Redactor: v.redactor, AnyText: true}
	found, err := locatorgen.For(ctx, n.Element, rules)
	if errors.Is(err, locatorgen.ErrNone) {
		if drawn, _ := n.Element.DrawnInPlace(ctx); drawn != nil {
			return locatorgen.For(ctx, drawn, rules)
		}
	}
	if err != nil || found.Role != "row" {
		return found, err
	}
	// A row's name is all of its text, which changes with any cell.
	const cellsToTry = 3
	cells := strings.Split(n.Name, cellMark)
	for _, text := range cells[:min(len(cells), cellsToTry)] {
		if text == "" || len(text) > longestText || strings.Contains(text, "${{") || strings.Contains(text, secret.Mask) {
			continue
		}
		byCell := target.Target{Role: "row", HasText: text, Frame: found.Frame}
		if matches, err := n.Element.Frame.Find(ctx, byCell, browser.Query{}); err == nil && matches.Count == 1 && matches.Elements[0].ID == n.Element.ID {
			return byCell, nil
		}
	}
	return found, nil
}

// describe leaves out the role and the name where the target has them.
func (v view) describe(ctx context.Context, n *node) string {
	longest := longestText
	if v.detailed {
		longest *= 5
	}
	var found target.Target
	written := ""
	if n.Element != nil && (v.detailed || n.clickable() || !n.is("row", "listitem")) {
		var err error
		if found, err = v.targetOf(ctx, n); err != nil {
			found, written = target.Target{}, "(it has no target)"
		} else if written = flowfile.Target(found); !strings.HasPrefix(written, "{") {
			written = "{selector: " + written + "}"
		}
	}
	var parts []string
	named := n.Name == "" || sameWords(found.OwnWords(), n.Name) || strings.Contains(found.Selector, strconv.Quote(n.Name))
	if found.Role != n.Role || !named {
		parts = append(parts, n.Role)
	}
	if !named {
		parts = append(parts, strconv.Quote(cut(n.Name, longest)))
	}
	if written != "" {
		parts = append(parts, written)
	}
	if states := slices.DeleteFunc(slices.Clone(n.States), func(state string) bool { return state == "clickable" }); len(states) > 0 {
		parts = append(parts, "["+strings.Join(states, ", ")+"]")
	}
	if n.Value != "" {
		parts = append(parts, "= "+strconv.Quote(cut(n.Value, longest)))
	}
	if len(n.Options) > 0 {
		shown := mostOptions
		if v.detailed {
			shown = len(n.Options)
		}
		parts = append(parts, "options: "+cut(strings.Join(n.Options[:min(len(n.Options), shown)], " | "), 2*longest))
		if more := len(n.Options) - shown; more > 0 {
			parts = append(parts, fmt.Sprintf("and %d more", more))
		}
	}
	if n.Hint != "" && (found.Selector == "" && found.OwnWords() == "" || found.Nth != nil) {
		parts = append(parts, "markup: "+strconv.Quote(cut(n.Hint, longestText/3)))
	}
	return strings.Join(parts, " ")
}
