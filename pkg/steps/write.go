package steps

import "github.com/rpa/rpa/pkg/spec"

func writeVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "write",
			Summary: "Write records to a CSV, JSON or JSON Lines file.",
			Example: `write: {path: orders.csv, rows: "${{ vars.orders }}"}`,
			Fields: []spec.Field{
				{
					Name: "path", Required: true, Format: spec.FormatTable, Example: "orders.csv",
					Doc: "The file, relative to the working directory. Its extension gives the format.",
				},
				{Name: "rows", Type: spec.TypeAny, Required: true, Doc: "A list of records.", Example: "[{id: 17, paid: true}]"},
				{
					Name: "append", Type: spec.TypeBoolean, Example: "true",
					Doc: "Add to the file instead of replacing it. This is safe across rows and workers.",
				},
			},
		},
	}
}
