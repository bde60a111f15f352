package table

import (
	"iter"
	"slices"
	"strings"
)

// maxTitleLines is how many lines with content may stand above a header.
const maxTitleLines = 30

// A grid yields the lines of a delimited file or a sheet, from the top each time.
type grid = iter.Seq2[Row, error]

// header is the line of a grid that is most likely to name the columns.
type header struct {
	Row
	// matches counts the wanted names in it, and width all its names.
	matches, width int
	// widestAbove is the line above it that has the most cells.
	widestAbove Row
}

func (h header) beats(other header) bool {
	return h.matches > other.matches || h.matches == other.matches && h.width > other.width
}

func (t *Table) findHeader(lines grid) header {
	var best header
	var widest Row
	seen := 0
	for line, err := range lines {
		if err != nil || seen > maxTitleLines {
			break
		}
		next := header{Row: line, width: filled(line.Cells), widestAbove: widest}
		if next.width == 0 {
			continue
		}
		seen++
		for _, cell := range line.Cells {
			if _, ok := t.wanted[Fold(cell.Text)]; ok {
				next.matches++
			}
		}
		// Width decides only where no name is known: a row of values never displaces a header.
		// Where no names are wanted, a label with its value is a title too.
		isTitle := len(t.wanted) == 0 && best.width == 2 && next.width > 3
		if isTitle || next.matches > best.matches || best.matches == 0 && best.width < 2 && next.beats(best) {
			best = next
		}
		if next.width > filled(widest.Cells) {
			widest = line
		}
	}
	return best
}

func filled(cells []Cell) int {
	count := 0
	for _, cell := range cells {
		if !cell.Empty() {
			count++
		}
	}
	return count
}

// readGrid keeps the wanted cells of the lines below the header, and returns where each wanted column is, or -1.
func (t *Table) readGrid(lines grid, head header, check func(Row) error) ([]int, error) {
	places, err := t.nameColumns(head)
	if err != nil {
		return nil, err
	}
	var suspects []*suspect
	previous := head.Line
	for line, err := range lines {
		if err != nil {
			return nil, err
		}
		if line.Line <= head.Line || filled(line.Cells) == 0 {
			continue
		}
		if err := check(line); err != nil {
			return nil, err
		}
		if len(t.wanted) == 0 && t.keepsAll && filled(line.Cells[min(len(head.Cells), len(line.Cells)):]) > 0 {
			return nil, t.refuseNext(line.Line, "it has more cells than %s %d, so that may not be the header", t.unit, head.Line).WithHint("name the columns to read with columns")
		}
		row := Row{Line: line.Line, Cells: pick(line.Cells, places)}
		if t.repeatsHeader(row) {
			return nil, t.refuseNext(line.Line, "this is the header again").WithHint("delete it: it would be run as a row")
		}
		if err := t.add(row); err != nil {
			return nil, err
		}
		if one := suspectOf(line, firstFilled(head.Cells)); one != nil {
			one.index, one.afterBlank = len(t.Rows)-1, line.Line > previous+1
			suspects = append(suspects, one)
		}
		previous = line.Line
	}
	return places, t.doubt(t.refuseSummaries(lines, head, suspects))
}

func (t *Table) nameColumns(head header) ([]int, error) {
	if head.width > maxColumns {
		return nil, t.refuse("the table has more than the limit of %d columns", maxColumns).WithHint("delete the columns that the flow does not use")
	}
	if above := filled(head.widestAbove.Cells); above > 2 && above >= head.width {
		return nil, t.refuse("%s %d looks like the header, but %s %d above it is too full for a title", t.unit, head.Line, t.unit, head.widestAbove.Line).
			WithHint("make the header the first line, so that no row is left out")
	}
	places := slices.Repeat([]int{-1}, len(t.Columns))
	for place, cell := range head.Cells {
		name := strings.TrimSpace(cell.Text)
		column, wanted := t.wanted[Fold(name)]
		switch {
		case name == "":
		case !wanted:
			t.Others = append(t.Others, name)
		case places[column] >= 0:
			return nil, t.refuse("%s %d names a column twice: %q is column %d, and %q is column %d",
				t.unit, head.Line, t.Columns[column], places[column]+1, name, place+1).WithHint("rename or delete one of them")
		default:
			t.Columns[column], places[column] = name, place
		}
	}
	return places, nil
}

func pick(cells []Cell, places []int) []Cell {
	picked := make([]Cell, len(places))
	for column, place := range places {
		if place >= 0 && place < len(cells) {
			picked[column] = cells[place]
		}
	}
	return picked
}

func (t *Table) repeatsHeader(row Row) bool {
	same := 0
	for column, name := range t.Columns {
		if name == "" {
			continue
		}
		if !strings.EqualFold(strings.TrimPrefix(row.Cells[column].Text, "\ufeff"), name) {
			return false
		}
		same++
	}
	return same > 1 || same == 1 && slices.Contains(t.Columns, row.Cells[slices.IndexFunc(t.Columns, isNamed)].Text)
}

func isNamed(column string) bool { return column != "" }
