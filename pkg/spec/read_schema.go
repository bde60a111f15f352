package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/internal/base/suggest"
)

var errOutsideSchema = errors.New("it refers to another file")

func compileSchema(document any) (*jsonschema.Schema, error) {
	const address = "mem:///schema.json"
	encoded, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(string) (io.ReadCloser, error) { return nil, errOutsideSchema }
	if err := compiler.AddResource(address, bytes.NewReader(encoded)); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// deepestCause is the innermost value that a schema found fault with.
func deepestCause(root *Value, rejected *jsonschema.ValidationError) *Value {
	deepest := ""
	for queue := []*jsonschema.ValidationError{rejected}; len(queue) > 0; queue = append(queue[1:], queue[0].Causes...) {
		if at := queue[0].InstanceLocation; len(at) > len(deepest) || len(at) == len(deepest) && at < deepest {
			deepest = at
		}
	}
	for _, token := range strings.Split(deepest, "/")[1:] {
		token, _ = url.PathUnescape(token)
		next := root.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(token))
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(root.Items) {
			next = root.Items[i]
		}
		if next == nil {
			break
		}
		root = next
	}
	return root
}

// userSchema checks a JSON Schema that the author wrote.
func (r *reader) userSchema(v *Value, name, example string) *Value {
	const maxSchemaValues = 2000
	if v.Kind != KindMap {
		return r.wrongKind(v, name, "a map", example)
	}
	if v.count() > maxSchemaValues {
		r.report(v.Pos, fmt.Sprintf("the schema has more than %d values", maxSchemaValues), "ask for less at a time")
		return v
	}
	r.schemaKeywords(v)
	_, err := compileSchema(v.Plain())
	if rejected, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		cause := deepestCause(v, rejected)
		hint := ""
		if cause.Kind == KindText {
			hint = suggest.Hint(cause.Text, []string{"string", "number", "integer", "boolean", "array", "object", "null"}, "the types are")
		}
		r.report(cause.Pos, "a JSON Schema cannot have "+describe(cause)+" here", hint)
	} else if err != nil {
		r.report(v.Pos, "the schema has a $ref that cannot be followed", "refer only to parts of this schema, as in #/$defs/name")
	}
	return v
}

func (v *Value) count() int {
	total := 1
	for _, item := range v.Items {
		total += item.count()
	}
	for _, entry := range v.Entries {
		total += entry.Value.count()
	}
	return total
}

var schemaKeywords = strings.Fields(`type properties required items prefixItems additionalProperties enum const description title
	format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems
	anyOf oneOf allOf not if then else default examples definitions contains minContains maxContains minProperties maxProperties
	patternProperties propertyNames propertyOrdering dependentRequired dependentSchemas dependencies additionalItems
	unevaluatedItems unevaluatedProperties deprecated readOnly writeOnly contentEncoding contentMediaType`)

// schemaKeywords refuses misspelt keywords, which JSON Schema itself ignores, so that they would check nothing.
func (r *reader) schemaKeywords(schema *Value) {
	for _, entry := range schema.Entries {
		switch entry.Key {
		case "properties", "$defs", "definitions":
			for _, property := range entry.Value.Entries {
				r.schemaKeywords(property.Value)
			}
		case "items", "additionalProperties", "not", "anyOf", "oneOf", "allOf", "prefixItems":
			for _, inner := range append([]*Value{entry.Value}, entry.Value.Items...) {
				r.schemaKeywords(inner)
			}
		default:
			if slices.Contains(schemaKeywords, entry.Key) || strings.HasPrefix(entry.Key, "$") {
				continue
			}
			hint := "a record's fields go under properties, as in {type: object, properties: {total: {type: number}}}"
			if meant := suggest.Closest(entry.Key, schemaKeywords); meant != "" {
				hint = "did you mean " + meant + "?"
			}
			r.report(entry.KeyPos, fmt.Sprintf("JSON Schema has no keyword %q", shorten(entry.Key)), hint)
		}
	}
}
