package outfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// The limits of a workbook, which are also those of one that is read.
const (
	maxWorkbookBytes = 100 << 20
	maxUnzippedBytes = 500 << 20
	maxColumns       = 1_000
	// maxTitleRows is how many rows may stand above a header.
	maxTitleRows = 30
)

// sheetLayout is what is needed to add rows to a sheet without reading it.
type sheetLayout struct {
	Header []string `json:"header"`
	// Rows is the number of the last row in use.
	Rows int `json:"rows"`
	// TextStyle is the Text number format, under which a cell stays text even when a person edits it.
	TextStyle int `json:"text_style"`
}

// saveWorkbook writes the records as rows of a sheet. Appending rewrites a workbook only if it is small or another program saved it last.
func (t Table) saveWorkbook(held *safefile.Held, path string, keep bool) error {
	if err := undoTornAppend(path); err != nil {
		return err
	}
	if len(t.Columns) > maxColumns {
		return fault.Failed("the rows have more than the limit of %d columns", maxColumns)
	}
	var old []byte
	if keep {
		done, err := t.appendInPlace(held, path)
		if done || err != nil {
			return err
		}
		if old, err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	content, err := t.prepareWorkbook(path, old)
	if err != nil {
		return err
	}
	sheet := readTail(bytes.NewReader(content), int64(len(content)))
	if sheet == nil {
		return fault.Failed("%s has too many parts or too long a header to append to", path).WithHint("write to a new file")
	}
	tail, err := t.newTail(sheet, path)
	if err != nil {
		return err
	}
	return held.Replace(append(content[:sheet.offset], tail...))
}

// appendInPlace reports false for a file that needs prepareWorkbook first.
func (t Table) appendInPlace(held *safefile.Held, path string) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	info, err := file.Stat()
	var sheet *sheetTail
	if err == nil {
		sheet = readTail(file, info.Size())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return false, err
	}
	if info.Size() > maxWorkbookBytes {
		return false, fault.Failed("%s is larger than the limit of %d MB", path, maxWorkbookBytes>>20).WithHint("write to a new file")
	}
	if sheet == nil || t.missingColumn(sheet.Header) != "" {
		return false, nil
	}
	tail, err := t.newTail(sheet, path)
	if err != nil {
		return false, err
	}
	return true, replaceTail(held, path, sheet, tail)
}

// missingColumn names a column that has no place of its own in the header, or gives "".
func (t Table) missingColumn(header []string) string {
	var places []int
	for _, column := range t.Columns {
		place := dialect{header: header}.column(column)
		if place < 0 || slices.Contains(places, place) {
			return strconv.Quote(column)
		}
		places = append(places, place)
	}
	return ""
}

// prepareWorkbook gives the old workbook, or a new one, with a header and laid out for appending.
func (t Table) prepareWorkbook(path string, old []byte) (_ []byte, err error) {
	damaged := fault.Failed("%s is not a workbook that can be opened: it is damaged, has a password, or is too large", path).
		WithHint("nothing was written. Save it again as .xlsx with no password, or write to a new file")
	// The library indexes by numbers that it reads from the file.
	defer func() {
		if recover() != nil {
			err = damaged
		}
	}()
	book := excelize.NewFile()
	if len(old) > 0 {
		if book, err = excelize.OpenReader(bytes.NewReader(old), excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes}); err != nil {
			return nil, damaged
		}
	}
	defer func() { _ = book.Close() }()
	name, layout, err := t.chooseSheet(book, path)
	if err != nil {
		return nil, err
	}
	const textFormat, columnWidth = 49, 18
	if layout.TextStyle, err = book.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return nil, damaged
	}
	if layout.Rows == 0 && len(t.Columns) > 0 {
		last, _ := excelize.ColumnNumberToName(len(t.Columns))
		layout.Header, layout.Rows = t.Columns, 1
		if err := errors.Join(book.SetSheetRow(name, "A1", &t.Columns), book.SetColWidth(name, "A", last, columnWidth)); err != nil {
			return nil, err
		}
	}
	// The stated size of the sheet would go stale, so it is removed. A mark in its place tells this sheet's part from the others.
	if book.SetSheetDimension(name, sheetMark) != nil {
		return nil, damaged
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return moveSheetLast(saved.Bytes(), layout)
}

