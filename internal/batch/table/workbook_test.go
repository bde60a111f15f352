package table_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

const first = "Sheet1"

var heading = []any{"Item ID", "Name", "Amount"}

func fill(book *excelize.File, sheet string, rows ...[]any) error {
	_, err := book.NewSheet(sheet)
	for i, row := range rows {
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
	return err
}

func format(book *excelize.File, cell string, style excelize.Style) error {
	id, err := book.NewStyle(&style)
	return errors.Join(err, book.SetCellStyle(first, cell, cell, id))
}

func workbook(t *testing.T, build func(*excelize.File) error) string {
	t.Helper()
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "book.xlsx")
	if err := errors.Join(build(book), book.SaveAs(path), book.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWorkbookReadsAsItIsShown(t *testing.T) {
	path := workbook(t, func(book *excelize.File) error {
		return errors.Join(
			fill(book, "Notes", []any{"Ask Ada about", "name"}),
			fill(book, first, []any{"Orders"}, nil, heading,
				[]any{7, "Zoë, Ltd ", 1234.567},
				nil,
				[]any{123456789012345, time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC), 0.30000000000000004},
				[]any{"010", "merged", "12,50"},
				[]any{true}),
			format(book, "A4", excelize.Style{CustomNumFmt: new("000")}),
			format(book, "C4", excelize.Style{NumFmt: 3}),
			format(book, "A6", excelize.Style{Font: &excelize.Font{Bold: true}}),
			format(book, "B6", excelize.Style{NumFmt: 14}),
			book.MergeCell(first, "B7", "B8"))
	})
	wantValues(t, path, [][]any{
		{"007", "Zoë, Ltd", 1234.567}, {"123456789012345", "2026-01-02", 0.3}, {"010", "merged", 12.5}, {"TRUE", "merged", nil},
	})
}

func TestAWorkbookThatCouldMeanTwoThingsIsRefused(t *testing.T) {
	for want, change := range map[string]func(*excelize.File) error{
		`"Sheet1" and "April" both have`:         func(b *excelize.File) error { return fill(b, "April", heading) },
		"row 2 (sheet row 3): the row is hidden": func(b *excelize.File) error { return b.SetRowVisible(first, 3, false) },
		"the formula has no saved result":        func(b *excelize.File) error { return b.SetCellFormula(first, "C3", "C2*2") },
	} {
		wantRefusal(t, workbook(t, func(book *excelize.File) error {
			return errors.Join(fill(book, first, heading, []any{1, "a", 2}, []any{2, "b"}), change(book))
		}), want)
	}
}
