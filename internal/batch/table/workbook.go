package table

import (
	"bytes"
	"errors"
	"sort"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

const maxUnzippedBytes = 500 << 20

// sheet is one tab of a workbook.
type sheet struct {
	*Table
	book *excelize.File
	name string
	// hidden is whether the line that was read last is.
	hidden bool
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
	places, err := t.readGrid(s.lines, head, func(line Row) error {
		if s.hidden {
			return t.refuseNext(line.Line, "the row is hidden or filtered out, so it is not clear whether it should run").
				WithHint("show all rows, or copy the visible ones to a new workbook")
		}
		return nil
	})
	if err != nil {
		return err
	}
	t.markTwoWayNumbers(false)
	return s.explainGaps(places)
}

func (t *Table) damaged() error {
	return t.refuse("this is not a workbook that can be opened: it is damaged, has a password, or unpacks to more than %d MB", maxUnzippedBytes>>20).
		WithHint("save it again as .xlsx with no password, or as CSV UTF-8")
}

// chooseSheet takes the visible sheet with the most wanted columns.
func (t *Table) chooseSheet(book *excelize.File) (*sheet, header, error) {
	var best, rival *sheet
	var head header
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s := &sheet{Table: t, book: book, name: name}
		switch next := t.findHeader(s.lines); {
		case next.width == 0:
		case best == nil || next.matches > head.matches:
			best, rival, head = s, nil, next
		case next.matches == head.matches && next.matches > 0:
			rival = s
		}
	}
	if rival != nil {
		return nil, head, t.refuse("the sheets %q and %q both have the flow's columns", best.name, rival.name).WithHint("hide the sheets that should not run")
	}
	return best, head, nil
}

// lines reads the sheet twice in step: as it is shown, and as it is stored.
func (s *sheet) lines(yield func(Row, error) bool) {
	shown, shownErr := s.book.Rows(s.name)
	stored, storedErr := s.book.Rows(s.name)
	if shownErr != nil || storedErr != nil {
		yield(Row{}, s.damaged())
		return
	}
	for line := 1; shown.Next() && stored.Next(); line++ {
		s.hidden = shown.GetRowOpts().Hidden
		texts, shownErr := shown.Columns()
		values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if shownErr != nil || storedErr != nil {
			yield(Row{}, s.damaged())
			return
		}
		row := Row{Line: line, Cells: make([]Cell, len(values))}
		texts = append(texts, make([]string, max(len(values)-len(texts), 0))...)
		for i, value := range values {
			row.Cells[i] = sheetCell(texts[i], value)
		}
		if !yield(row, nil) {
			return
		}
	}
	if errors.Join(shown.Error(), stored.Error()) != nil {
		yield(Row{}, s.damaged())
	}
}

// sheetCell gives text inputs what a person sees, and number inputs the number behind it.
func sheetCell(shown, stored string) Cell {
	cell := Cell{Text: strings.TrimSpace(lineEnds.Replace(shown))}
	number, err := jsonvalue.FromJSON([]byte(stored))
	if err != nil || shown == "TRUE" || shown == "FALSE" {
		return cell
	}
	switch n := number.(type) {
	case int:
		// A spreadsheet keeps 15 digits, however few it shows.
		if strings.Contains(shown, "E+") && n < 1e15 && shown != stored {
			cell.Text = strconv.Itoa(n)
		}
		cell.value = n
	case float64:
		// The digits beyond those 15 are noise from binary fractions.
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
		cell.value = jsonvalue.Number(rounded)
	}
	return cell
}

// explainGaps looks behind empty cells, which would otherwise take their input's default.
// It loads the whole sheet, so a table without gaps skips it.
func (s *sheet) explainGaps(places []int) error {
	gaps := false
	for column, place := range places {
		probes := 20
		for index := 0; place >= 0 && probes > 0 && index < len(s.Rows); index++ {
			if s.Rows[index].Cells[column].Empty() {
				gaps, probes = true, probes-1
				if err := s.refuseUncomputed(index, column, place); err != nil {
					return err
				}
			}
		}
	}
	if !gaps {
		return nil
	}
	return s.spreadMerged(places)
}

// refuseUncomputed notices a formula that a script wrote and no spreadsheet has worked out.
func (s *sheet) refuseUncomputed(index, column, place int) error {
	name, _ := excelize.CoordinatesToCellName(place+1, s.Rows[index].Line)
	if formula, _ := s.book.GetCellFormula(s.name, name); formula == "" {
		return nil
	}
	if kind, _ := s.book.GetCellType(s.name, name); kind == excelize.CellTypeFormula {
		if value, _ := s.book.CalcCellValue(s.name, name); value == "" {
			return nil
		}
	}
	if value, _ := s.book.GetCellValue(s.name, name); value != "" {
		return nil
	}
	return s.refuse("row %d (cell %s), column %q: the formula has no saved result", index+1, name, s.Columns[column]).
		WithHint("open the workbook in a spreadsheet and save it")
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
