package report

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/csvcell"
	"github.com/rpa/rpa/pkg/result"
)

// The columns of rows.csv that stand before and after the outputs.
var (
	leadingColumns  = []string{"key", "status", "error"}
	trailingColumns = []string{"row", "flow"}
)

func hasRows(run *result.Run) bool {
	return slices.ContainsFunc(run.Flows, func(flow result.Flow) bool { return flow.Row != nil })
}

func rowOf(flow *result.Flow) int {
	if flow.Row == nil {
		return 0
	}
	return *flow.Row
}

func byFileAndRow(a, b result.Flow) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(rowOf(&a), rowOf(&b)), cmp.Compare(a.Repeat, b.Repeat))
}

func writeRows(w io.Writer, run *result.Run) error {
	rows := slices.DeleteFunc(slices.Clone(run.Flows), func(flow result.Flow) bool { return flow.Row == nil })
	slices.SortStableFunc(rows, byFileAndRow)
	outputs := outputNames(rows)

	anyMasked := slices.ContainsFunc(rows, func(flow result.Flow) bool { return len(flow.MaskedOutputs) > 0 })
	withMasked := func(cells []string, masked string) []string {
		if !anyMasked {
			return cells
		}
		return slices.Insert(cells, len(cells)-len(trailingColumns), csvcell.Text(masked))
	}

	table := csv.NewWriter(w)
	_ = table.Write(withMasked(rowsHeader(outputs), "masked outputs")) // The writer keeps its first error.
	for i := range rows {
		_ = table.Write(withMasked(rowCells(&rows[i], outputs), strings.Join(rows[i].MaskedOutputs, ", ")))
	}
	table.Flush()
	return table.Error()
}

func rowsHeader(outputs []string) []string {
	header := slices.Clone(leadingColumns)
	for _, name := range outputs {
		if lower := strings.ToLower(name); slices.Contains(leadingColumns, lower) || slices.Contains(trailingColumns, lower) {
			name = "outputs." + name
		}
		header = append(header, csvcell.Text(name))
	}
	return append(header, trailingColumns...)
}

func rowCells(flow *result.Flow, outputs []string) []string {
	key, why := "", flow.SkipReason
	if flow.Key != nil {
		key = *flow.Key
	}
	if flow.Error != nil {
		why = flow.Error.Message
	}
	cells := []string{csvcell.Text(key), csvcell.Text(flow.Status), csvcell.Text(why)}
	for _, name := range outputs {
		cells = append(cells, csvcell.Text(flow.Outputs[name]))
	}
	return append(cells, csvcell.Text(*flow.Row), csvcell.Text(flow.File))
}

// isRowsReport reports whether rows.csv is from an earlier run and so may be removed, or is a user's own file.
func isRowsReport(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	header, _ := bufio.NewReader(file).ReadString('\n')
	return strings.HasPrefix(header, strings.Join(leadingColumns, ",")+",") &&
		strings.HasSuffix(header, ","+strings.Join(trailingColumns, ",")+"\n")
}
