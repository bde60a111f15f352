package outfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openBook also checks every part against its checksum.
func openBook(t testing.TB, path string) *excelize.File {
	t.Helper()
	content, err := ReadWhole(path)
	check(t, err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	check(t, err)
	for _, part := range archive.File {
		_, err := readPart(part)
		check(t, err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(content))
	check(t, err)
	return book
}

func rowsOf(t testing.TB, path, sheet string) [][]string {
	t.Helper()
	rows, err := openBook(t, path).GetRows(sheet)
	check(t, err)
	return rows
}

func oneRow(id string) Table {
	return Table{Columns: []string{"id"}, Records: []map[string]any{{"id": id}}}
}

// largeBook makes a workbook that is appended to in place, and gives its number of rows with the header.
func largeBook(t testing.TB) (path string, rows int) {
	path, random := filepath.Join(t.TempDir(), "large.xlsx"), rand.NewChaCha8([32]byte{})
	table := Table{Columns: []string{"id"}}
	for range 40 {
		noise := make([]byte, smallWorkbook/32)
		_, _ = random.Read(noise)
		table.Records = append(table.Records, map[string]any{"id": fmt.Sprintf("%x", noise)})
	}
	check(t, table.Write(path))
	return path, len(table.Records) + 1
}

func TestAWorkbookKeepsTextAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.XLSX")
	texts := []string{"00017", "=1+1", "+44 20", "@a", " <a> & b ", "a\x01b\r\nc", "_x0041_x0042_", "日本 😀", "1e5", "</sheetData><row r=\"9\">"}
	table, want := Table{Columns: []string{"=text", "other"}}, [][]string{{"=text", "other"}}
	others := []any{17, -12.5, true, 12345678901234567, []any{1, "a"}}
	shown := []string{"17", "-12.5", "TRUE", "12345678901234567", `[1,"a"]`}
	for i, text := range texts {
		table.Records, want = append(table.Records, map[string]any{"=text": text}), append(want, []string{text})
		if i < len(others) {
			table.Records[i]["other"], want[i+1] = others[i], append(want[i+1], shown[i])
		}
	}
	check(t, oneRow("replaced").Write(path))
	check(t, table.Write(path))
	if got := rowsOf(t, path, "Sheet1"); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	book := openBook(t, path)
	for cell, want := range map[string]excelize.CellType{
		"A1": excelize.CellTypeSharedString, "A2": excelize.CellTypeInlineString, "A3": excelize.CellTypeInlineString,
		"B2": excelize.CellTypeUnset, "B4": excelize.CellTypeBool, "B5": excelize.CellTypeInlineString,
	} {
		kind, _ := book.GetCellType("Sheet1", cell)
		if formula, _ := book.GetCellFormula("Sheet1", cell); kind != want || formula != "" {
			t.Errorf("%s has type %d and formula %q", cell, kind, formula)
		}
	}
}

func TestAppendingToAWorkbookThatAPersonMade(t *testing.T) {
	path, book := filepath.Join(t.TempDir(), "paid.xlsx"), excelize.NewFile()
	_, err := book.NewSheet("Paid")
	check(t, err)
	for _, err := range []error{
		book.SetCellFormula("Sheet1", "A1", "SUM(Paid!A:A)"), book.SetCellStr("Paid", "A1", "Payments"),
		book.SetSheetRow("Paid", "A3", &[]string{"Total", "Note", " ID "}), book.SetSheetRow("Paid", "A4", &[]any{5, "old", "001"}),
		book.SetRowHeight("Paid", 30, 40), book.MergeCell("Paid", "A1", "C1"), book.SaveAs(path),
	} {
		check(t, err)
	}
	row := Table{Columns: []string{"id", "total"}, Records: []map[string]any{{"id": "002", "total": 7}}}
	check(t, row.Append(path))
	check(t, oneRow("003").Append(path))
	// The person saves it again between two runs.
	book = openBook(t, path)
	check(t, book.SetCellStr("Paid", "C7", "typed"))
	check(t, book.SaveAs(path))
	check(t, oneRow("004").Append(path))
	want := [][]string{{"Payments"}, nil, {"Total", "Note", " ID "}, {"5", "old", "001"}, {"7", "", "002"}, {"", "", "003"}, {"", "", "typed"}, {"", "", "004"}}
	if got := rowsOf(t, path, "Paid"); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	book = openBook(t, path)
	merged, _ := book.GetMergeCells("Paid")
	if formula, _ := book.GetCellFormula("Sheet1", "A1"); formula != "SUM(Paid!A:A)" || len(merged) != 1 {
		t.Errorf("the formula is %q, and %d cells are merged", formula, len(merged))
	}
}

func TestARefusedAppendLeavesTheWorkbookAlone(t *testing.T) {
	dir := t.TempDir()
	good, bad := filepath.Join(dir, "good.xlsx"), filepath.Join(dir, "bad.xlsx")
	check(t, oneRow("1").Append(good))
	check(t, os.WriteFile(bad, []byte("id\n1\n"), 0o600))
	for _, c := range []struct {
		path  string
		table Table
		want  string
	}{
		{good, Table{Columns: []string{"name"}, Records: []map[string]any{{"name": "a"}}}, `no column "name"`},
		{good, oneRow(strings.Repeat("a", 32768)), "longer than the 32767"},
		{bad, oneRow("2"), "not a workbook"},
	} {
		before, _ := os.ReadFile(c.path)
		err := c.table.Append(c.path)
		if after, _ := os.ReadFile(c.path); err == nil || !strings.Contains(err.Error(), c.want) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and no change", err, c.want)
		}
	}
}

