// Package jsonvalue gives data the one shape that expressions work on: nil, bool,
// string, int, float64, []any and map[string]any, with whole numbers as int.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"gopkg.in/yaml.v3"
)

// largestExact is the last whole number that a float64 tells from its neighbours.
const largestExact = 1 << 53

// Number is an int where f is whole.
func Number(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) <= min(largestExact, math.MaxInt) {
		return int(f)
	}
	return f
}

// Unmarshal is json.Unmarshal that leaves numbers in untyped places exact, for Settle.
func Unmarshal(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the value")
	}
	return nil
}

// Settle replaces the numbers that Unmarshal left in value, in place.
func Settle(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return int(whole)
		}
		if f, err := v.Float64(); err == nil {
			return Number(f)
		}
		return v.String()
	case []any:
		for i := range v {
			v[i] = Settle(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = Settle(v[name])
		}
	}
	return value
}

// FromJSON reads one JSON value.
func FromJSON(data []byte) (any, error) {
	var value any
	if err := Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return Settle(value), nil
}

// FromGo copies any value that JSON can hold.
func FromGo(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return FromJSON(data)
}

const maxDepth = 64

// YAML reads the nodes of one document, and bounds what its aliases expand to.
type YAML struct {
	// Budget is how many more nodes may be read.
	Budget int
}

// Value reads a node. Dates, and numbers with a leading zero, stay text.
func (y *YAML) Value(node *yaml.Node) (any, error) { return y.value(node, 0) }

// Pair is one entry of a map.
type Pair struct {
	Name  string
	Value *yaml.Node
}

// Pairs lists a map's entries, merged ones included.
func (y *YAML) Pairs(node *yaml.Node) ([]Pair, error) { return y.pairs(node, 0) }

// Resolve follows an alias.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (y *YAML) spend(depth int) error {
	if y.Budget--; y.Budget < 0 {
		return errors.New("its aliases expand to too much data")
	}
	if depth > maxDepth {
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	return nil
}

func (y *YAML) value(node *yaml.Node, depth int) (any, error) {
	if err := y.spend(depth); err != nil {
		return nil, err
	}
	switch node = Resolve(node); node.Kind {
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = y.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case yaml.MappingNode:
		pairs, err := y.pairs(node, depth)
		if err != nil {
			return nil, err
		}
		object := make(map[string]any, len(pairs))
		for _, pair := range pairs {
			if object[pair.Name], err = y.value(pair.Value, depth+1); err != nil {
				return nil, err
			}
		}
		return object, nil
	default:
		return scalar(node), nil
	}
}

func scalar(node *yaml.Node) any {
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		var truth bool
		if node.Decode(&truth) == nil {
			return truth
		}
	case "!!int", "!!float":
		if number, err := FromJSON([]byte(node.Value)); err == nil {
			return number
		}
	}
	return node.Value
}

func (y *YAML) pairs(node *yaml.Node, depth int) ([]Pair, error) {
	if node = Resolve(node); node.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a map of names to values")
	}
	var pairs []Pair
	var merged []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if err := y.spend(depth); err != nil {
			return nil, err
		}
		key, value := Resolve(node.Content[i]), node.Content[i+1]
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case seen[key.Value]:
			return nil, fmt.Errorf("it has %q twice", key.Value)
		default:
			seen[key.Value] = true
			pairs = append(pairs, Pair{key.Value, value})
		}
	}
	for _, source := range merged {
		inherited, err := y.pairs(source, depth+1)
		if err != nil {
			return nil, err
		}
		for _, pair := range inherited {
			if !seen[pair.Name] {
				seen[pair.Name] = true
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs, nil
}
