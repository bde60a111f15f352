package table

import (
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/suggest"
)

// Records reads a file's content for a flow to look at, and not to run. So it may have no rows, and rows that look like
// totals or are hidden are kept, with a warning. Without wanted names, it reads all columns.
func Records(path string, content []byte, sheet string, wanted []string) (records []any, warnings []string, _ error) {
	t := newTable(path, sheet, wanted)
	if err := t.parseKeepingAll(content); err != nil {
		return nil, nil, err
	}
	if len(wanted) == 0 && t.otherSheet != "" {
		return nil, nil, t.refuse("several sheets have data, %q among them", t.otherSheet).WithHint("choose one with sheet, or name the columns to read with columns")
	}
	if len(wanted) == 0 && len(t.Others) > 0 {
		return Records(path, content, sheet, distinct(t.Others))
	}
	if at := slices.Index(t.Columns, ""); at >= 0 && len(t.Rows)+len(t.Others) > 0 {
		return nil, nil, t.refuse("there is no column %q", wanted[at]).WithHint("%s", suggest.Hint(wanted[at], t.Others, "its other columns are"))
	}
	if len(t.Rows)+len(t.Others) == 0 && strings.Join(t.Columns, "") == "" {
		t.Warnings = append(t.Warnings, path+": the table is empty")
	}
	records = make([]any, len(t.Rows))
	for i, row := range t.Rows {
		record := make(map[string]any, len(wanted))
		for column, cell := range row.Cells {
			if record[wanted[column]] = cell.Text; t.typed && (cell.value != nil || cell.null) {
				record[wanted[column]] = cell.value
			}
		}
		records[i] = record
	}
	return records, t.Warnings, nil
}

func (t *Table) parseKeepingAll(content []byte) error {
	read, _, err := t.reader()
	if t.keepsAll = true; err != nil {
		return err
	}
	return read(content)
}

// distinct keeps the first of the names that Fold makes equal.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		again := seen[Fold(name)]
		seen[Fold(name)] = true
		return again
	})
}

// doubt refuses a line that may not be a row. Records keeps the line, and warns of the first.
func (t *Table) doubt(refusal error) error {
	if refusal == nil || !t.keepsAll {
		return refusal
	}
	if !t.doubted {
		t.doubted, t.Warnings = true, append(t.Warnings, refusal.Error()+"; it is among the rows")
	}
	return nil
}
