package extract

import (
	"strings"
	"testing"
)

// column lays out one row for each word, 10 pixels high from this place down, with ids from firstID.
func column(words string, y float64, firstID int64) (rows []row) {
	for i, word := range strings.Fields(words) {
		rows = append(rows, row{ID: firstID + int64(i), Y: y + 10*float64(i), Height: 10, Text: word})
	}
	return rows
}

func TestAlign(t *testing.T) {
	const lost = -99
	for name, c := range map[string]struct {
		before, now []row
		want        int
	}{
		"an overlap":                      {column("a b c d", 0, 1), column("c d e f", 20, 11), 2},
		"alike rows in reused elements":   {column("x x x x", 0, 1), column("x x x x", 30, 1), 3},
		"places shifted by measuring":     {column("a b c d", 0, 1), column("c d e f", 27, 11), 2},
		"placeholders that were filled":   {column("a b - -", 0, 1), column("c d e f", 20, 11), 2},
		"the next rows with no overlap":   {column("a b c", 0, 1), column("d e f", 30, 11), 3},
		"a picked row that comes again":   {column("a", 0, 1), column("a", 500, 1), 1},
		"rows that were skipped":          {column("a b c", 0, 1), column("f g h", 50, 11), lost},
		"a row put into the overlap":      {column("a b c d", 0, 1), column("b new c d", 10, 11), lost},
		"rows that were sorted meanwhile": {column("a b c d", 0, 1), column("a c b d", 0, 11), lost},
	} {
		got, err := align(c.before, c.now)
		if err != nil {
			got = lost
		}
		if got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
