package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// extractTable reads a table of 5 columns, checks every cell, and gives the extract step's milliseconds.
func extractTable(tb testing.TB, rows int) int64 {
	tb.Helper()
	var table strings.Builder
	for row := range rows {
		fmt.Fprintf(&table, "<tr><td>a%[1]d<td>b%[1]d<td>c%[1]d<td>d%[1]d<td>e%[1]d", row)
	}
	var fields []string
	for i, name := range "abcde" {
		fields = append(fields, fmt.Sprintf(`%c: "td:nth-child(%d)"`, name, i+1))
	}
	outcome := flowtest.Run(tb, flowtest.Serve(tb, flowtest.Pages{"/": "<table>" + table.String()}), `
timeout: 5m
steps:
  - goto: /
  - {extract: {selector: tr, all: true, fields: {`+strings.Join(fields, ", ")+`}}, as: rows}
outputs: {rows: "${{ vars.rows }}"}`).Passes()
	records, _ := outcome.Outputs["rows"].([]any)
	if len(records) != rows {
		tb.Fatalf("%d records, want %d", len(records), rows)
	}
	for row, record := range records {
		if want := fmt.Sprintf("map[a:a%[1]d b:b%[1]d c:c%[1]d d:d%[1]d e:e%[1]d]", row); fmt.Sprint(record) != want {
			tb.Fatalf("record %d is %v", row, record)
		}
	}
	return outcome.Steps[1].DurationMS
}

func TestLongTableKeepsItsOrder(t *testing.T) {
	t.Parallel()
	extractTable(t, 1100)
}

func BenchmarkExtract(b *testing.B) {
	var short, long int64
	for b.Loop() {
		short += extractTable(b, 100)
		long += extractTable(b, 1000)
	}
	b.ReportMetric(float64(long)/float64(b.N), "ms/1000-records")
	b.ReportMetric(float64(long)/float64(short), "times-100-records")
}
