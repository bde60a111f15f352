package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

const maxUnzippedBytes = 500 << 20

// sheet is one tab of a workbook.
type sheet struct {
	*Table
	book *excelize.File
	name string
	// hidden and stored describe the line that was read last.
	hidden bool
	stored []storedCell
	// dates says which styles show a date.
	dates []bool
}

func (t *Table) readWorkbook(data []byte) (err error) {
	t.unit = "sheet row"
	// The library indexes by numbers that it reads from the file.
	defer func() {
		if recover() != nil {
			err = t.damaged()
		}
	}()
	// A date with no format of its own is shown by the reader's locale, so it gets the one spelling that is certain.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return t.damaged()
	}
	defer func() { _ = book.Close() }()
	s, head, err := t.chooseSheet(book)
	if err != nil || s == nil {
		return err
	}
	places, err := t.readGrid(s.checkedLines(head), head, func(line Row) error {
		if s.hidden {
			return t.doubt(t.refuseNext(line.Line, "the row is hidden or filtered out, so it is not clear whether it should run").
				WithHint("show all rows, or copy the visible ones to a new workbook"))
		}
		return t.doubt(s.refuseSumFormula(line))
	})
	if err != nil {
		return err
	}
	t.markAmbiguousNumbers(false)
	// Finding merged cells loads the whole sheet, so it is skipped where there are none.
	if !bytes.Contains(sheetXML(book, s.name), []byte("mergeCell ")) {
		return nil
	}
	return s.spreadMerged(places)
}

func (t *Table) damaged() error {
	return t.refuse("this is not a workbook that can be opened: it is damaged, has a password, or unpacks to more than %d MB", maxUnzippedBytes>>20).
		WithHint("save it again as .xlsx with no password, or as CSV UTF-8")
}

// chooseSheet takes the sheet that was asked for, or else the visible one with the most wanted columns.
func (t *Table) chooseSheet(book *excelize.File) (*sheet, header, error) {
	names, dates := book.GetSheetList(), dateStyles(book)
	if t.sheet != "" {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(t.sheet)) })
		if at < 0 {
			return nil, header{}, t.refuse("there is no sheet %q", t.sheet).WithHint("%s", suggest.Hint(t.sheet, names, "the sheets are"))
		}
		s := &sheet{Table: t, book: book, name: names[at], dates: dates}
		return s, t.findHeader(s.lines), nil
	}
	var best, tied *sheet
	var head header
	var withData []string
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s := &sheet{Table: t, book: book, name: name, dates: dates}
		next := t.findHeader(s.lines)
		switch {
		case next.width == 0:
			continue
		case best == nil || next.matches > head.matches:
			best, tied, head = s, nil, next
		case next.matches == head.matches && next.matches > 0:
			tied = s
		}
		withData = append(withData, name)
	}
	if tied != nil {
		return nil, head, t.refuse("the sheets %q and %q both have the flow's columns", best.name, tied.name).WithHint(sheetHint)
	}
	for _, name := range withData {
		if name != best.name {
			t.otherSheet = name
			t.Warnings = append(t.Warnings, fmt.Sprintf("%s: the sheet %q has data too, but only %q is read; %s", t.Path, name, best.name, sheetHint))
		}
	}
	return best, head, nil
}

const sheetHint = "choose one with --sheet, or with sheet in the flow's data or read step"

// lines reads the sheet twice in step: as it is shown, and as it is stored.
func (s *sheet) lines(yield func(Row, error) bool) {
	shown, err := s.book.Rows(s.name)
	stored := newStoredRows(s.book, s.name)
	for line := 1; err == nil && shown.Next(); line++ {
		var texts []string
		s.hidden = shown.GetRowOpts().Hidden
		if texts, err = shown.Columns(); err == nil {
			s.stored, err = stored.at(line)
		}
		row := Row{Line: line, Cells: make([]Cell, len(texts))}
		for _, cell := range s.stored {
			if cell.column < len(texts) {
				row.Cells[cell.column] = s.cell(texts[cell.column], cell)
			}
		}
		if err == nil && !yield(row, nil) {
			return
		}
	}
	if err != nil || shown.Error() != nil {
		yield(Row{}, s.damaged())
	}
}

