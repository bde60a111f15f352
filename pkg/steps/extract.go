package steps

import (
	"context"

	"github.com/rpa/rpa/internal/exec/extract"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/model/goal"
	"github.com/rpa/rpa/pkg/spec"
)

func extractVerb() Verb {
	fields := []spec.Field{optionalTarget("The element to read.")}
	for _, field := range readingFields(recordFields()) {
		field.Needs = "target"
		fields = append(fields, field)
	}
	return Verb{
		Def: spec.VerbDef{
			Name:    "extract",
			Summary: "Read text, an attribute or records from the page, or ask the model about it. It is never healed.",
			Example: "extract: {selector: .total, type: number}\nas: total",
			OneOf:   []string{"target", "ask"},
			Result:  "what was read",
			Fields: append(fields,
				spec.Field{
					Name: "scroll", Type: spec.TypeBoolean, Needs: "all", Example: "true",
					Doc: "Scroll a virtual or endless list from its top to its end, and read every row in order.",
				},
				spec.Field{Name: "ask", Doc: "A question in words, which the model answers from the page.", Example: "What is the delivery date?"},
				spec.Field{
					Name: "schema", Type: spec.TypeSchema, Needs: "ask", Example: "{type: string}",
					Doc: "A JSON Schema that the answer must fit.",
				},
			),
		},
		Run: builtin(runExtract),
	}
}

// recordFields are the keys of one member of fields, which may have fields of its own.
func recordFields() []spec.Field {
	record := append([]spec.Field{
		optionalTarget("The element to read, inside the match. Without one, the match itself is read."),
		{Name: "optional", Type: spec.TypeBoolean, Doc: "Give null where the element is absent.", Example: "true"},
	}, readingFields(nil)...)
	record[len(record)-1].Fields = record
	return record
}

// readingFields say how a match is read. The last of them is fields, whose members have the keys in record.
func readingFields(record []spec.Field) []spec.Field {
	return []spec.Field{
		{Name: "attr", Doc: "Read this attribute instead of the text. Hidden elements count too.", Example: "href"},
		{
			Name: "all", Type: spec.TypeBoolean, Example: "true",
			Doc: "Give a list with every match. It is empty where nothing matches on the settled page.",
		},
		{
			Name: "type", Choices: []string{"string", "number", "boolean"}, Default: "string", Example: "number",
			Doc: "What to turn the text into. A number is read by `browser.locale`, without its currency sign.",
		},
		{
			Name: "pattern", Format: spec.FormatPattern, Example: "'Order (\\d+)'",
			Doc: "A regular expression. Its first group is kept, or the whole match where it has none.",
		},
		{
			Name: "fields", Type: spec.TypeObjectMap, Excludes: []string{"attr", "type", "pattern"}, Example: "{name: .name, price: {selector: .price, type: number}}",
			Doc:    "Give a record for each match. Each name has a selector or an extract of its own, relative to the match.",
			Fields: record,
		},
	}
}

func runExtract(ctx context.Context, s *stepenv.Step) (any, error) {
	if s.Args.Has("ask") {
		return goal.Ask(ctx, s, s.Args.Text("ask"), s.Args["schema"])
	}
	value, err := extract.Run(ctx, s)
	if items, isList := value.([]any); err == nil && isList && len(items) == 0 {
		err = s.ConfirmAbsent(ctx, s.Args.Target("target").Target)
	}
	return value, err
}
