package suite_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/suite"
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