// cell gives text inputs what a person sees, and number inputs the number behind it.
func (s *sheet) cell(shown string, stored storedCell) Cell {
	cell, raw := Cell{Text: strings.TrimSpace(lineEnds.Replace(shown))}, shown
	switch stored.kind {
	case "e":
		if cell.Text != "" {
			cell.value = errorValue{}
		}
		return cell
	case "b", "d":
		return cell
	case "", "n":
		raw = *cmp.Or(stored.value, new(""))
	}
	parsed, _ := jsonvalue.FromJSON([]byte(raw))
	var number float64
	switch n := parsed.(type) {
	case int:
		// A spreadsheet keeps 15 digits, however few it shows.
		if strings.Contains(shown, "E+") && n < 1e15 && shown != raw {
			cell.Text = strconv.Itoa(n)
		}
		cell.value, number = n, float64(n)
	case float64:
		// The digits beyond those 15 are noise from binary fractions.
		number, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
		cell.value = jsonvalue.Number(number)
	default:
		return cell
	}
	if stored.kind == "" || stored.kind == "n" {
		cell.Text = s.asExcelShows(cell.Text, number, stored.style)
	}
	return cell
}

func (s *sheet) asExcelShows(shown string, number float64, style int) string {
	if style < 0 || style >= len(s.dates) || !s.dates[style] {
		return roundHalfUp(shown, number)
	}
	// For a date format that it does not know, the library gives the serial number.
	if serial, err := strconv.ParseFloat(shown, 64); err == nil && math.Abs(serial-number) < 1e-9 {
		properties := s.book.WorkBook.WorkbookPr
		if date, err := isoDate(number, properties != nil && properties.Date1904); err == nil {
			return date
		}
	}
	return shown
}

// checkedLines is lines, but fails at a formula with no saved result in the header or in a wanted column.
// Such a cell reads as empty, so its input would take the default, or its row would be left out.
func (s *sheet) checkedLines(head header) grid {
	return func(yield func(Row, error) bool) {
		for line, err := range s.lines {
			for _, cell := range s.stored {
				if err != nil || cell.formula == nil || line.Line < head.Line {
					continue
				}
				name, _ := excelize.CoordinatesToCellName(cell.column+1, line.Line)
				if (line.Line == head.Line || s.wants(head, cell.column)) && !s.hasResult(cell, name) {
					err = s.refuse("cell %s: the formula has no saved result", name).WithHint("open the workbook in a spreadsheet and save it")
				}
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

func (s *sheet) wants(head header, column int) bool {
	if column >= len(head.Cells) {
		return false
	}
	_, wanted := s.wanted[Fold(head.Cells[column].Text)]
	return wanted
}

// hasResult is false for a formula that a program wrote and no spreadsheet has calculated.
func (s *sheet) hasResult(cell storedCell, name string) bool {
	calculates := func(want string) bool {
		value, err := s.book.CalcCellValue(s.name, name, excelize.Options{RawCellValue: true})
		return err == nil && value == want
	}
	switch settings := s.book.WorkBook.CalcPr; {
	case cell.kind == "inlineStr":
		return true
	case cell.value == nil:
		return cell.kind == "str" && calculates("")
	case *cell.value == "0" && settings != nil && settings.FullCalcOnLoad != nil && *settings.FullCalcOnLoad:
		// Some programs save 0 for every formula, and ask the spreadsheet to calculate when it opens the file.
		return calculates("0")
	}
	return *cell.value != "" || cell.kind == "str"
}

var columnSum = lazy.Regexp(`(?i)^\+?(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?\d+\)$|^SUBTOTAL\(\d+, ?[^\[]*\[[^@#]`)

// refuseSumFormula knows a line of totals in any language, by a cell that adds up its own column.
func (s *sheet) refuseSumFormula(line Row) error {
	for _, cell := range s.stored {
		if cell.formula == nil {
			continue
		}
		own, _ := excelize.ColumnNumberToName(cell.column + 1)
		if sum := columnSum().FindStringSubmatch(*cell.formula); sum != nil && (sum[1] == "" || sum[1] == own && sum[2] == own) {
			return s.refuseNext(line.Line, "cell %s%d adds up its column, so this is a line of totals", own, line.Line).WithHint("delete it")
		}
	}
	return nil
}

// spreadMerged gives a cell that spans several rows to each of them.
func (s *sheet) spreadMerged(places []int) error {
	merged, err := s.book.GetMergeCells(s.name, true)
	if err != nil {
		return s.damaged()
	}
	for _, span := range merged {
		left, top, _ := excelize.CellNameToCoordinates(span.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(span.GetEndAxis())
		first := sort.Search(len(s.Rows), func(i int) bool { return s.Rows[i].Line >= top })
		for column, place := range places {
			if place != left-1 || first == len(s.Rows) || s.Rows[first].Line != top {
				continue
			}
			for i := first + 1; i < len(s.Rows) && s.Rows[i].Line <= bottom; i++ {
				s.Rows[i].Cells[column] = s.Rows[first].Cells[column]
			}
		}
	}
	return nil
}
