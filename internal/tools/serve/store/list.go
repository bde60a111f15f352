package store

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

// Filter chooses a page of the history. An empty field leaves nothing out.
type Filter struct {
	// Search is words that must all be there.
	Search   string
	Flow     string
	Statuses []api.Status
	InDoubt  bool
	// Before is the Next of the previous page.
	Before int64
	Limit  int
}

// List gives a page of the history, newest first.
func (s *Store) List(filter Filter) (api.Runs, error) {
	statement, args := filter.statement()
	runs, err := query(s, func(rows *sql.Rows) (run Run, err error) {
		var summary []byte
		if err = rows.Scan(&run.Seq, &summary); err == nil {
			err = jsonvalue.Unmarshal(summary, &run.Run)
		}
		return run, err
	}, statement+" DESC LIMIT ?", append(args, filter.Limit+1)...)
	page := api.Runs{Runs: []api.Run{}}
	if len(runs) > filter.Limit {
		runs = runs[:filter.Limit]
		page.Next = strconv.FormatInt(runs[len(runs)-1].Seq, 10)
	}
	for _, run := range runs {
		page.Runs = append(page.Runs, run.Run)
	}
	return page, err
}

// statement reads one index in order, so that it can stop at the end of the page.
func (f Filter) statement() (string, []any) {
	before := cmp.Or(f.Before, math.MaxInt64)
	if words := strings.Fields(f.Search); len(words) > 0 || f.InDoubt {
		return "SELECT seq, summary FROM search CROSS JOIN runs ON seq = search.rowid WHERE search MATCH ? AND search.rowid < ? ORDER BY search.rowid", []any{f.match(words), before}
	}
	condition, shared := "seq < ?", []any{before}
	if f.Flow != "" {
		condition, shared = condition+" AND flow = ?", append(shared, f.Flow)
	}
	selection := "SELECT seq, summary FROM runs WHERE " + condition
	if len(f.Statuses) == 0 {
		return selection + " ORDER BY seq", shared
	}
	var selections []string
	var args []any
	for _, status := range slices.Compact(slices.Sorted(slices.Values(f.Statuses))) {
		selections, args = append(selections, selection+" AND status = ?"), append(append(args, shared...), string(status))
	}
	return strings.Join(selections, " UNION ALL ") + " ORDER BY seq", args
}

// match is the filter as a query of the search index, in which a caller's words are only ever text.
func (f Filter) match(words []string) string {
	var terms, statuses []string
	for _, word := range words {
		// The index knows three characters at a time, so a shorter word counts as the start of a word, or the whole.
		switch word = strings.ReplaceAll(word, "\x00", " "); utf8.RuneCountInString(word) {
		case 1:
			word = " " + word + " "
		case 2:
			word = " " + word
		}
		terms = append(terms, quote(word))
	}
	for _, status := range f.Statuses {
		statuses = append(statuses, quote(tag("status", string(status))))
	}
	if statuses != nil {
		terms = append(terms, "("+strings.Join(statuses, " OR ")+")")
	}
	if f.Flow != "" {
		terms = append(terms, quote(tag("flow", f.Flow)))
	}
	if f.InDoubt {
		terms = append(terms, quote(tag("in doubt", "")))
	}
	return strings.Join(terms, " AND ")
}

func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// tag is three private-use characters that stand for a filter's value. With them the search index applies the
// filters too, where a join would read every run that has the words.
func tag(filter, value string) string {
	const privateUse, size = 0xF0000, 0xFFFE
	hash := sha256.Sum256([]byte(filter + ":" + value))
	runes := make([]rune, 3)
	for i := range runes {
		runes[i] = privateUse + rune(binary.BigEndian.Uint16(hash[2*i:])%size)
	}
	return string(runes)
}

func searchText(run *Run) string {
	parts := []string{tag("status", string(run.Status)), tag("flow", run.Flow), run.ID, run.Flow, run.Name, run.Table}
	if len(run.Doubts) > 0 {
		parts = append(parts, tag("in doubt", ""))
	}
	for _, value := range run.Inputs {
		text, isText := value.(string)
		if !isText {
			text = jsonvalue.JSON(value)
		}
		parts = append(parts, text)
	}
	if run.Error != nil {
		parts = append(parts, run.Error.Message)
	}
	return strings.ReplaceAll(strings.Join(append(parts, run.Keys...), " "), "\x00", " ") + " "
}
