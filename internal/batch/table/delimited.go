package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/csvcell"
	"github.com/rpa/rpa/internal/base/lazy"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// text decodes the file to UTF-8 with \n line ends, and passes that to read.
func (t *Table) text(read func(string) error) func([]byte) error {
	return func(data []byte) error {
		if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
			return t.refuse("this is a workbook or an archive, not text").WithHint("if it is a workbook, rename it to end in .xlsx")
		}
		data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		text := lineEnds.Replace(string(data))
		// RuneError is what invalid bytes read as, and also what a decoder leaves of them.
		bad := strings.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		if err != nil || bad >= 0 {
			return t.refuse("line %d holds bytes that are not valid text", lineAt(text, max(bad, 0))).
				WithHint(`save the file as UTF-8: in Excel, choose "CSV UTF-8" or .xlsx`)
		}
		// DOS programs end a file with Ctrl-Z.
		if end := strings.IndexByte(text, '\x1a'); end >= 0 && strings.Trim(text[end:], "\x1a\n ") == "" {
			text = text[:end]
		}
		return read(text)
	}
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

var separatorLine = lazy.Regexp(`^"?(?i:sep)=([,;\t|])"?\n`)

// readDelimited takes the separator that gives the best header, and the first of equals.
func (t *Table) readDelimited(text, separators string) error {
	if stated := separatorLine().FindStringSubmatch(text); stated != nil {
		text, separators = text[len(stated[0])-1:], stated[1]
	}
	var head header
	var separator rune
	for i, candidate := range separators {
		if next := t.findHeader(t.delimited(text, candidate)); i == 0 || next.beats(head) {
			head, separator = next, candidate
		}
	}
	named := len(head.Cells)
	for named > 0 && head.Cells[named-1].Empty() {
		named--
	}
	_, err := t.readGrid(t.delimited(text, separator), head, func(line Row) error {
		// A cell too many or too few may have moved its neighbours into the wrong columns.
		if len(line.Cells) >= named && filled(line.Cells[min(len(head.Cells), len(line.Cells)):]) == 0 {
			return nil
		}
		refusal := t.refuseNext(line.Line, "the header has %d cells, but this row has %d", named, len(line.Cells))
		if len(line.Cells) < named {
			return refusal.WithHint("give every column a cell, if only an empty one, or delete the line if it is not a row")
		}
		return refusal.WithHint("put double quotes around a value that holds %q", separator)
	})
	t.markAmbiguousNumbers(separator == ';')
	return err
}

func (t *Table) delimited(text string, separator rune) grid {
	return func(yield func(Row, error) bool) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
		reader.TrimLeadingSpace = separator != '\t'
		// A quote inside a bare value, as in 5" nails, is text. Quoted values are checked below.
		reader.LazyQuotes = true
		source := cursor{rest: text, line: 1}
		for {
			fields, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(Row{}, t.refuse("the table cannot be read: %v", err))
				return
			}
			row, err := t.cells(reader, fields, &source)
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// maxCells is the width of a spreadsheet, which may save all its empty cells.
const maxCells = 16_384

func (t *Table) cells(reader *csv.Reader, fields []string, source *cursor) (Row, error) {
	start, _ := reader.FieldPos(0)
	if len(fields) > maxCells {
		return Row{}, t.refuse("line %d has more than the limit of %d columns", start, maxColumns).WithHint("put each row on a line of its own")
	}
	row := Row{Line: start, Cells: make([]Cell, len(fields))}
	for i, field := range fields {
		line, column := reader.FieldPos(i)
		if written, quoted := strings.CutPrefix(source.at(line, column), `"`); !quoted {
			field = strings.TrimSpace(field)
		} else if !strings.HasPrefix(written, strings.ReplaceAll(field, `"`, `""`)+`"`) {
			return Row{}, t.refuse("line %d, column %d: a value opens with a quote, but does not end with one", line, i+1).
				WithHint(`close the quote just before the next separator, and write a quote inside a value as ""`)
		}
		row.Cells[i].Text = unguarded(field)
	}
	return row, nil
}

// unguarded reads ="007", which exports write to keep a spreadsheet from dropping the zeros, and what rpa itself has guarded.
func unguarded(field string) string {
	if inner, ok := strings.CutPrefix(field, `="`); ok && strings.Index(inner, `"`) == len(inner)-1 && inner != "" {
		return inner[:len(inner)-1]
	}
	return csvcell.Unguarded(field)
}

// cursor finds positions in a text, moving forward only.
type cursor struct {
	rest string
	line int
}

func (c *cursor) at(line, column int) string {
	for ; c.line < line; c.line++ {
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
	return c.rest[min(column-1, len(c.rest)):]
}
