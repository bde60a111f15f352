package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/browser"
)

// cellMark parts the texts of a row's cells.
const cellMark = " | "

// node is a line of the outline, with the lines inside it.
type node struct {
	browser.Line
	children []*node
	// cells are a row's cells and texts, which have moved into its Name.
	cells []*node
	// matching are the options that a search has found.
	matching []string
}

// treeOf makes the outline smaller, and puts dialogs first, since they usually stand at a page's end and cover the rest.
func treeOf(lines []browser.Line) []*node {
	root := &node{}
	root.Depth = -1
	open := []*node{root}
	for _, line := range lines {
		for open[len(open)-1].Depth >= line.Depth {
			open = open[:len(open)-1]
		}
		own, parent := &node{Line: line}, open[len(open)-1]
		parent.children, open = append(parent.children, own), append(open, own)
	}
	var dialogs []*node
	rest := tidy(root.children, &dialogs)
	return append(dialogs, rest...)
}

func (n *node) is(roles ...string) bool { return slices.Contains(roles, n.Role) }

func (n *node) isCell() bool { return n.is("cell", "gridcell", "header", "columnheader", "rowheader") }

func (n *node) clickable() bool { return slices.Contains(n.States, "clickable") }

// walk visits the nodes, each before those inside it.
func walk(nodes []*node, visit func(*node)) {
	for _, n := range nodes {
		visit(n)
		walk(n.children, visit)
	}
}

func tidy(nodes []*node, dialogs *[]*node) (kept []*node) {
	for _, n := range nodes {
		n.children = tidy(n.children, dialogs)
		bare := n.Name == "" && len(n.States) == 0
		switch last := len(kept) - 1; {
		case n.is("dialog", "alertdialog"):
			*dialogs = append(*dialogs, n)
		case n.is("row"):
			n.foldCells()
			kept = append(kept, n)
		case bare && n.is("listitem", "group") && len(n.children) <= 1,
			n.is("listitem") && n.Name == "" && slices.Equal(n.States, []string{"clickable"}) && len(n.children) == 1 && n.children[0].Element != nil:
			kept = append(kept, n.children...)
		case bare && n.Element == nil && n.children == nil && !n.isCell(), n.is("text") && strings.Trim(n.Name, "/|›»·•") == "":
		case last >= 0 && kept[last].is("text") && n.Element != nil && sameWords(kept[last].Name, n.Name):
			kept[last] = n // The text is the field's label.
		case last >= 0 && n.is("text") && kept[last].Element != nil && sameWords(kept[last].Name, n.Name):
		default:
			kept = append(kept, n)
		}
	}
	return kept
}

func sameWords(a, b string) bool {
	return a != "" && strings.EqualFold(strings.TrimRight(a, ":* "), strings.TrimRight(b, ":* "))
}

// foldCells makes one line of a row's text, with its controls below it. A row that lays out another table stays as it is.
func (n *node) foldCells() {
	nested := false
	walk(n.children, func(inner *node) { nested = nested || inner.is("row", "iframe") })
	if nested {
		return
	}
	var texts []string
	var controls []*node
	for _, cell := range n.children {
		var words []string
		walk([]*node{cell}, func(inner *node) {
			text := inner.Name
			if inner.Value != "" || inner.is("button", "checkbox", "radio", "textbox", "searchbox", "spinbutton", "combobox") {
				text = inner.Value
			}
			repeats := slices.Contains(words, text)
			if text != "" && !repeats {
				words = append(words, text)
			}
			switch own := (&node{Line: inner.Line}); {
			case inner.Element != nil && (!inner.isCell() || inner.clickable()):
				if !repeats || !inner.is("clickable") || cell.Element == nil {
					controls = append(controls, own)
				}
			case inner.Name != "" || inner.Element != nil:
				n.cells = append(n.cells, own)
			}
		})
		texts = append(texts, strings.Join(words, " "))
	}
	n.Name, n.children = strings.TrimRight(strings.Join(texts, cellMark), " |"), controls
}

// filter keeps the nodes that match, whole, and those around them.
func filter(nodes []*node, matches func(*node) bool) (kept []*node) {
	for _, n := range nodes {
		if matches(n) {
			kept = append(kept, n)
		} else if inner := filter(n.children, matches); inner != nil {
			kept = append(kept, &node{Line: n.Line, children: inner})
		}
	}
	return kept
}

// search keeps what holds the words. With a list's item come all of its controls, and with a row the cells that hold them.
func search(nodes []*node, words string) []*node {
	words = strings.ToLower(strings.Join(strings.Fields(words), " "))
	holds := func(n *node) bool {
		return n.Role == words || slices.ContainsFunc(append([]string{n.Name, n.Value, n.Hint}, n.Options...), func(text string) bool {
			return strings.Contains(strings.ToLower(text), words)
		})
	}
	return filter(nodes, func(n *node) bool {
		// Of a long list of options, those that are looked for must not be cut off.
		if wanted := slices.DeleteFunc(slices.Clone(n.Options), func(option string) bool { return !strings.Contains(strings.ToLower(option), words) }); len(wanted) > 0 {
			n.matching = wanted
		}
		return holds(n) || n.is("listitem", "article") && slices.ContainsFunc(n.children, holds)
	})
}

// identity stays the same while a line's value or state changes, and a row's later cells.
func (n *node) identity() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(n.Name, cellMark), cellMark)
	return n.Role + " " + first
}

// withoutRepeats folds each navigation that the page before had too. Which of its links is current makes no difference.
func withoutRepeats(before, now []*node) []*node {
	content := func(n *node) (names string) {
		walk([]*node{n}, func(inner *node) { names += inner.Role + inner.Name + "\n" })
		return names
	}
	known := map[string]bool{}
	walk(before, func(n *node) {
		if n.is("navigation") {
			known[content(n)] = true
		}
	})
	var fold func([]*node) []*node
	fold = func(nodes []*node) (kept []*node) {
		for _, n := range nodes {
			own := *n
			if n.is("navigation") && len(n.children) > 0 && known[content(n)] {
				own.States, own.children = []string{"as on the page before"}, nil
			}
			own.children = fold(own.children)
			kept = append(kept, &own)
		}
		return kept
	}
	return fold(now)
}

// changes gives what is new in an outline, and the names of what has left it. A line that only changed has not left.
func changes(before, now []*node) (fresh []*node, gone []string) {
	counts, names := map[string]int{}, map[string]int{}
	var count func(nodes []*node, around string, visit func(n *node, key string))
	count = func(nodes []*node, around string, visit func(*node, string)) {
		for _, n := range nodes {
			visit(n, fmt.Sprint(around, n.Role, n.Name, n.Value, n.States, n.Options))
			count(n.children, n.Role+n.Name, visit)
		}
	}
	count(before, "", func(_ *node, key string) { counts[key]++ })
	isNew := map[*node]bool{}
	count(now, "", func(n *node, key string) {
		counts[key]--
		names[n.identity()]++
		// A box that has only scrolled or grown must not bring all that it holds.
		isNew[n] = counts[key] < 0 && (!n.is("panel") || n.children == nil)
	})
	walk(before, func(n *node) {
		if names[n.identity()]--; names[n.identity()] < 0 && (n.Name != "" || n.is("dialog", "alertdialog", "menu", "listbox")) {
			gone = append(gone, strings.TrimSuffix(fmt.Sprintf("%s %q", n.Role, cut(n.Name, 40)), ` ""`))
		}
	})
	return filter(now, func(n *node) bool { return isNew[n] }), gone
}
