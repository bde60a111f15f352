package spec_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/pkg/spec"
)

func schemas(t *testing.T) map[string][]byte {
	t.Helper()
	flow, err := spec.Schema(builtins())
	if err != nil {
		t.Fatal(err)
	}
	project, err := spec.ProjectSchema()
	if err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{"flow": flow, "project": project}
}

func TestSchemaFilesAreCurrent(t *testing.T) {
	for name, schema := range schemas(t) {
		compareGolden(t, "../../schemas/"+name+".schema.json", string(schema))
	}
}

func TestPublishedSchemaAcceptsEverything(t *testing.T) {
	var flow any
	text, _ := os.ReadFile("testdata/everything.yaml")
	if err := yaml.Unmarshal(text, &flow); err != nil {
		t.Fatal(err)
	}
	if err := jsonschema.MustCompileString("flow.json", string(schemas(t)["flow"])).Validate(flow); err != nil {
		t.Errorf("%#v", err)
	}
}

func TestEveryKeyHasADescriptionAndAValidExample(t *testing.T) {
	for name, schema := range schemas(t) {
		var document any
		compiler := jsonschema.NewCompiler()
		_ = compiler.AddResource("mem:///s.json", strings.NewReader(string(schema)))
		if err := json.Unmarshal(schema, &document); err != nil {
			t.Fatal(err)
		}
		eachKey(document, "#", func(pointer string, key record) {
			examples, _ := key["examples"].([]any)
			if description, _ := key["description"].(string); description == "" || len(examples) == 0 {
				t.Errorf("%s%s lacks a description or an example", name, pointer)
			} else if err := compiler.MustCompile("mem:///s.json" + pointer).Validate(examples[0]); err != nil {
				t.Errorf("the example of %s%s is invalid: %v", name, pointer, err)
			}
		})
	}
}

// eachKey visits the schema of each key that a flow can have, but for those that only refer to another key's.
func eachKey(schema any, pointer string, visit func(pointer string, key record)) {
	entries, _ := schema.(record)
	keys, _ := entries["properties"].(record)
	for name, key := range keys {
		if key, ok := key.(record); ok && key["$ref"] == nil {
			visit(pointer+"/properties/"+name, key)
			eachKey(key, pointer+"/properties/"+name, visit)
		}
	}
	definitions, _ := entries["definitions"].(record)
	for name, definition := range definitions {
		eachKey(definition, pointer+"/definitions/"+name, visit)
	}
}