func TestManyWorkersAppendToAWorkbook(t *testing.T) {
	large, rows := largeBook(t)
	before, err := os.Stat(large)
	check(t, err)
	for path, rows := range map[string]int{large: rows, filepath.Join(t.TempDir(), "new.xlsx"): 1} {
		var workers sync.WaitGroup
		var want []string
		for i := range 24 {
			want = append(want, strconv.Itoa(100+i))
			workers.Go(func() {
				if err := oneRow(strconv.Itoa(100 + i)).Append(path); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		if got := slices.Sorted(slices.Values(slices.Concat(rowsOf(t, path, "Sheet1")[rows:]...))); !slices.Equal(got, want) {
			t.Errorf("%s has %q", path, got)
		}
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			t.Errorf("files were left beside it: %v", files)
		}
	}
	if after, err := os.Stat(large); err != nil || !os.SameFile(before, after) {
		t.Error("the large workbook was rewritten", err)
	}
}

func TestAnAppendThatWasCutOffIsUndone(t *testing.T) {
	path, rows := largeBook(t)
	original, err := os.ReadFile(path)
	check(t, err)
	sheet := readTail(bytes.NewReader(original), int64(len(original)))
	tail, err := oneRow("cut").newTail(sheet, path)
	check(t, err)
	cutOff := func(written int) {
		check(t, os.WriteFile(path, original, 0o600))
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		check(t, err)
		_, err = saveUndo(file, sheet, tail)
		check(t, err)
		_, err = file.WriteAt(tail[:written], sheet.offset)
		check(t, err)
		check(t, file.Close())
	}
	for written, want := range map[int]string{0: "next", 1: "next", len(tail) / 2: "next", len(tail) - 1: "next", len(tail): "cut next"} {
		cutOff(written)
		check(t, oneRow("next").Append(path))
		if got := strings.Join(slices.Concat(rowsOf(t, path, "Sheet1")[rows:]...), " "); got != want {
			t.Errorf("after %d of %d bytes: got %q, want %q", written, len(tail), got, want)
		}
	}
	// Another workbook that has taken the name since is not touched.
	cutOff(10)
	other := bytes.Repeat([]byte("x"), len(original))
	check(t, os.WriteFile(path, other, 0o600))
	if content, err := ReadWhole(path); err != nil || !bytes.Equal(content, other) {
		t.Error("the other file was changed", err)
	}
}

func BenchmarkAppendToWorkbook(b *testing.B) {
	for _, size := range []int{100, 10_000, 100_000, 500_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			path, table := filepath.Join(b.TempDir(), "paid.xlsx"), Table{Columns: []string{"id", "name", "total"}}
			for i := range size {
				table.Records = append(table.Records, map[string]any{"id": fmt.Sprintf("%08d", i), "name": fmt.Sprint("Supplier ", i*7919%1000), "total": float64(i) / 4})
			}
			check(b, table.Write(path))
			table.Records = slices.Clone(table.Records[:1])
			for b.Loop() {
				check(b, table.Append(path))
			}
		})
	}
}
