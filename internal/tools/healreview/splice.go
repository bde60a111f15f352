package healreview

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/lang/target"
)

// place is where a target is written: in the value of the verb at Line and Col, under field unless that is inline.
type place struct {
	line, col int
	field     string
}

// inline is the field whose keys stand among the verb's own.
const inline = "target"

var locatorKeys = []string{
	"selector", "role", "name", "label", "text", "placeholder", "test_id", "alt", "title", "exact", "has_text", "nth", "within", "frame",
}

var errSpelling = errors.New("its spelling cannot be edited safely")

// splice gives the text with one target's locator replaced, and every other byte as it was.
func splice(text string, at place, to target.Target) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return "", errSpelling
	}
	node, err := targetNode(&root, at)
	if err != nil {
		return "", err
	}
	to.Describe = ""
	var wanted yaml.Node
	if err := yaml.Unmarshal([]byte("{"+strings.Join(to.Pairs(), ", ")+"}"), &wanted); err != nil {
		return "", errSpelling
	}
	s := newSource(text)
	expected := decoded(wanted.Content[0], nil, nil)
	var edits []edit
	if node.Kind == yaml.ScalarNode {
		edits = []edit{{s.start(node), s.end(node), to.String() + s.headerComment(node)}}
		if !strings.HasPrefix(to.String(), "{") {
			expected = to.Selector
		}
	} else {
		edits = s.mapEdits(node, wanted.Content[0], to.Pairs())
		expected = withOtherKeys(expected, node)
	}
	edited := apply(text, edits)
	var after yaml.Node
	if yaml.Unmarshal([]byte(edited), &after) != nil || !reflect.DeepEqual(decoded(&after, nil, nil), decoded(&root, node, expected)) {
		return "", errSpelling
	}
	return edited, nil
}

// targetNode finds a target's node. It refuses one that an anchor or a merge key shares with other steps.
func targetNode(root *yaml.Node, at place) (*yaml.Node, error) {
	path := pathToVerb(root, at)
	if path == nil {
		return nil, errSpelling
	}
	if verb := path[len(path)-1]; at.field != inline && verb.Kind == yaml.MappingNode {
		if _, value := entryOf(verb, at.field); value != nil {
			path = append(path, value)
		}
	}
	node := path[len(path)-1]
	if node.Kind == yaml.AliasNode {
		return nil, fmt.Errorf("it is the alias *%s", node.Value)
	}
	if key, _ := entryOf(node, "<<"); key != nil {
		return nil, errors.New("its keys are merged in with <<")
	}
	for key, value := range entries(node) {
		if slices.Contains(locatorKeys, key.Value) {
			path = appendAll(path, value)
		}
	}
	for _, part := range path {
		if part.Anchor != "" {
			return nil, fmt.Errorf("it is shared through the anchor &%s", part.Anchor)
		}
	}
	return node, nil
}

// pathToVerb is the nodes from the root to the value of the key at a place.
func pathToVerb(node *yaml.Node, at place) []*yaml.Node {
	for key, value := range entries(node) {
		if key.Line == at.line && key.Column == at.col {
			return []*yaml.Node{node, value}
		}
	}
	for _, child := range node.Content {
		if path := pathToVerb(child, at); path != nil {
			return append([]*yaml.Node{node}, path...)
		}
	}
	return nil
}

func appendAll(nodes []*yaml.Node, node *yaml.Node) []*yaml.Node {
	nodes = append(nodes, node)
	for _, child := range node.Content {
		nodes = appendAll(nodes, child)
	}
	return nodes
}

// entries yields a map's keys and values, and nothing for any other node.
func entries(node *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

func entryOf(node *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range entries(node) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// decoded is a node as maps, lists and spelled scalars, in which one node may be swapped for a value.
func decoded(node, swapped *yaml.Node, value any) any {
	switch {
	case node == swapped:
		return value
	case node.Kind == yaml.AliasNode:
		return [1]string{node.Value}
	case node.Kind == yaml.ScalarNode:
		return node.Value
	case node.Kind == yaml.MappingNode:
		keyed := map[string]any{}
		for key, member := range entries(node) {
			keyed[key.Value] = decoded(member, swapped, value)
		}
		return keyed
	}
	list := make([]any, len(node.Content))
	for i, member := range node.Content {
		list[i] = decoded(member, swapped, value)
	}
	return list
}

func withOtherKeys(locator any, old *yaml.Node) any {
	keyed, _ := decoded(old, nil, nil).(map[string]any)
	maps.DeleteFunc(keyed, func(key string, _ any) bool { return slices.Contains(locatorKeys, key) })
	if pairs, ok := locator.(map[string]any); ok && keyed != nil {
		maps.Copy(keyed, pairs)
	}
	return keyed
}

// edit replaces the bytes from one offset up to another.
type edit struct {
	from, to int
	text     string
}

// apply allows removals to overlap.
func apply(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:max(done, e.from)])
		out.WriteString(e.text)
		done = max(done, e.to)
	}
	return out.String() + text[done:]
}
