package provider

import (
	"encoding/json"
	"maps"
	"slices"
)

// The patterns of our own schemas, which OpenAI and llama-server can both enforce. A user's pattern may be beyond either.
const (
	ShortText   = `^[^"\\\n]{0,200}$`
	SmallNumber = `^[0-9]{1,3}$`
)

// Strict is a schema in the subset that services with constrained decoding accept, and the counts that they limit.
type Strict struct {
	Schema map[string]any
	// Fits is false where the subset cannot allow every answer that the original allows.
	Fits                               bool
	Optional, Unions, Depth, EnumItems int

	keepsOwnPatterns bool
}

// MakeStrict closes every object and drops the keywords that only narrow a value, such as pattern and maximum.
// The caller validates answers against the original.
func MakeStrict(schema map[string]any, keepOwnPatterns bool) Strict {
	s := Strict{Fits: true, keepsOwnPatterns: keepOwnPatterns}
	s.Schema = s.convert(schema, 1)
	return s
}

func (s *Strict) convert(value any, depth int) map[string]any {
	schema, _ := value.(map[string]any)
	s.Depth = max(s.Depth, depth)
	out := map[string]any{}
	for key, value := range schema {
		switch key {
		case "type", "description", "enum":
			out[key] = value
		case "pattern":
			if s.keepsOwnPatterns && (value == ShortText || value == SmallNumber) {
				out[key] = value
			}
		case "const":
			out["enum"] = []any{value}
		case "items":
			out[key] = s.convert(value, depth+1)
		case "anyOf", "oneOf":
			var choices []any
			for _, choice := range list(value) {
				choices = append(choices, s.convert(choice, depth))
			}
			out["anyOf"] = choices
		case "allOf", "prefixItems", "patternProperties":
			s.Fits = false
		}
	}
	types := append(slices.Clip(list(schema["type"])), schema["type"])
	is := func(name string) bool { return slices.ContainsFunc(types, func(own any) bool { return own == name }) }
	if len(types) > 1 || out["anyOf"] != nil {
		s.Unions++
	}
	s.EnumItems += len(list(out["enum"]))
	if out["type"] == nil && out["anyOf"] == nil || is("array") && out["items"] == nil {
		s.Fits = false
	}
	if is("object") {
		s.closeObject(schema, out, depth)
	}
	return out
}

func (s *Strict) closeObject(schema, out map[string]any, depth int) {
	properties, _ := schema["properties"].(map[string]any)
	if more := schema["additionalProperties"]; len(properties) == 0 || more != nil && more != false {
		s.Fits = false
	}
	ordered, required := orderedProperties{values: map[string]any{}}, []string{}
	for _, name := range keyOrder(schema) {
		ordered.names, ordered.values[name] = append(ordered.names, name), s.convert(properties[name], depth+1)
		if slices.Contains(list(schema["required"]), any(name)) {
			required = append(required, name)
		} else {
			s.Optional++
		}
	}
	s.Fits = s.Fits && len(required) == len(list(schema["required"]))
	out["properties"], out["required"], out["additionalProperties"] = ordered, required, false
}

// keyOrder gives an object's property names: those in propertyOrdering, then the others by the alphabet.
func keyOrder(schema map[string]any) (names []string) {
	properties, _ := schema["properties"].(map[string]any)
	for _, listed := range list(schema["propertyOrdering"]) {
		if name, _ := listed.(string); properties[name] != nil {
			names = append(names, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// orderedProperties keeps its order in JSON. Models answer in that order, so a rationale comes before its verdict.
type orderedProperties struct {
	names  []string
	values map[string]any
}

func (o orderedProperties) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for i, name := range o.names {
		pair, err := json.Marshal(map[string]any{name: o.values[name]})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, pair[1:len(pair)-1]...)
	}
	return append(text, '}'), nil
}
