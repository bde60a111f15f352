package queue

import (
	"cmp"
	"slices"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/table"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// rowValues gives the cells of each row in doubt that has no key, by the row's number, so that a person can look it up on the site.
// It gives none where the table may have changed since the run read it, as they could be another row's.
func (q *Queue) rowValues(run *store.Run, flow *catalog.Flow, secrets map[string]any, outcome *result.Run) map[int]map[string]any {
	if outcome == nil {
		return nil
	}
	values := map[int]map[string]any{}
	for _, row := range outcome.Flows {
		if row.Status == result.InDoubt && row.Row != nil && row.Key == nil {
			values[*row.Row] = map[string]any{}
		}
	}
	if len(values) == 0 {
		return nil
	}
	var names []string
	for _, input := range flow.Spec.Inputs {
		names = append(names, input.Name)
	}
	own := cmp.Or(flow.Spec.Data, &spec.Data{})
	read, err := table.Read(cmp.Or(q.tablePath(run), own.File), own.Sheet, names)
	if err != nil || len(read.Rows) != len(outcome.Flows) || rowNumbersChanged(run, flow) {
		return nil
	}
	for row, shown := range values {
		cells := map[string]any{}
		for i, cell := range read.Rows[row-1].Cells {
			if !cell.Empty() {
				cells[names[i]] = cell.Text
			}
		}
		known := q.Catalog.Redactor(flow, secrets, cells)
		for name, value := range cells {
			if !slices.Contains(flow.Secret, name) && !secret.Shows(known, value) {
				shown[name] = shortened(value)
			}
		}
	}
	return values
}
