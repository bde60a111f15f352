package outfile

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/csvcell"
	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Table is records to write as CSV, a workbook, JSON or JSON Lines, by the path's extension.
type Table struct {
	// Columns are all the names in Records, in the order to write them.
	Columns []string
	Records []map[string]any
}

// Write replaces the file.
func (t Table) Write(path string) error { return t.save(path, false) }

// Append adds to the file in its own separator, encoding and line ends. Other workers and processes may do so at the same time.
func (t Table) Append(path string) error { return t.save(path, true) }

func (t Table) save(path string, keep bool) error {
	path, err := withFolder(path)
	if err != nil {
		return err
	}
	held, err := safefile.Hold(path)
	if err != nil {
		return Explain(path, err)
	}
	defer held.Release()
	return Explain(path, t.saveHeld(held, path, keep))
}

func (t Table) saveHeld(held *safefile.Held, path string, keep bool) (err error) {
	file, extension, limit := newFile(path), strings.ToLower(filepath.Ext(path)), int64(sampleBytes)
	if extension == ".xlsx" {
		return t.saveWorkbook(held, path, keep)
	}
	if extension == ".json" {
		limit = math.MaxInt64
	}
	if keep {
		if file, err = inspect(path, limit); err != nil {
			return err
		}
	}
	var lines string
	switch extension {
	case ".json":
		return t.saveArray(held, file)
	case ".jsonl", ".ndjson":
		if jsonList().MatchString(file.start) {
			return fault.Failed("%s holds one JSON list, and not a record on each line", path).WithHint("rename it to end in .json")
		}
		lines = t.jsonLines(file.newline)
	case ".csv":
		lines, err = t.csvLines(file)
	default:
		return fault.Failed("%s is not a table's name", path).WithHint("end it with .csv, .xlsx, .json or .jsonl")
	}
	switch {
	case err != nil:
		return err
	case keep:
		return file.append(lines)
	}
	return held.Replace([]byte(lines))
}

var jsonList = lazy.Regexp(`^\s*\[\s*[{\]]`)

func (t Table) jsonLines(newline string) string {
	var out strings.Builder
	for _, record := range t.Records {
		out.WriteString(string(t.object(record)) + newline)
	}
	return out.String()
}

// csvLines lays the records out as the file's own lines are, and starts with a header where the file has none.
func (t Table) csvLines(file *existing) (string, error) {
	titles := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = csvcell.Text(column)
	}
	var out strings.Builder
	d := file.dialect(titles)
	if d.header == nil && len(titles) > 0 {
		d.header = titles
		out.WriteString(d.line(titles) + file.newline)
	}
	places := make([]int, len(titles))
	for i, title := range titles {
		if places[i] = d.column(title); places[i] < 0 || slices.Contains(places[:i], places[i]) {
			return "", fault.Failed("%s has no column %q to append to", file.path, t.Columns[i]).With("columns", strings.Join(d.header, ", ")).
				WithHint("write to a new file, or add the column to this one")
		}
	}
	for _, record := range t.Records {
		cells := make([]string, len(d.header))
		for i, column := range t.Columns {
			cells[places[i]] = csvcell.Text(record[column])
			if _, isFraction := record[column].(float64); isFraction && d.decimalComma {
				cells[places[i]] = strings.Replace(cells[places[i]], ".", ",", 1)
			}
		}
		out.WriteString(d.line(cells) + file.newline)
	}
	return out.String(), nil
}

// line is one row, without its line end.
func (d dialect) line(cells []string) string {
	if len(cells) == 1 && cells[0] == "" {
		return `""` // Readers skip an empty line.
	}
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma = d.separator
	_ = writer.WriteAll([][]string{cells}) // Writing to memory cannot fail.
	return strings.TrimSuffix(out.String(), "\n")
}

func (t Table) saveArray(held *safefile.Held, file *existing) error {
	objects := []json.RawMessage{}
	if strings.TrimSpace(file.start) != "" && json.Unmarshal([]byte(file.start), &objects) != nil {
		return fault.Failed("%s does not hold a JSON list to append to", file.path).WithHint("write to a new file")
	}
	if !utf8.ValidString(file.start) {
		return file.wrongEncoding()
	}
	for _, record := range t.Records {
		objects = append(objects, t.object(record))
	}
	var text strings.Builder
	if err := jsonvalue.WriteJSON(&text, objects, "  "); err != nil {
		return err
	}
	content, err := file.encode(strings.ReplaceAll(text.String(), "\n", file.newline))
	if err != nil {
		return err
	}
	return held.Replace(append([]byte(file.bom), content...))
}

// object keeps the columns' order, which encoding a map would not.
func (t Table) object(record map[string]any) []byte {
	var members []string
	for _, column := range t.Columns {
		if value, present := record[column]; present {
			members = append(members, compact(column)+":"+compact(value))
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

func compact(value any) string {
	var text strings.Builder
	if jsonvalue.WriteJSON(&text, value, "") != nil {
		return "null"
	}
	return strings.TrimSpace(text.String())
}
