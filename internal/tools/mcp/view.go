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

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

const (
	longestText = 200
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
	// detailed is for a part of the page that was asked for: all of its rows, targets for them and for cells and texts, and longer texts.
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

func (v view) givesTarget(n *node) bool {
	if n.Element != nil {
		return v.detailed || n.clickable() || !n.is("row", "listitem")
	}
	return v.detailed && n.Holder != nil && (n.isCell() || n.is("text", "heading"))
}

func (v view) targetOf(ctx context.Context, n *node) (target.Target, error) {
	rules := locatorgen.Rules{Redactor: v.redactor, AnyText: true}
	if n.Element == nil {
		return locatorgen.ForText(ctx, n.Holder, rules)
	}
	rules.Whole = fingerprint.Acts(n.Role, n.Name)
	found, err := locatorgen.For(ctx, n.Element, rules)
	if errors.Is(err, locatorgen.ErrNone) {
		if drawn, _ := n.Element.DrawnInPlace(ctx); drawn != nil {
			return locatorgen.For(ctx, drawn, rules)
		}
	}
	if err != nil {
		return found, err
	}
	for _, plainer := range plainerTargets(n, found) {
		if words := plainer.Name + plainer.HasText; words == "" || len(words) > longestText || strings.Contains(words, "${{") || strings.Contains(words, secret.Mask) {
			continue
		}
		if matches, err := n.Element.Frame.Find(ctx, plainer, browser.Query{}); err == nil && matches.Count == 1 && matches.Elements[0].ID == n.Element.ID {
			plainer.Frame = found.Frame
			return plainer, nil
		}
	}
	return found, nil
}

var secondSentence = lazy.Regexp(`\pL{2}[.:]?( )\p{Lu}\p{Ll}`)

// plainerTargets may stand for one that holds a row's whole text, which changes with any cell, or a label together with its help text.
func plainerTargets(n *node, found target.Target) (plainer []target.Target) {
	const cellsToTry = 3
	if found.Role == "row" {
		cells := strings.Split(n.Name, cellMark)
		for _, text := range cells[:min(len(cells), cellsToTry)] {
			plainer = append(plainer, target.Target{Role: "row", HasText: text})
		}
	} else if at := secondSentence().FindStringSubmatchIndex(found.Label); at != nil && len(found.Label) < len(strings.TrimRight(n.Name, ":* ")) {
		plainer = append(plainer, target.Target{Role: n.Role, Name: found.Label[:at[2]]})
	}
	return plainer
}

// describe leaves out the role and the name where the target has them.
func (v view) describe(ctx context.Context, n *node) string {
	longest := longestText
	if v.detailed {
		longest *= 5
	}
	var found target.Target
	written := ""
	if v.givesTarget(n) {
		var err error
		if found, err = v.targetOf(ctx, n); err != nil {
			found, written = target.Target{}, "(it has no target now; it may show on hover)"
		} else if written = flowfile.Target(found); !strings.HasPrefix(written, "{") {
			written = "{selector: " + written + "}"
		}
		if err != nil && n.Element == nil {
			written = ""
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
		parts = append(parts, describeOptions(n, 2*longest))
	}
	if n.Hint != "" && (found.Selector == "" && found.OwnWords() == "" || found.Nth != nil) {
		parts = append(parts, "markup: "+strconv.Quote(cut(n.Hint, longestText/3)))
	}
	return strings.Join(parts, " ")
}

// describeOptions ends after a whole option, since part of one would be of no use to select.
func describeOptions(n *node, room int) string {
	options := n.Options
	if n.matching != nil {
		options = n.matching
	}
	var shown []string
	for _, option := range options {
		if room -= len(option) + len(`"", `); room < 0 && shown != nil {
			break
		}
		shown = append(shown, strconv.Quote(cut(option, longestText)))
	}
	text := "options: " + strings.Join(shown, ", ")
	if more := len(n.Options) - len(shown); more > 0 {
		text += fmt.Sprintf(" and %d more, which observe's search finds", more)
	}
	return text
}
