// Package table reads data files as people save them, and refuses what it would have to guess.
package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

// The limits of one table.
const (
	maxBytes   = 100 << 20
	maxRows    = 1_000_000
	maxColumns = 1_000
	// maxYAMLBytes is lower because the parser holds some fifty times a file's size.
	maxYAMLBytes = 16 << 20
)

// Table holds the columns that its reader asked for.
type Table struct {
	Path string
	// Columns has the file's own spelling of each wanted name, or "" where it has no such column.
	Columns []string
	// Others are the names of the columns that nobody asked for.
	Others []string
	Rows   []Row
	// Warnings name data in the file that was not read.
	Warnings []string

	wanted map[string]int
	sheet  string
	// unit is what Row.Line counts.
	unit string
	// typed is true for formats in which the author gives each value a type.
	typed bool
	// otherSheet names a sheet with data that was not read.
	otherSheet string
	// keepsAll is set by Records, and doubted once it has warned of a line.
	keepsAll, doubted bool
}

// Row has a cell for each wanted name.
type Row struct {
	// Line is where the row starts in its file or sheet.
	Line  int
	Cells []Cell
}

// Read reads the columns with the wanted names, which also tell a header from
// a title above it. Sheet chooses a workbook's sheet, and may be empty. Every error is a usage fault that names the file.
func Read(path, sheet string, wanted []string) (*Table, error) {
	t := newTable(path, sheet, wanted)
	read, limit, err := t.reader()
	if err != nil {
		return nil, err
	}
	data, err := t.load(limit)
	if err != nil {
		return nil, err
	}
	if err := read(data); err != nil {
		return nil, err
	}
	if len(t.Rows) == 0 {
		return nil, t.refuse("the table has no rows").WithHint("it needs the columns' names, and at least one row of values")
	}
	return t, nil
}

func newTable(path, sheet string, wanted []string) *Table {
	t := &Table{Path: path, Columns: make([]string, len(wanted)), wanted: map[string]int{}, sheet: sheet, unit: "line"}
	for i, name := range wanted {
		t.wanted[Fold(name)] = i
	}
	return t
}

func (t *Table) reader() (read func([]byte) error, limit int64, _ error) {
	switch strings.ToLower(filepath.Ext(t.Path)) {
	case ".csv":
		return t.text(func(text string) error { return t.readDelimited(text, ",;\t|") }), maxBytes, nil
	case ".tsv", ".tab", ".txt":
		return t.text(func(text string) error { return t.readDelimited(text, "\t,;|") }), maxBytes, nil
	case ".json":
		return t.text(t.readJSON), maxBytes, nil
	case ".jsonl", ".ndjson":
		return t.text(t.readJSONLines), maxBytes, nil
	case ".yaml", ".yml":
		return t.text(t.readYAML), maxYAMLBytes, nil
	case ".xlsx", ".xlsm":
		return t.readWorkbook, maxBytes, nil
	}
	return nil, 0, t.refuse("this is not a kind of table that rpa reads").WithHint("save it as .csv, .tsv, .xlsx, .json, .jsonl or .yaml")
}

func (t *Table) load(limit int64) ([]byte, error) {
	file, err := os.Open(t.Path)
	if err != nil {
		return nil, t.unreadable(err)
	}
	defer func() { _ = file.Close() }()
	tooLarge := t.refuse("the file is larger than the limit of %d MB", limit>>20).WithHint("split it into several tables")
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe has no size.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, t.unreadable(err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, nil
}

func (t *Table) unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return t.refuse("there is no such table").WithHint("a flow's data is relative to the flow's file, and --data to the working folder")
	}
	return t.refuse("the table cannot be read: %v", safefile.Cause(err))
}

func (t *Table) add(row Row) error {
	if len(t.Rows) == maxRows {
		return t.refuse("the table has more than the limit of %d rows", maxRows).WithHint("split it into several tables")
	}
	t.Rows = append(t.Rows, row)
	return nil
}

// Place names a row, given its index, both as results count it and as its file does.
func (t *Table) Place(index int) string { return t.place(index, t.Rows[index].Line) }

func (t *Table) place(index, line int) string {
	return fmt.Sprintf("row %d (%s %d)", index+1, t.unit, line)
}

func (t *Table) refuse(format string, args ...any) *fault.Error {
	return fault.BadUsage("%s: %s", t.Path, fmt.Sprintf(format, args...))
}

// refuseNext blames the row that is being read.
func (t *Table) refuseNext(line int, format string, args ...any) *fault.Error {
	return t.refuse("%s: %s", t.place(len(t.Rows), line), fmt.Sprintf(format, args...))
}

// Fold is what two spellings of one name share: it drops letter case, spaces, hyphens and underscores.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}
