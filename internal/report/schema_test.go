package report_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/schemas"
)

func resultsSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.CompileString("mem:///results.json", string(schemas.Results()))
	must(t, err)
	return schema
}

func TestWrittenResultsFitTheSchema(t *testing.T) {
	schema := resultsSchema(t)
	validate := func(run *result.Run) error {
		var document any
		must(t, json.Unmarshal([]byte(readFile(t, written(t, run), "results.json")), &document))
		return schema.Validate(document)
	}
	for _, run := range []*result.Run{mixedRun(), hostileRun(), runOf(), runOf(result.Flow{Status: result.Interrupted})} {
		must(t, validate(run))
	}
	if validate(runOf(result.Flow{Status: "fine"})) == nil {
		t.Error("an unknown status passed")
	}
}

func TestSchemaHasEveryFieldAndNoOther(t *testing.T) {
	compareFields(t, reflect.TypeFor[result.Run](), resultsSchema(t))
}

func compareFields(t *testing.T, kind reflect.Type, schema *jsonschema.Schema) {
	t.Helper()
	for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		kind = kind.Elem()
	}
	if kind.Kind() != reflect.Struct || kind == reflect.TypeFor[time.Time]() {
		return
	}
	schema = objectIn(schema)
	unused := maps.Clone(schema.Properties)
	for field := range kind.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" {
			continue
		}
		property, found := schema.Properties[name]
		if !found {
			t.Errorf("the schema lacks %s.%s", kind.Name(), name)
			continue
		}
		if options != "" && slices.Contains(schema.Required, name) {
			t.Errorf("the schema requires %s.%s, which may be left out", kind.Name(), name)
		}
		delete(unused, name)
		compareFields(t, field.Type, property)
	}
	for name := range unused {
		t.Errorf("%s has no %s", kind.Name(), name)
	}
}

// objectIn looks through references, lists and alternatives to null.
func objectIn(schema *jsonschema.Schema) *jsonschema.Schema {
	items, _ := schema.Items.(*jsonschema.Schema)
	for _, inner := range slices.Concat([]*jsonschema.Schema{schema.Ref, items}, schema.AllOf, schema.AnyOf) {
		if inner != nil && objectIn(inner).Properties != nil {
			return objectIn(inner)
		}
	}
	return schema
}
