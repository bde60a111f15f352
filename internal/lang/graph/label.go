package graph

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rpa/rpa/pkg/spec"
)

const longestLabel = 90

var valueIsBelow = regexp.MustCompile(`:\s*([|>][-+\d]*)?\s*$`)

// Source is a step's line of YAML, or its label where that line holds nothing but the verb.
func (n *Node) Source() string {
	line := n.Step.Pos.Snippet()
	if n.Kind == Step && valueIsBelow.MatchString(line) {
		return n.Label()
	}
	return line
}

// Label is the node in a few words: for a step, its YAML on one line, however it was laid out.
func (n *Node) Label() string {
	var keys []string
	add := func(key string, value *spec.Value) {
		if value != nil && value.Kind != spec.KindNull {
			keys = append(keys, key+": "+inline(value))
		}
	}
	switch n.Kind {
	case Handler:
		add("when", n.Handler.When)
	case Block:
		add("if", n.Step.If)
		add("for_each", n.Step.Args.Get("for_each"))
		add("while", n.Step.Args.Get("while"))
		if keys == nil {
			return spec.VerbSteps
		}
	case BlockEnd:
		keys = []string{fmt.Sprintf("end of the block at line %d", n.Step.Pos.Line)}
		add("until", n.Step.Until)
	case Step:
		if add(n.Step.Verb, n.Step.Written); keys == nil {
			keys = []string{n.Step.Verb}
		}
		add("if", n.Step.If)
		add("until", n.Step.Until)
	default:
		return string(n.Kind)
	}
	label := []rune(strings.Join(strings.Fields(strings.Join(keys, ", ")), " "))
	if len(label) > longestLabel {
		return string(label[:longestLabel]) + "…"
	}
	return string(label)
}

// inline is for reading only: it quotes nothing but an empty text.
func inline(value *spec.Value) string {
	var members []string
	switch value.Kind {
	case spec.KindList:
		for _, item := range value.Items {
			members = append(members, inline(item))
		}
		return "[" + strings.Join(members, ", ") + "]"
	case spec.KindMap:
		for _, entry := range value.Entries {
			members = append(members, entry.Key+": "+inline(entry.Value))
		}
		return "{" + strings.Join(members, ", ") + "}"
	case spec.KindNull:
		return "null"
	}
	if value.Text == "" {
		return strconv.Quote("")
	}
	return strings.TrimSpace(value.Text)
}
