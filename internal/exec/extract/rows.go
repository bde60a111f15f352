package extract

import (
	"cmp"
	"math"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
)

// slack is how many pixels two places may differ by rounding.
const slack = 2

var errListChanged = fault.Failed("the list changed while it was scrolled, so rows could be lost or doubled").
	WithHint("wait for it to finish loading or sorting first")

// row is one match as it lay in the list's content at one moment.
type row struct {
	ID           int64
	X, Y, Height float64
	Text         string
	// Pinned is a header or footer that does not scroll with the rows.
	Pinned bool
}

func (r row) samePlace(other row) bool {
	return math.Abs(r.X-other.X) <= slack && math.Abs(r.Y-other.Y) <= slack
}

// inReadingOrder sorts one column from the top down, since a virtual list may reuse its elements in any order.
// Several columns keep the document's order.
func inReadingOrder(rows []row) []row {
	if !slices.ContainsFunc(rows, func(r row) bool { return math.Abs(r.X-rows[0].X) > slack }) {
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Y, b.Y) })
	}
	return rows
}

// dense reports whether the rows follow each other with no room for another, as they do unless the target picks only some.
func dense(rows []row) bool {
	for i := 1; i < len(rows); i++ {
		if before := rows[i-1]; rows[i].Y-before.Y-before.Height >= min(before.Height, rows[i].Height)-slack {
			return false
		}
	}
	return len(rows) > 2
}

// align gives the index that the first row of now has in before, or would have if before went on.
// Rows may be alike, elements may be reused, and places shift as heights are measured, so the surest sign is tried first.
func align(before, now []row) (int, error) {
	if len(before) == 0 || len(now) == 0 {
		return len(before), nil
	}
	inBefore, inNow := countTexts(before), countTexts(now)
	unique := func(text string) bool { return inBefore[text] == 1 && inNow[text] == 1 }
	isDense := dense(before)
	for _, same := range []func(a, b row) bool{
		func(a, b row) bool { return a.Text == b.Text && a.samePlace(b) },
		// A row that comes again further down is another row, unless the list had no gaps and so must overlap.
		func(a, b row) bool { return a.Text == b.Text && a.ID == b.ID && isDense },
		func(a, b row) bool { return a.Text == b.Text && unique(a.Text) && isDense },
		row.samePlace,
	} {
		for i, old := range slices.Backward(before) {
			if j := slices.IndexFunc(now, func(r row) bool { return same(old, r) }); j >= 0 {
				return i - j, checkOverlap(before, now, i-j, unique)
			}
		}
	}
	last := before[len(before)-1]
	if now[0].Y <= last.Y+slack || isDense && dense(now) && !dense(append(slices.Clone(before), now[0])) {
		return 0, errListChanged
	}
	return len(before), nil
}

// checkOverlap lets a row change its text, as a placeholder does, but not its turn.
func checkOverlap(before, now []row, start int, unique func(string) bool) error {
	for j, r := range now {
		if i := start + j; unique(r.Text) && (i < 0 || i >= len(before) || before[i].Text != r.Text) {
			return errListChanged
		}
	}
	return nil
}

func countTexts(rows []row) map[string]int {
	counts := map[string]int{}
	for _, r := range rows {
		counts[r.Text]++
	}
	return counts
}
