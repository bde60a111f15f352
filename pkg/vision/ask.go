package vision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

const (
	// escapeField lets the model decline. Held to the author's schema alone, it would have to invent an answer.
	escapeField = "cannotAnswer"
	answerField = "answer"
)

// Ask has the model answer a question about the page. The answer fits schema, a JSON Schema
// as decoded JSON; with none it is a string. Whole numbers in it are ints.
func (m *Model) Ask(ctx context.Context, text string, schema any, view View) (any, error) {
	if schema == nil {
		schema = map[string]any{"type": "string"}
	}
	source, err := json.Marshal(schema)
	if err != nil {
		return nil, fault.Failed("the schema is not JSON: it may hold only text, numbers, lists and maps")
	}
	check, err := compileSchema(source)
	if err != nil {
		return nil, err
	}
	q, wrapped := askFor(m.redactAll(decode(source)))
	q.prompt.line("Question", text)
	q.view = view
	var answer any
	var declined string
	err = m.structured(ctx, q, func(document []byte) string {
		if answer, declined = unwrap(decode(document), wrapped); declined != "" {
			return ""
		}
		if err := check.Validate(answer); err != nil {
			return "the model's answer does not fit the schema: " + firstMismatch(err)
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	if declined != "" {
		return nil, fault.Failed("the model found no answer on the page").With("model", m.quote(declined)).
			WithHint("the screenshot shows only the viewport: scroll to a chart or picture first. Otherwise wait for what the question is about, or let the schema allow null")
	}
	return jsonvalue.Settle(answer), nil
}

func compileSchema(source []byte) (*jsonschema.Schema, error) {
	const address = "mem:///schema.json"
	compiler := jsonschema.NewCompiler()
	outside := ""
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		outside = strings.TrimPrefix(url, "mem:///")
		return nil, errors.ErrUnsupported
	}
	var schema *jsonschema.Schema
	err := compiler.AddResource(address, bytes.NewReader(source))
	if err == nil {
		schema, err = compiler.Compile(address)
	}
	switch {
	case outside != "":
		return nil, fault.Failed("the schema refers to %s, and may refer only to its own parts", outside).
			WithHint("copy that part under $defs")
	case err != nil:
		return nil, fault.Failed("the schema is not a valid JSON Schema: %s", firstMismatch(err))
	}
	return schema, nil
}

func firstMismatch(err error) string {
	mismatch, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return "a $ref leads nowhere, or round in a circle"
	}
	for len(mismatch.Causes) > 0 {
		mismatch = mismatch.Causes[0]
	}
	place := strings.ReplaceAll(strings.TrimPrefix(mismatch.InstanceLocation, "/"), "/", ".")
	return fmt.Sprintf("at %s, %s", cmp.Or(place, "the top"), mismatch.Message)
}

// askFor adds the escape field to an object's schema, and wraps any other schema in an object first.
func askFor(schema any) (q question, wrapped bool) {
	inlined, ok := withoutRefs(schema)
	if !ok {
		inlined = movedTo("#/properties/"+answerField, schema)
	}
	sent, _ := inlined.(map[string]any)
	if wrapped = !ok || sent["type"] != "object" || properties(sent) == nil; wrapped {
		sent = map[string]any{"type": "object", "properties": map[string]any{}}
		addProperty(sent, answerField, inlined)
	}
	addProperty(sent, escapeField, schemaFile("cannot_answer"))
	return question{purpose: "ask", trusted: true, schema: sent, promptOnly: !ok, prompt: &prompt{}}, wrapped
}

func unwrap(reply any, wrapped bool) (answer any, declined string) {
	fields, isObject := reply.(map[string]any)
	if !isObject {
		return reply, ""
	}
	declined, _ = fields[escapeField].(string)
	delete(fields, escapeField)
	if inner, ok := fields[answerField]; ok && wrapped {
		reply = inner
	}
	return reply, strings.TrimSpace(declined)
}

// decode reads JSON that is known to be valid, and keeps long numbers exact.
func decode(document []byte) (value any) {
	_ = jsonvalue.Unmarshal(document, &value)
	return value
}

// redactAll rewrites decoded JSON in place.
func (m *Model) redactAll(value any) any {
	switch value := value.(type) {
	case string:
		return m.options.Redact(value)
	case map[string]any:
		for key, item := range value {
			value[key] = m.redactAll(item)
		}
	case []any:
		for i, item := range value {
			value[i] = m.redactAll(item)
		}
	}
	return value
}
