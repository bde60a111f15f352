package outfile

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/csvcell"
	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Table is records to write as CSV, JSON or JSON Lines, by the path's extension.
type Table struct {
	// Columns are all the names in Records, in the order to write them.
	Columns []string
	Records []map[string]any
}

// Write replaces the file.
func (t Table) Write(path string) error { return t.save(path, false) }

// Append adds to the file, safely beside other workers and processes.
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
	var content bytes.Buffer
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return Explain(path, t.saveArray(held, path, keep))
	case ".jsonl", ".ndjson":
		for _, record := range t.Records {
			content.Write(append(t.object(record), '\n'))
		}
	case ".csv":
		err = t.writeCSV(&content, path, keep)
	default:
		return fault.Failed("%s is not a table's name", path).WithHint("end it with .csv, .json or .jsonl")
	}
	switch {
	case err != nil:
	case keep:
		err = appendLines(path, content.Bytes())
	default:
		err = held.Replace(content.Bytes())
	}
	return Explain(path, err)
}

func (t Table) writeCSV(out io.Writer, path string, keep bool) (err error) {
	writer, columns := csv.NewWriter(out), t.Columns
	var header []string
	if keep {
		if header, err = readHeader(path); err != nil {
			return err
		}
	}
	titles := make([]string, len(columns))
	for i, column := range columns {
		titles[i] = csvcell.Text(column)
	}
	var lines [][]string
	if header == nil && len(titles) > 0 {
		header, lines = titles, [][]string{titles}
	}
	for _, record := range t.Records {
		line := make([]string, len(header))
		for i, column := range columns {
			at := slices.Index(header, titles[i])
			if at < 0 {
				return fault.Failed("%s has no column %q to append to", path, column).With("columns", strings.Join(header, ", ")).
					WithHint("write to a new file, or add the column to this one")
			}
			line[at] = csvcell.Text(record[column])
		}
		lines = append(lines, line)
	}
	for _, line := range lines {
		// Readers pass over an empty line.
		if len(line) == 1 && line[0] == "" {
			_, err = io.WriteString(out, "\"\"\n")
		} else {
			err = writer.WriteAll([][]string{line})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readHeader(path string) ([]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := csv.NewReader(transform.NewReader(file, unicode.UTF8BOM.NewDecoder())).Read()
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return header, err
}

// appendLines starts a new line first where the file's last one is open.
func appendLines(path string, lines []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	if size, _ := file.Seek(0, io.SeekEnd); size > 0 {
		last := []byte{'\n'}
		if _, _ = file.ReadAt(last, size-1); last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

func (t Table) saveArray(held *safefile.Held, path string, keep bool) error {
	objects := []json.RawMessage{}
	if keep {
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if len(bytes.TrimSpace(old)) > 0 && json.Unmarshal(old, &objects) != nil {
			return fault.Failed("%s does not hold a JSON list to append to", path).WithHint("write to a new file")
		}
	}
	for _, record := range t.Records {
		objects = append(objects, t.object(record))
	}
	var content bytes.Buffer
	if err := jsonvalue.WriteJSON(&content, objects, "  "); err != nil {
		return err
	}
	return held.Replace(content.Bytes())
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
