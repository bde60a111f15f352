package table

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

const recordsHint = `write a list with one record for each row, such as [{"name": "Ada"}, {"name": "Grace"}]`

// records builds a table from rows that each name their own columns.
type records struct {
	*Table
	// others has, for each name that nobody asked for, the wanted name that it resembles or "".
	others map[string]string
}

type field struct {
	name string
	cell Cell
}

func (t *Table) records() records {
	t.typed = true
	return records{t, map[string]string{}}
}

func (r records) add(line int, fields []field) error {
	row := Row{Line: line, Cells: make([]Cell, len(r.Columns))}
	spelt := make([]string, len(r.Columns))
	for _, f := range fields {
		column, wanted := r.wanted[Fold(f.name)]
		_, seen := r.others[f.name]
		switch {
		case wanted && spelt[column] != "":
			return r.refuseNext(line, "it names a column twice: %q and %q", spelt[column], f.name).WithHint("rename or delete one of them")
		case wanted:
			row.Cells[column], spelt[column], r.Columns[column] = f.cell, f.name, f.name
		case len(r.others) == maxColumns:
			return r.refuse("the table has more than the limit of %d columns", maxColumns).WithHint("delete the columns that the flow does not use")
		case !seen:
			r.others[f.name] = suggest.Closest(f.name, slices.Sorted(maps.Keys(r.wanted)))
			r.Others = append(r.Others, f.name)
		}
	}
	for _, f := range fields {
		if meant := r.others[f.name]; meant != "" && spelt[r.wanted[meant]] == "" {
			return r.refuseNext(line, "%q resembles %s, which this row lacks", f.name, meant).
				WithHint("correct the name; if it holds something else, give it a name that is less alike")
		}
	}
	if len(fields) == 0 {
		return nil
	}
	return r.Table.add(row)
}

func typedCell(spelling string, value any) Cell {
	switch v := value.(type) {
	case nil:
		return Cell{null: true}
	case string:
		return Cell{Text: v}
	}
	return Cell{Text: spelling, value: value}
}

func (t *Table) readJSON(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if err := t.checkJSON(text, 1); err != nil {
		return err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return t.refuse("the file does not hold a list").WithHint(recordsHint)
	}
	rows, line, counted := t.records(), 1, 0
	for decoder.More() {
		var record json.RawMessage
		if err := decoder.Decode(&record); err != nil {
			return t.refuse("this is not valid JSON")
		}
		start := int(decoder.InputOffset()) - len(record)
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		if err := rows.addJSON(line, string(record)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) readJSONLines(text string) error {
	rows, line := t.records(), 0
	for record := range strings.SplitSeq(text, "\n") {
		line++
		if strings.TrimSpace(record) == "" {
			continue
		}
		if err := t.checkJSON(record, line); err != nil {
			return err
		}
		if err := rows.addJSON(line, record); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) checkJSON(text string, firstLine int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return t.refuse("line %d is not valid JSON", firstLine-1+lineAt(text, max(int(syntax.Offset)-1, 0))).
			WithHint("look for a missing quote, comma or bracket; a .json file holds one list, and a .jsonl file one whole record a line")
	}
	return nil
}

// addJSON reads valid JSON by its tokens, as a map would hide a name that stands twice.
func (r records) addJSON(line int, record string) error {
	decoder := json.NewDecoder(strings.NewReader(record))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return r.refuseNext(line, "it is not a record of names and values").WithHint(`write each row as in {"name": "Ada"}`)
	}
	var fields []field
	for decoder.More() {
		token, nameErr := decoder.Token()
		var raw json.RawMessage
		rawErr := decoder.Decode(&raw)
		value, valueErr := jsonvalue.FromJSON(raw)
		if errors.Join(nameErr, rawErr, valueErr) != nil {
			return r.refuseNext(line, "it is not valid JSON")
		}
		name, _ := token.(string)
		fields = append(fields, field{name, typedCell(string(raw), value)})
	}
	return r.add(line, fields)
}

var yamlLine = lazy.Regexp(`line \d+`)

func (t *Table) readYAML(text string) error {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	rows, reader := t.records(), jsonvalue.YAML{Budget: 1_000_000 + 2*len(text)}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return t.refuse("%s", strings.TrimSuffix("this is not valid YAML, near "+yamlLine().FindString(err.Error()), ", near ")).
				WithHint(`indent with spaces, and quote values that hold ": " or start with a sign`)
		}
		list := document.Content[0]
		if list.Kind != yaml.SequenceNode && list.ShortTag() != "!!null" {
			return t.refuse("the file does not hold a list").WithHint(`start each row with a dash, as in "- name: Ada"`)
		}
		for _, record := range list.Content {
			if err := rows.addYAML(&reader, record); err != nil {
				return err
			}
		}
	}
}

func (r records) addYAML(reader *jsonvalue.YAML, record *yaml.Node) error {
	if record.ShortTag() == "!!null" {
		return nil
	}
	pairs, err := reader.Pairs(record)
	if err != nil {
		return r.refuseNext(record.Line, "%v", err).WithHint(`write each row as in "- name: Ada", with each name once`)
	}
	if err := r.refuseCutValue(record); err != nil {
		return err
	}
	fields := make([]field, len(pairs))
	for i, pair := range pairs {
		value, err := reader.Value(pair.Value)
		if err != nil {
			return r.refuseNext(record.Line, "column %q: %v", pair.Name, err).WithHint("write the value out plainly")
		}
		fields[i] = field{pair.Name, typedCell(jsonvalue.Resolve(pair.Value).Value, value)}
	}
	return r.add(record.Line, fields)
}

// refuseCutValue notices `name: Order #12` and `{amount: 1,234}`, of which YAML keeps only the start.
func (r records) refuseCutValue(record *yaml.Node) error {
	isWanted := func(key *yaml.Node) bool {
		_, wanted := r.wanted[Fold(key.Value)]
		return wanted
	}
	for i := 0; i+1 < len(record.Content); i += 2 {
		key, value, rest := record.Content[i], record.Content[i+1], record.Content[i+2:]
		if !isWanted(key) || value.Kind != yaml.ScalarNode || value.Style != 0 {
			continue
		}
		cause := ""
		// People put a space after the # of a real comment.
		if comment := key.LineComment + value.LineComment; len(comment) > 1 && comment[1] != ' ' {
			cause = `" #" starts a YAML comment`
		} else if record.Style == yaml.FlowStyle && len(rest) > 1 && !isWanted(rest[0]) && rest[1].ShortTag() == "!!null" && rest[1].Value == "" {
			cause = "the comma ends the value"
		}
		if cause != "" {
			return r.refuseNext(key.Line, "column %q: %s", key.Value, cause).WithHint("put the whole value in quotes")
		}
	}
	return nil
}