// chooseSheet takes the first visible sheet that has the columns, or else the first one if it is empty.
func (t Table) chooseSheet(book *excelize.File, path string) (string, sheetLayout, error) {
	first, firstHeader := "", []string(nil)
	for _, name := range book.GetSheetList() {
		rows, err := book.GetRows(name, excelize.Options{RawCellValue: true})
		if visible, _ := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		if first == "" {
			first = name
		}
		for _, row := range rows[:min(len(rows), maxTitleRows)] {
			if t.missingColumn(row) == "" {
				return name, sheetLayout{Header: row, Rows: len(rows)}, nil
			}
			if name == first && len(row) > len(firstHeader) {
				firstHeader = row
			}
		}
		if name == first && len(rows) > 0 && firstHeader == nil {
			firstHeader = []string{}
		}
	}
	if first != "" && firstHeader == nil {
		return first, sheetLayout{}, nil
	}
	return "", sheetLayout{}, fault.Failed("%s has no column %s to append to", path, t.missingColumn(firstHeader)).
		With("columns", strings.Join(firstHeader, ", ")).WithHint("write to a new file, or add the column to this one's header")
}

// newTail gives the bytes that replace the end of the file, with the records added.
func (t Table) newTail(sheet *sheetTail, path string) ([]byte, error) {
	columns := make([]string, len(sheet.Header))
	used := make([]bool, len(columns))
	for _, column := range t.Columns {
		place := dialect{header: sheet.Header}.column(column)
		columns[place], used[place] = column, true
	}
	var rows bytes.Buffer
	for i, record := range t.Records {
		number := sheet.Rows + 1 + i
		fmt.Fprintf(&rows, `<row r="%d">`, number)
		for place, column := range columns {
			if !used[place] || record[column] == nil {
				continue
			}
			name, _ := excelize.CoordinatesToCellName(place+1, number)
			if !writeCell(&rows, name, record[column], sheet.TextStyle) {
				return nil, fault.Failed("row %d, column %q is longer than the %d characters that a cell holds", i+1, column, excelize.TotalCellChars).
					WithHint("nothing was written. Shorten it, or write a .csv or .jsonl file")
			}
		}
		rows.WriteString("</row>")
	}
	if sheet.Rows+len(t.Records) > excelize.TotalRows || int(sheet.Size)+rows.Len() > maxUnzippedBytes {
		return nil, fault.Failed("%s would pass the limit of %d rows or %d MB of cells", path, excelize.TotalRows, maxUnzippedBytes>>20).WithHint("write to a new file")
	}
	return sheet.with(rows.Bytes(), len(t.Records)), nil
}

// needsEscape is what XML cannot hold, and text that a spreadsheet would take for its escape of that, _x0000_.
var needsEscape = lazy.Regexp(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|_x[[:xdigit:]]{4}`)

// writeCell never writes a formula. It reports false for a text that is too long.
func writeCell(out *bytes.Buffer, name string, value any, textStyle int) bool {
	// A spreadsheet keeps 15 digits, so a longer whole number is written as text.
	const tooManyDigits = 1e15
	text, isText := value.(string)
	if !isText {
		text = jsonvalue.JSON(value)
	}
	switch value := value.(type) {
	case bool:
		fmt.Fprintf(out, `<c r="%s" t="b"><v>%d</v></c>`, name, map[bool]int{true: 1}[value])
		return true
	case int, float64:
		if number, err := strconv.ParseFloat(text, 64); err == nil && -tooManyDigits < number && number < tooManyDigits {
			fmt.Fprintf(out, `<c r="%s"><v>%s</v></c>`, name, text)
			return true
		}
	}
	escaped := needsEscape().ReplaceAllStringFunc(text, func(found string) string {
		runes := []rune(found)
		return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
	})
	fmt.Fprintf(out, `<c r="%s" s="%d" t="inlineStr"><is><t xml:space="preserve">`, name, textStyle)
	_ = xml.EscapeText(out, []byte(escaped)) // Writing to memory cannot fail.
	out.WriteString("</t></is></c>")
	return len(utf16.Encode([]rune(text))) <= excelize.TotalCellChars
}
