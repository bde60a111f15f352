package vision_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/vision"
)

func TestPlan(t *testing.T) {
	t.Parallel()
	model, _ := modelFor(t, vision.Options{}, gemini.Say(`{"moreStepsNeeded": true, "actions": [
		{"action": "Fill", "role": "textbox", "label": " Amount ", "value": 12, "rationale": "why"},
		{"action": "press", "value": "ctrl+A"}, {"action": "click"}, {"action": "fly"}]}`))
	plan, err := model.Plan(t.Context(), vision.Task{Goal: "x"}, page())
	// It is not replayable, since the model did not say so.
	want := vision.Plan{Unfinished: true, Steps: []vision.PlanStep{
		{Verb: "fill", Role: "textbox", Label: "Amount", Value: "12", Rationale: "why"},
		{Verb: "press", Value: "ControlOrMeta+a"},
		{Verb: "click", Problem: "it names no element"},
		{Verb: "fly", Problem: `there is no action named "fly"`},
	}}
	if err != nil || !reflect.DeepEqual(plan, want) {
		t.Errorf("got %+v, %v\nwant %+v", plan, err, want)
	}
}

func ask(t *testing.T, schemaText string, replies ...gemini.Reply) (any, error) {
	t.Helper()
	schema, err := jsonvalue.FromJSON([]byte(schemaText))
	if err != nil {
		t.Fatal(err)
	}
	model, _ := modelFor(t, vision.Options{}, replies...)
	return model.Ask(t.Context(), "How much?", schema, page())
}

const totalSchema = `{"type": "object", "additionalProperties": false, "required": ["total"],
	"properties": {"total": {"type": "number"}, "code": {"type": "string", "pattern": "^A"}}}`

func TestAsk(t *testing.T) {
	t.Parallel()
	const list = `{"type": "array", "items": {"$ref": "#/$defs/n"}, "$defs": {"n": {"type": "number"}}}`
	for _, test := range []struct {
		schema, reply string
		want          any
	}{
		{totalSchema, `{"total": 12.0, "cannotAnswer": ""}`, map[string]any{"total": 12}},
		{list, `{"answer": [1, 2.5, 9007199254740993]}`, []any{1, 2.5, 9007199254740993}},
		{list, `[]`, []any{}},
		{`null`, `{"answer": "twelve"}`, "twelve"},
	} {
		if got, err := ask(t, test.schema, gemini.Say(test.reply)); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s gave %#v, %v", test.reply, got, err)
		}
	}
}

func TestAskFailures(t *testing.T) {
	t.Parallel()
	_, err := ask(t, totalSchema, slices.Repeat([]gemini.Reply{gemini.Say(`{"total": 1, "code": "B"}`)}, 3)...)
	wantFault(t, err, fault.Flow, "does not fit the schema: at code")
	_, err = ask(t, totalSchema, gemini.Say(`{"total": 0, "cannotAnswer": "This is a login page."}`))
	wantFault(t, err, fault.Flow, "no answer on the page", "This is a login page.")
	_, err = ask(t, `{"type": "money"}`)
	wantFault(t, err, fault.Flow, "not a valid JSON Schema: at type")

	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = ask(t, `{"$ref": "file://`+filepath.ToSlash(file)+`"}`)
	wantFault(t, err, fault.Flow, "only to its own parts")
}
