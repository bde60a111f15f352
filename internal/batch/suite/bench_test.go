package suite_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// BenchmarkCheckRows reads and checks a table whose only mistake is in its last row.
func BenchmarkCheckRows(b *testing.B) {
	for _, format := range []struct {
		name   string
		encode func([][]string) ([]byte, error)
	}{{"csv", asCSV}, {"xlsx", asWorkbook}} {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(format.name, "/", size), func(b *testing.B) {
				rows := [][]string{{"ID", "Name", "Amount", "Notes"}}
				for i := range size - 1 {
					rows = append(rows, []string{fmt.Sprintf("%07d", i), fmt.Sprint("Customer ", i), fmt.Sprint(i, ".50"), "call, then write"})
				}
				content, err := format.encode(append(rows, []string{"last", "", "many", ""}))
				if err != nil {
					b.Fatal(err)
				}
				in(b, files{"pay.yaml": pay, "big." + format.name: string(content)})
				for b.Loop() {
					if _, err := try(b.Context(), &scripted{}, suite.Options{Data: "big." + format.name}); err == nil || !strings.Contains(err.Error(), fmt.Sprint(": row ", size)) {
						b.Fatalf("got %v, want the last row refused", err)
					}
				}
			})
		}
	}
}

func asCSV(rows [][]string) ([]byte, error) {
	var content bytes.Buffer
	err := csv.NewWriter(&content).WriteAll(rows)
	return content.Bytes(), err
}

func asWorkbook(rows [][]string) ([]byte, error) {
	book := excelize.NewFile()
	var content bytes.Buffer
	var err error
	for i := range rows {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i]))
	}
	err = errors.Join(err, book.Write(&content), book.Close())
	return content.Bytes(), err
}

// heapMeter passes each row at once, with a result of ten steps, and measures the heap at the first row and the last.
type heapMeter struct {
	rows        int
	first, last uint64
}

func (*heapMeter) Prepare(*spec.Flow) error { return nil }

func (w *heapMeter) Run(ctx context.Context, j job.Job) result.Flow {
	if j.Row == 1 || j.Row == w.rows {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		w.first, w.last = w.last, memory.HeapAlloc
	}
	return result.Flow{Status: send(ctx, j, result.Passed), Outputs: j.Inputs, Steps: make([]result.Step, 10)}
}

// BenchmarkScheduleRows is the cost of the schedule and the journal alone, with no browser.
func BenchmarkScheduleRows(b *testing.B) {
	for _, size := range []int{500, 5_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			rows := []byte("id\n")
			for i := range size {
				rows = fmt.Appendln(rows, i)
			}
			in(b, files{"pay.yaml": pay, "pay.csv": string(rows)})
			runner := &heapMeter{rows: size}
			for b.Loop() {
				if outcome := run(b, runner, suite.Options{Again: true}); outcome.Status != result.Passed {
					b.Fatalf("the run ended as %s", outcome.Status)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*size), "ms/row")
			b.ReportMetric((float64(runner.last)-float64(runner.first))/float64(size), "held-B/row")
		})
	}
}
