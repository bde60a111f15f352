package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/pkg/spec"
)

func TestReferenceIsCurrent(t *testing.T) {
	page := &reference{}
	verbs := append(builtins(), spec.BlockDefs()...)
	page.printf("# Reference\n\n<!-- `make generate` writes this page from the definitions in pkg/spec and pkg/steps. -->\n\n")
	page.printf("Every key and verb of the flow language. [The flow language](language.md) explains how they work together.\n\n")
	page.printf("[Top-level keys](#top-level-keys) · [Targets](#targets) · [Keys beside a verb](#keys-beside-a-verb) · [Verbs](#verbs)\n\n")
	page.printf("## Top-level keys\n\nKeys that start with `x-` are ignored. [Projects](suites.md#projects) lists the keys of `rpa.yaml`.\n\n")
	page.table(spec.FlowFields(), false)
	for _, field := range spec.FlowFields() {
		if field.Fields != nil {
			page.printf("### `%s`\n\n", field.Name)
			page.table(field.Fields, true)
		}
	}
	page.printf("## Targets\n\nA target is a selector, or a map with at most one of `selector`, `role`, `label`, `text`, `placeholder`, `test_id`, `alt` and `title`.\n\n")
	page.table(spec.TargetFields, true)
	page.printf("## Keys beside a verb\n\n")
	page.table(append(spec.StepFields(), spec.ResponseField()), true)
	var links []string
	for _, verb := range verbs {
		links = append(links, fmt.Sprintf("[%s](#%[1]s)", verb.Name))
	}
	page.printf("## Verbs\n\n%s\n\n", strings.Join(links, " · "))
	for _, verb := range verbs {
		page.verb(verb)
	}
	compareGolden(t, "../../docs/reference.md", strings.TrimSuffix(page.String(), "\n"))
}

type reference struct{ strings.Builder }

func (r *reference) printf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

func (r *reference) verb(verb spec.VerbDef) {
	r.printf("### %s\n\n%s\n\n```yaml\n- %s\n```\n\n", verb.Name, verb.Summary, strings.ReplaceAll(verb.Example, "\n", "\n  "))
	if len(verb.Fields) > 0 {
		r.table(verb.Fields, true)
	}
	var notes, choices []string
	for _, field := range verb.Fields {
		if field.Name == verb.Short && field.Place == spec.Keyed {
			notes = append(notes, fmt.Sprintf("A value that is no map stands for `%s`.", field.Name))
		}
		if slices.Contains(verb.OneOf, field.Name) {
			choices = append(choices, label(field, ""))
		}
	}
	if choices != nil {
		notes = append(notes, "It takes exactly one of: "+strings.Join(choices, ", ")+".")
	}
	if verb.Result != "" {
		notes = append(notes, "`as` stores "+verb.Result+".")
	}
	if notes != nil {
		r.printf("%s\n\n", strings.Join(notes, " "))
	}
}

func (r *reference) table(fields []spec.Field, nested bool) {
	r.printf("| Key | Type | Meaning | Example |\n|---|---|---|---|\n")
	for _, field := range fields {
		r.row(field, "")
		for _, inner := range field.Fields {
			// The members of extract's fields repeat the verb's own keys.
			if nested && (field.Type == spec.TypeObject || !slices.ContainsFunc(fields, func(f spec.Field) bool { return f.Name == inner.Name })) {
				r.row(inner, field.Name+map[bool]string{true: ".", false: ".*."}[field.Type == spec.TypeObject])
			}
		}
	}
	r.printf("\n")
}

var typeNames = map[spec.Type]string{
	spec.TypeText: "text", spec.TypeNumber: "number", spec.TypeInteger: "whole number", spec.TypeBoolean: "boolean",
	spec.TypeDuration: "duration", spec.TypeCondition: "expression", spec.TypeItems: "expression or list", spec.TypeTarget: "target",
	spec.TypeTargetList: "targets", spec.TypeTextList: "text or list", spec.TypeTextMap: "map of text", spec.TypeAny: "any",
	spec.TypeVars: "map", spec.TypeCode: "text", spec.TypeSchema: "JSON Schema", spec.TypeObject: "map", spec.TypeObjectMap: "map of maps",
}

func (r *reference) row(field spec.Field, prefix string) {
	const mostChoices = 8
	kind, meaning, example := typeNames[field.Type], field.Doc, ""
	if kind == "" {
		kind = "list"
	}
	if count := len(field.Choices); count > 0 && count <= mostChoices {
		kind = "`" + strings.Join(field.Choices, "`, `") + "`"
	}
	if field.Required {
		meaning += " Required."
	}
	if field.Default != nil {
		meaning += fmt.Sprintf(" Default: `%v`.", field.Default)
	}
	if field.Needs != "" && field.Needs != "target" {
		meaning += fmt.Sprintf(" Only with `%s`.", field.Needs)
	}
	if field.Excludes != nil {
		meaning += " Not with `" + strings.Join(field.Excludes, "` or `") + "`."
	}
	if field.Example != "" {
		example = "`" + field.Example + "`"
	}
	r.printf("| %s | %s | %s | %s |\n", label(field, prefix), kind, meaning, example)
}

func label(field spec.Field, prefix string) string {
	switch field.Place {
	case spec.Inline:
		return "a [target](#targets)'s keys"
	case spec.Bare:
		return "the value itself"
	case spec.Beside:
		return "`" + field.Name + "`, beside the verb"
	case spec.Keyed:
	}
	return "`" + prefix + field.Name + "`"
}
