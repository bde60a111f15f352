package steps

import (
	"context"
	"maps"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

func writeVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name:    "write",
			Summary: "Write records to a CSV, xlsx, JSON or JSON Lines file. In a workbook, text stays text: zeros are kept, and nothing is a formula. It fails if a value holds a secret.",
			Example: `write: {path: orders.csv, rows: "${{ vars.orders }}"}`,
			Fields: []spec.Field{
				{
					Name: "path", Required: true, Format: spec.FormatTable, Example: "orders.csv",
					Doc: "The file, relative to the working directory. Its extension gives the format.",
				},
				{Name: "rows", Type: spec.TypeAny, Required: true, Doc: "A list of records.", Example: "[{id: 17, paid: true}]"},
				{
					Name: "append", Type: spec.TypeBoolean, Example: "true",
					Doc: "Add to the file instead of replacing it, in its own separator, encoding and line ends. A file that is not UTF-8 or UTF-16 takes only ASCII. This is safe across rows and workers.",
				},
			},
		},
		Run: builtin(runWrite, "path"),
	}
}

func runWrite(ctx context.Context, s *stepenv.Step) (any, error) {
	path, err := s.Flow.OutputPath(ctx, s.Spec.Args.Get("path"))
	if err != nil {
		return nil, err
	}
	rows, isList := s.Args["rows"].([]any)
	if !isList {
		rows = []any{s.Args["rows"]}
	}
	records := make([]map[string]any, len(rows))
	for i, row := range rows {
		record, isRecord := row.(map[string]any)
		if !isRecord {
			return nil, fault.Failed("rows must be a list of records, but holds %s", s.Run.Show(row)).WithHint("give each row named values, as in {id: 17}")
		}
		records[i] = record
	}
	if err := refuseSecrets(records, s); err != nil {
		return nil, err
	}
	table := outfile.Table{Columns: columnsOf(records, s), Records: records}
	if s.Args.Bool("append") {
		// A retry would add the rows twice.
		s.Page.Effects.Add()
		return nil, table.Append(path)
	}
	return nil, table.Write(path)
}

// refuseSecrets keeps secrets out of the file. Masking one instead would save wrong data with no sign of it.
func refuseSecrets(records []map[string]any, s *stepenv.Step) error {
	redactor := s.Run.Redactor.ForData()
	if redactor.Empty() {
		return nil
	}
	for i, record := range records {
		for _, column := range slices.Sorted(maps.Keys(record)) {
			if secret.Shows(redactor, []any{column, record[column]}) {
				return fault.Failed("row %d, column %q holds a secret's value, so nothing was written", i+1, column).With("value", s.Run.Show(record[column])).
					WithHint("leave the secret out of the rows; if the match is by chance, use a longer secret, or an input for a value that is not secret")
			}
		}
	}
	return nil
}

// columnsOf orders the columns, since Go's maps do not. It follows the map in the flow that has the most of their names.
func columnsOf(records []map[string]any, s *stepenv.Step) []string {
	named := map[string]bool{}
	for _, record := range records {
		for name := range record {
			named[name] = true
		}
	}
	var best []string
	var consider func(*spec.Value)
	consider = func(value *spec.Value) {
		var shared []string
		for _, entry := range value.Entries {
			if named[entry.Key] {
				shared = append(shared, entry.Key)
			}
		}
		if len(shared) > len(best) {
			best = shared
		}
		for _, entry := range value.Entries {
			consider(entry.Value)
		}
		for _, item := range value.Items {
			consider(item)
		}
	}
	consider(s.Spec.Args.Get("rows"))
	s.Flow.File.Walk(func(step *spec.Step) {
		for _, entry := range step.Args.Entries {
			consider(entry.Value)
		}
	})
	for _, name := range best {
		delete(named, name)
	}
	return append(best, slices.Sorted(maps.Keys(named))...)
}
