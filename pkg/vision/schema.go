package vision

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

func schemaFile(name string) map[string]any {
	var schema map[string]any
	if err := json.Unmarshal([]byte(promptFile(name+".json")), &schema); err != nil {
		panic(err) // The files are embedded, and each is sent by a test.
	}
	return limitReasons(schema)
}

// limitReasons bounds each rationale. Without a bound a small model repeats itself there until its reply is cut off.
func limitReasons(schema map[string]any) map[string]any {
	for name, value := range properties(schema) {
		property, _ := value.(map[string]any)
		if name == "rationale" || name == "intent" {
			property["pattern"] = provider.ShortText
		}
		if items, isList := property["items"].(map[string]any); isList {
			limitReasons(items)
		}
	}
	return schema
}

func properties(schema map[string]any) map[string]any {
	fields, _ := schema["properties"].(map[string]any)
	return fields
}

// addProperty adds a required property, after the others.
func addProperty(schema map[string]any, name string, property any) {
	ordering, listed := schema["propertyOrdering"].([]any)
	if !listed {
		for _, own := range slices.Sorted(maps.Keys(properties(schema))) {
			ordering = append(ordering, own)
		}
	}
	required, _ := schema["required"].([]any)
	schema["required"], schema["propertyOrdering"] = append(required, name), append(ordering, name)
	properties(schema)[name] = property
}

func removeProperties(schema map[string]any, names ...string) {
	for _, name := range names {
		delete(properties(schema), name)
		for _, key := range []string{"required", "propertyOrdering"} {
			listed, _ := schema[key].([]any)
			schema[key] = slices.DeleteFunc(listed, func(own any) bool { return own == name })
		}
	}
}

// mapSubschemas copies a schema, with each schema directly inside it replaced.
func mapSubschemas(schema map[string]any, replace func(any) any) map[string]any {
	out := maps.Clone(schema)
	for key, value := range schema {
		switch key {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			named, _ := value.(map[string]any)
			replaced := map[string]any{}
			for name, inner := range named {
				replaced[name] = replace(inner)
			}
			out[key] = replaced
		case "items", "prefixItems", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties",
			"contains", "propertyNames", "anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			if items, isList := value.([]any); isList {
				items = slices.Clone(items)
				for i, inner := range items {
					items[i] = replace(inner)
				}
				out[key] = items
			} else {
				out[key] = replace(value)
			}
		}
	}
	return out
}

// withoutRefs replaces each $ref by what it points to, since every service has its own limits on references.
// It reports false for a schema that is recursive, would grow too large, or uses anchors.
func withoutRefs(root any) (inlined any, ok bool) {
	refsLeft := 200
	var inline func(any) any
	inline = func(value any) any {
		schema, isObject := value.(map[string]any)
		if !isObject {
			return value
		}
		schema = maps.Clone(schema)
		ref, refers := schema["$ref"].(string)
		for _, key := range []string{"$ref", "$defs", "definitions", "$schema", "$id"} {
			delete(schema, key)
		}
		if schema = mapSubschemas(schema, inline); !refers {
			return schema
		}
		target, found := resolvePointer(root, ref).(map[string]any)
		if refsLeft--; !found || refsLeft < 0 {
			refsLeft = -1
			return schema
		}
		merged, _ := inline(target).(map[string]any)
		return mergeSchemas(merged, schema)
	}
	inlined = inline(root)
	return inlined, refsLeft >= 0
}

// mergeSchemas adds the siblings of a $ref to its target.
func mergeSchemas(target, siblings map[string]any) map[string]any {
	for key, value := range siblings {
		more, _ := value.([]any)
		switch own, _ := target[key].([]any); {
		case key == "properties" && properties(target) != nil:
			maps.Copy(properties(target), properties(siblings))
		case key == "required":
			target[key] = slices.Concat(own, slices.DeleteFunc(slices.Clone(more), func(name any) bool { return slices.Contains(own, name) }))
		default:
			target[key] = value
		}
	}
	return target
}

// resolvePointer follows a reference such as #/$defs/order, or gives nil.
func resolvePointer(root any, ref string) any {
	ref, err := url.PathUnescape(ref)
	steps := strings.Split(ref, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		items, _ := root.([]any)
		fields, _ := root.(map[string]any)
		root = fields[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(items) {
			root = items[index]
		}
	}
	return root
}

// movedTo rewrites the references of a schema that is to stand at another place.
func movedTo(place string, value any) any {
	schema, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	schema = mapSubschemas(schema, func(inner any) any { return movedTo(place, inner) })
	if ref, _ := schema["$ref"].(string); ref == "#" || strings.HasPrefix(ref, "#/") {
		schema["$ref"] = place + ref[1:]
	}
	return schema
}
