package table_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/table"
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

func TestNumbersAndDatesAsExcelShowsThem(t *testing.T) {
	cases := []struct {
		value  float64
		format any
		want   string
	}{
		{1.005, "0.00", "1.01"}, {-1.005, 2, "-1.01"}, {1.004, 2, "1.00"}, {1.005, "0.000", "1.005"}, {1.255, `0.00" kg"`, "1.26 kg"},
		{1024.995, 4, "1,025.00"}, {0.145, 9, "15%"}, {0.01005, 10, "1.01%"}, {1.005, 0, "1.005"}, {2.5, 1, "3"},
		{46024, 31, "2026-01-02"}, {46024, 57, "2026-01-02"}, {46024, 36, "2026-01-02"}, {0.5, 32, "12:00"}, {46024.75, 55, "2026-01-02 18:00"},
		{46024, `yyyy"年"m"月"d"日"`, "2026年1月2日"},
	}
	var want [][]any
	path := workbook(t, func(book *excelize.File) error {
		err := fill(book, first, heading)
		for i, c := range cases {
			cell, style := fmt.Sprint("B", i+2), excelize.Style{NumFmt: 1, Font: &excelize.Font{Size: float64(10 + i)}}
			if code, custom := c.format.(string); custom {
				style.CustomNumFmt = &code
			}
			err = errors.Join(err, book.SetCellFloat(first, cell, c.value, -1, 64), format(book, cell, style))
			if id, builtIn := c.format.(int); builtIn {
				// The library does not write the East Asian ids itself.
				book.Styles.CellXfs.Xf[len(book.Styles.CellXfs.Xf)-1].NumFmtID = &id
			}
			want = append(want, []any{nil, c.want, nil})
		}
		return err
	})
	wantValues(t, path, want)
}

// editedWorkbook has the heading, and then rows that are given as XML, as other programs write them.
func editedWorkbook(t *testing.T, rows string, recalculate bool) string {
	t.Helper()
	return workbook(t, func(book *excelize.File) error {
		const part = "xl/worksheets/sheet1.xml"
		xml := `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row r="1">`
		for i, name := range append(heading, "Other") {
			xml += fmt.Sprintf(`<c r="%c1" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+i, name)
		}
		book.Sheet.Delete(part)
		book.Pkg.Store(part, []byte(xml+`</row><row r="2"><c r="A2"><v>1</v></c><c r="C2"><v>5</v></c></row>`+rows+`</sheetData></worksheet>`))
		return book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &recalculate})
	})
}

func TestWhatAWorkbookHoldsInPlaceOfAValue(t *testing.T) {
	gaps := ""
	for line := 3; line < 40; line++ {
		gaps += fmt.Sprintf(`<row r="%[1]d"><c r="A%[1]d"><v>%[1]d</v></c></row>`, line)
	}
	for rows, want := range map[string]string{
		gaps + `<row r="40"><c r="A40"><v>9</v></c><c r="C40"><f>C2*2</f><v/></c></row>`: "cell C40: the formula has no saved result",
		`<row r="90"><c r="A90"><f t="shared" si="0"/></c></row>`:                        "cell A90: the formula has no saved result",
		`<row r="3"><c r="C3"><f>C2*2</f><v>0</v></c></row>`:                             "cell C3: the formula has no saved result",
		`<row r="3"><c r="B3" t="e"><v>#new</v></c></row>`:                               "#new is a spreadsheet's error",
		`<row r="3"><c r="A3"><v>2</v></c><c r="C3"><f>SUM(C2:C2)</f><v>5</v></c></row>`: "cell C3 adds up its column",
	} {
		wantRefusal(t, editedWorkbook(t, rows, true), want)
	}
	const fine = `<row r="3"><c r="A3"><f>SUM(C2:C3)</f><v>5</v></c><c r="B3" t="str"><f>""</f><v></v></c><c r="C3"><f>C2-5</f><v>0</v></c><c r="D3"><f>C2</f></c></row>`
	for _, recalculate := range []bool{true, false} {
		wantValues(t, editedWorkbook(t, fine, recalculate), [][]any{{"1", nil, 5}, {"5", nil, 0}})
	}
}

func TestASecondSheetIsNamedAndCanBeChosen(t *testing.T) {
	path := workbook(t, func(book *excelize.File) error {
		return errors.Join(fill(book, first, heading, []any{1, "a", 2}), fill(book, "April", heading[:2], []any{2, "b"}), fill(book, "Empty"))
	})
	if read, err := table.Read(path, "", names); err != nil || len(read.Warnings) != 1 || !strings.Contains(read.Warnings[0], `"April" has data too`) {
		t.Errorf("got %+v, %v", read, err)
	}
	if read, err := table.Read(path, "april", names); err != nil || read.Warnings != nil || read.Rows[0].Cells[1].Text != "b" {
		t.Errorf("got %+v, %v", read, err)
	}
	if _, err := table.Read(path, "Apirl", names); err == nil || fault.From(err).Hint != "did you mean April?" {
		t.Errorf("got %v", err)
	}
}
