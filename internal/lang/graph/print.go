package graph

import (
	"fmt"
	"io"
	"strings"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// jsonVersion is the format of WriteJSON.
const jsonVersion = 1

// Edge is one of a node's ways on, under the name that users see.
type Edge struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Kind string `json:"kind"`
}

// Edges lists the node's edges: next, then, else, loop, break, retry, failure and finally.
func (n *Node) Edges() []Edge {
	var edges []Edge
	add := func(kind string, to *Node) {
		if to == nil {
			return
		}
		if kind == "next" && n != to && n.Inside(to) {
			kind = "loop"
		}
		edges = append(edges, Edge{n.ID, to.ID, kind})
	}
	add("then", n.Then)
	add("else", n.Else)
	switch {
	case n.Kind == Outputs && n.Next.Kind != End:
		add("finally", n.Next)
	case n.Kind == Step && n.Jump != nil:
		add("break", n.Jump)
		if n.Step.If != nil {
			add("next", n.Next)
		}
	default:
		add("next", n.Next)
		add("retry", n.Jump)
	}
	add("failure", n.afterFailure())
	return edges
}

// afterFailure is where a failure leads, as far as the flow's text tells.
func (n *Node) afterFailure() *Node {
	if n.Kind == Step || n.Kind == BlockEnd {
		if goesOn, _ := n.Step.Options.Get("continue_on_error").Plain().(bool); goesOn {
			return n.Next
		}
	}
	return n.Failure
}

// WriteJSON prints the nodes and edges.
func (g *Graph) WriteJSON(out io.Writer) error {
	type node struct {
		ID    int    `json:"id"`
		Kind  Kind   `json:"kind"`
		Verb  string `json:"verb,omitempty"`
		Line  int    `json:"line,omitempty"`
		Label string `json:"label"`
	}
	var printed struct {
		Version int    `json:"version"`
		Nodes   []node `json:"nodes"`
		Edges   []Edge `json:"edges"`
	}
	printed.Version = jsonVersion
	for _, n := range g.Nodes {
		entry := node{ID: n.ID, Kind: n.Kind, Label: n.Label()}
		if n.Step != nil {
			entry.Verb, entry.Line = n.Step.Verb, n.Step.Pos.Line
		}
		printed.Nodes, printed.Edges = append(printed.Nodes, entry), append(printed.Edges, n.Edges()...)
	}
	return jsonvalue.WriteJSON(out, printed, "  ")
}

var mermaidText = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "%", "#37;", "$", "#36;")

// WriteMermaid prints a flowchart.
func (g *Graph) WriteMermaid(out io.Writer) error {
	var chart strings.Builder
	chart.WriteString("flowchart TD\n")
	for _, node := range g.Nodes {
		shape := `(["%s"])`
		switch node.Kind {
		case Step:
			shape = `["%s"]`
		case Block:
			shape = `{{"%s"}}`
		}
		fmt.Fprintf(&chart, "  n%d"+shape+"\n", node.ID, mermaidText.Replace(node.Label()))
	}
	for _, node := range g.Nodes {
		for _, edge := range node.Edges() {
			arrow := "-->|" + edge.Kind + "|"
			switch edge.Kind {
			case "next":
				arrow = "-->"
			case "failure":
				arrow = "-.->|failure|"
			}
			fmt.Fprintf(&chart, "  n%d %s n%d\n", edge.From, arrow, edge.To)
		}
	}
	_, err := io.WriteString(out, chart.String())
	return err
}
