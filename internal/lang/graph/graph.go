// Package graph compiles a flow to the nodes and edges that the engine walks and `rpa graph` prints.
package graph

import (
	"slices"

	"github.com/rpa/rpa/pkg/spec"
)

// Kind is what happens at a node.
type Kind string

// The kinds of node.
const (
	Start Kind = "start"
	// Step is any step but a block.
	Step Kind = "step"
	// Block chooses a branch, or the next round of a loop.
	Block Kind = "block"
	// BlockEnd closes a block that has until, retry or continue_on_error.
	BlockEnd Kind = "block_end"
	// Outputs is where the steps end, however they end.
	Outputs Kind = "outputs"
	Handler Kind = "handler"
	End     Kind = "end"
)

// Node is one place in a flow. An edge that a node lacks is nil.
type Node struct {
	ID   int
	Kind Kind
	// Step is set at a step, a block and a block's end, and Handler at a handler.
	Step    *spec.Step
	Handler *spec.Handler
	// Parent is the block that holds this node.
	Parent *Node

	// Next follows success, a skipped step and a loop that has run out.
	Next *Node
	// Then enters a block or handler, and Else follows a block's false if.
	Then, Else *Node
	// Jump is where a break leaves its loop, and where a block's retry starts again.
	Jump *Node
	// Failure follows a step that failed, and a skip.
	Failure *Node
}

// Graph is one flow file. A flow that it uses has a graph of its own.
type Graph struct {
	Start *Node
	// Handlers stand apart, since they can interrupt any step.
	Handlers []*Node
	// Nodes are in the order of the steps.
	Nodes []*Node
}

// Inside reports whether the node is this block or stands in it.
func (n *Node) Inside(block *Node) bool {
	return n != nil && (n == block || n.Parent.Inside(block))
}

// IsLoop reports whether the node is a block with for_each or while.
func (n *Node) IsLoop() bool {
	return n.Kind == Block && (n.Step.Args.Get("for_each") != nil || n.Step.Args.Get("while") != nil)
}

// exits are the ways out of a list of steps.
type exits struct {
	parent, next, failure, loopExit *Node
}

// Compile builds a flow's graph.
func Compile(flow *spec.Flow) *Graph {
	// Each list is built from its end, so that every edge has somewhere to go.
	g := &Graph{}
	for i := range slices.Backward(flow.Handlers) {
		end := g.add(&Node{Kind: End})
		first := g.chain(flow.Handlers[i].Steps, exits{next: end, failure: end})
		g.Handlers = append(g.Handlers, g.add(&Node{Kind: Handler, Handler: &flow.Handlers[i], Then: first}))
	}
	end := g.add(&Node{Kind: End})
	outputs := g.add(&Node{Kind: Outputs, Next: g.chain(flow.Finally, exits{next: end, failure: end})})
	g.Start = g.add(&Node{Kind: Start, Next: g.chain(flow.Steps, exits{next: outputs, failure: outputs})})
	slices.Reverse(g.Handlers)
	slices.Reverse(g.Nodes)
	for id, node := range g.Nodes {
		node.ID = id
	}
	return g
}

func (g *Graph) add(node *Node) *Node {
	g.Nodes = append(g.Nodes, node)
	return node
}

// chain gives the first node of a list of steps.
func (g *Graph) chain(steps []*spec.Step, out exits) *Node {
	for _, step := range slices.Backward(steps) {
		node := &Node{Kind: Step, Step: step, Parent: out.parent, Next: out.next, Failure: out.failure}
		switch step.Verb {
		case spec.VerbSteps:
			g.fillBlock(node, out)
		case spec.VerbBreak:
			node.Jump = out.loopExit
		}
		out.next = g.add(node)
	}
	return out.next
}

func (g *Graph) fillBlock(block *Node, out exits) {
	step := block.Step
	block.Kind = Block
	if step.If != nil {
		block.Else = out.next
	}
	inner := exits{parent: block, next: out.next, failure: out.failure, loopExit: out.loopExit}
	if step.Until != nil || step.Options.Get("retry") != nil || step.Options.Get("continue_on_error") != nil {
		end := g.add(&Node{Kind: BlockEnd, Step: step, Parent: block, Next: out.next, Failure: out.failure})
		if step.Options.Get("retry") != nil {
			end.Jump = block
		}
		inner.next, inner.failure, block.Failure = end, end, end
	}
	block.Next = nil
	if block.IsLoop() {
		block.Next, inner.loopExit, inner.next = inner.next, inner.next, block
	}
	if step.Else != nil {
		block.Else = g.chain(step.Else, inner)
	}
	block.Then = g.chain(step.Steps, inner)
}
