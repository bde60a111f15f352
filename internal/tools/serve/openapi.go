package serve

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/schemas"
)

type object = map[string]any

const schemaPath = "#/components/schemas/"

// describe gives the OpenAPI description of the routes.
func (s *Server) describe(http.ResponseWriter, *http.Request) (any, error) {
	named, err := resultSchemas()
	paths := map[string]object{}
	for _, route := range s.routes() {
		path := strings.ReplaceAll(route.path, "...", "")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(route.method)] = named.operation(route, path)
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "rpa serve", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{"schemas": named, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, err
}

// namedSchemas are the description's components.
type namedSchemas object

// resultSchemas gives the schema of results.json as Results, and its definitions as results_NAME.
func resultSchemas() (namedSchemas, error) {
	var results object
	err := json.Unmarshal(bytes.ReplaceAll(schemas.Results(), []byte("#/definitions/"), []byte(schemaPath+"results_")), &results)
	named := namedSchemas{"Results": results}
	definitions, _ := results["definitions"].(object)
	for name, definition := range definitions {
		named["results_"+name] = definition
	}
	delete(results, "definitions")
	delete(results, "$schema")
	return named, err
}

func (named namedSchemas) operation(route route, path string) object {
	asJSON := func(value any) object {
		return object{"application/json": object{"schema": named.of(reflect.TypeOf(value))}}
	}
	parameters := []object{}
	for part := range strings.SplitSeq(path, "/") {
		if name, is := strings.CutPrefix(part, "{"); is {
			parameters = append(parameters, object{"in": "path", "name": strings.TrimSuffix(name, "}"), "required": true, "schema": object{"type": "string"}})
		}
	}
	for _, p := range route.parameters {
		parameters = append(parameters, object{"in": p.in, "name": p.name, "description": p.description, "schema": object{"type": p.kind}})
	}
	answer := object{"description": http.StatusText(route.status)}
	if kind, raw := route.gives.(string); raw {
		answer["content"] = object{kind: object{}}
	} else {
		answer["content"] = asJSON(route.gives)
	}
	operation := object{"operationId": route.name, "summary": route.summary, "parameters": parameters, "responses": object{
		strconv.Itoa(route.status): answer,
		"default": object{
			"description": "401 without the token, 403 from another site, 404, 409 where the run has moved on, 413 past a limit, 422 for bad inputs, 429 where the queue is full",
			"content":     asJSON(api.Problem{}),
		},
	}}
	if route.takes != nil {
		content := asJSON(route.takes)
		_, isStart := route.takes.(api.Start)
		if isStart {
			content["multipart/form-data"] = object{"schema": object{"type": "object", "required": []string{"flow"}, "properties": object{
				"flow": object{"type": "string"}, "inputs": object{"type": "object"}, "table": object{"type": "string", "format": "binary"},
			}}}
		}
		operation["requestBody"] = object{"required": isStart, "content": content}
	}
	if path == "/healthz" {
		operation["security"] = []object{}
	}
	return operation
}

func orNull(schema object) object { return object{"anyOf": []object{schema, {"type": "null"}}} }

// of gives the schema of a type as encoding/json writes it.
func (named namedSchemas) of(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case reflect.TypeFor[api.Status]():
		return object{"type": "string", "enum": api.Statuses()}
	case reflect.TypeFor[json.RawMessage]():
		return orNull(object{"$ref": schemaPath + "Results"})
	}
	switch t.Kind() {
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return object{"type": "integer"}
	case reflect.Pointer:
		return orNull(named.of(t.Elem()))
	case reflect.Slice:
		return object{"type": "array", "items": named.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": named.of(t.Elem())}
	case reflect.Struct:
		name := t.Name()
		if t.PkgPath() != reflect.TypeFor[api.Run]().PkgPath() {
			name = "Result" + name // Package result has a Detail too.
		}
		properties, required := named.fields(t)
		named[name] = object{"type": "object", "properties": properties, "required": required}
		return object{"$ref": schemaPath + name}
	}
	return object{}
}

func (named namedSchemas) fields(t reflect.Type) (properties object, required []string) {
	properties, required = object{}, []string{}
	for field := range t.Fields() {
		if field.Anonymous {
			embedded, needed := named.fields(field.Type)
			maps.Copy(properties, embedded)
			required = append(required, needed...)
			continue
		}
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		if properties[name] = named.of(field.Type); !optional {
			required = append(required, name)
		}
	}
	return properties, required
}
