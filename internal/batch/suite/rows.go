package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/table"
	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/pkg/spec"
)

// maxMistakes is how many of a table's bad cells are listed.
const maxMistakes = 20

// rows is a table whose columns are matched to a flow's inputs.
type rows struct {
	*table.Table
	// columns has the place of each input that has a column.
	columns map[string]int
	// key is the place of the key column, or -1.
	key int
}

// readRows returns nil for a flow with no table.
func (s *settings) readRows(flow *spec.Flow, given map[string]any) (*rows, error) {
	data := cmp.Or(flow.Data, &spec.Data{})
	path, key := cmp.Or(s.Data, data.File), cmp.Or(s.Key, data.Key)
	if path == "" {
		return nil, nil
	}
	var wanted []string
	placeOf := func(name string) int {
		if !slices.Contains(wanted, table.Fold(name)) {
			wanted = append(wanted, table.Fold(name))
		}
		return slices.Index(wanted, table.Fold(name))
	}
	r := &rows{columns: map[string]int{}, key: -1}
	for _, input := range flow.Inputs {
		r.columns[input.Name] = placeOf(input.Name)
	}
	if key != "" {
		r.key = placeOf(key)
	}
	var err error
	if r.Table, err = table.Read(path, cmp.Or(s.Sheet, data.Sheet), wanted); err != nil {
		return nil, err
	}
	for _, input := range flow.Inputs {
		if r.Columns[r.columns[input.Name]] != "" {
			continue
		}
		delete(r.columns, input.Name)
		_, stated := given[input.Name]
		if column := r.lookAlike(input.Name, stated); column != "" {
			return nil, fault.BadUsage("%s: column %q resembles the input %s, which has no column", path, column, input.Name).
				WithHint("rename the column to %s; if it holds something else, give it a name that is less alike", input.Name)
		}
	}
	return r, r.requireColumns(flow, key)
}

// lookAlike finds a column that is a typo of an input's name, or, unless the input
// was given on purpose, a longer name for it such as "Amount (EUR)" or "Delivery zip".
func (r *rows) lookAlike(input string, stated bool) string {
	if near := suggest.Closest(input, r.Others); near != "" || stated {
		return near
	}
	name := table.Fold(input)
	for _, other := range r.Others {
		words := strings.FieldsFunc(strings.ToLower(other), func(c rune) bool { return !unicode.IsLetter(c) })
		if len(name) >= 4 && strings.HasPrefix(table.Fold(other), name) || slices.Contains(words, name) {
			return other
		}
	}
	return ""
}

func (r *rows) requireColumns(flow *spec.Flow, key string) error {
	if len(r.columns) == 0 {
		var names []string
		for _, input := range flow.Inputs {
			names = append(names, input.Name)
		}
		return fault.BadUsage("%s: no column is named like an input of %s", r.Path, flow.File).
			With("columns", r.names()).With("inputs", cmp.Or(some(names), "none")).
			WithHint("the table needs a header, and the flow an input for each column that it uses")
	}
	if r.key >= 0 && r.Columns[r.key] == "" {
		known := map[string]bool{}
		for _, name := range r.all() {
			known[name] = true
		}
		return oneOf(fault.BadUsage("%s: there is no column %q to be the key", r.Path, key), key, "columns", known)
	}
	return nil
}

func (r *rows) all() []string {
	return slices.DeleteFunc(slices.Concat(r.Columns, r.Others), func(name string) bool { return name == "" })
}

func (r *rows) names() string { return some(r.all()) }

// keyOf is empty where the table has no key.
func (r *rows) keyOf(index int) string {
	if r.key < 0 {
		return ""
	}
	return strings.TrimSpace(r.Rows[index].Cells[r.key].Text)
}

// by says what identifies a row.
func (r *rows) by() string {
	if r.key >= 0 {
		return "the key " + table.Fold(r.Columns[r.key])
	}
	var names []string
	for name := range r.columns {
		names = append(names, name)
	}
	slices.Sort(names)
	return "the values of " + strings.Join(names, ", ")
}

// values types the cells of a row that are not empty, and hands each mistake to refuse.
func (g *group) values(index int, refuse func(column int, err error)) map[string]any {
	values := make(map[string]any, len(g.rows.columns))
	for _, input := range g.flow.Inputs {
		column, ok := g.rows.columns[input.Name]
		if !ok {
			continue
		}
		if cell := g.rows.Rows[index].Cells[column]; !cell.Empty() {
			value, err := cell.As(input.Type)
			if values[input.Name] = value; err != nil {
				refuse(column, err)
			}
		} else if _, ok := g.shared[input.Name]; !ok {
			refuse(column, fault.BadUsage("the cell is empty").WithHint("fill it in, or give the input %s a default", input.Name))
		}
	}
	return values
}

// checkRows checks every row, and gives each an ID that does not depend on its place.
func (g *group) checkRows(withLedger bool) error {
	var mistakes spec.Diagnostics
	var index, unlisted int
	refuse := func(column int, err error) {
		if len(mistakes) == maxMistakes {
			unlisted++
			return
		}
		message := fmt.Sprintf("%s, column %q: %v", g.rows.Place(index), g.rows.Columns[column], err)
		mistakes = append(mistakes, spec.Diagnostic{File: g.rows.Path, Message: message, Hint: fault.From(err).Hint})
	}
	firstWithKey, twins := map[string]int{}, map[string]int{}
	g.ids = make([]string, len(g.rows.Rows))
	identify := func(parts ...any) {
		if g.ids[index] = digest(append([]any{g.path}, parts...)...); withLedger {
			g.ledgerIDs = append(g.ledgerIDs, digest(parts...))
		}
	}
	for index = range g.rows.Rows {
		values := g.values(index, refuse)
		if g.rows.key < 0 {
			content := digest(values)
			twins[content]++
			identify(content, strconv.Itoa(twins[content]))
			continue
		}
		key := g.rows.keyOf(index)
		if err := g.checkKey(index, key, firstWithKey); err != nil {
			refuse(g.rows.key, err)
		}
		identify(key)
	}
	if unlisted > 0 {
		mistakes = append(mistakes, spec.Diagnostic{File: g.rows.Path, Message: "and " + count(unlisted, "more mistake")})
	}
	if mistakes != nil {
		return discover.Distinct(mistakes)
	}
	return nil
}

func (g *group) checkKey(index int, key string, firstWithKey map[string]int) error {
	cell := g.rows.Rows[index].Cells[g.rows.key]
	if cell.Empty() {
		if g.requires(g.rows.key) {
			return nil // Already reported as an empty cell.
		}
		return fault.BadUsage("the key is empty").WithHint("give every row a key of its own")
	}
	if first, taken := firstWithKey[key]; taken {
		return fault.BadUsage("the key %s is also that of %s", inputs.Quote(key), g.rows.Place(first)).WithHint("delete one of the rows, or choose a key that is unique")
	}
	firstWithKey[key] = index
	_, err := cell.As("string")
	return err
}

// requires reports whether an input has nothing but this column to take its value from.
func (g *group) requires(column int) bool {
	for name, place := range g.rows.columns {
		if _, ok := g.shared[name]; place == column && !ok {
			return true
		}
	}
	return false
}
