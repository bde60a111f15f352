package table

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/inputs"
)

// An export often has lines that are not rows: totals, subtotals and footnotes. Words alone do not prove it, since a
// customer may be called "Total Care Ltd". So a line is first a suspect by its words, and is then compared with the others.

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	totalWords = wordSet(`total totals subtotal subtotals sum summe gesamt gesamtsumme zwischensumme endsumme gesamtbetrag
		insgesamt ergebnis teilergebnis gesamtergebnis übertrag totaux somme totale subtotale somma totales totais suma soma
		totaal subtotaal eindtotaal razem ogółem celkem součet mezisoučet summa totalt delsumma ialt yhteensä összesen toplam
		итого всего итог разом σύνολο jumlah tổng المجموع الإجمالي รวม 合计 总计 小计 汇总 合計 総計 總計 小計 集計 합계 소계 총계 요약`)
	// qualifiers may stand beside one of totalWords without making it a name.
	qualifiers = wordSet(`grand sub net gross running page amount due value sales all of for incl excl including excluding vat tax
		overall q h ytd month week year day général general geral sous ht ttc netto brutto mwst inkl complessivo parziale parcial
		genel ara общий eur usd gbp chf january february march april may june july august september october november december`)
	noteMarker = lazy.Regexp(`(?i)^(\*+\s*\pL|[†‡¹²³※©]|\(\d\)\s|\[\d\]\s|\d\)\s|page \d+ (of|/) \d+|\(?\d+ (rows?|records?)\b|end of (report|file|list)|` +
		`(generated|exported|printed|created) (on|at|by|from)\b|(notes?|sources?|n\.?b\.?|generated|exported|printed|quelle|hinweis|anmerkung|stand|remarque|nota|fuente|fonte|bron|注|備考|出典)\s*[:：])`)
)

// suspect is a line that may not be a row.
type suspect struct {
	Row
	index int
	// label is the cell that says "total", or -1. Name holds that cell's other words, such as "north" in "North total".
	label int
	name  string
	// afterBlank is true where an empty line stands before it.
	afterBlank bool
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

func firstFilled(cells []Cell) int {
	return slices.IndexFunc(cells, func(c Cell) bool { return !c.Empty() })
}

// suspectOf is cheap, since it sees every line. It gives nil for an ordinary row. Start is the table's first column.
func suspectOf(line Row, start int) *suspect {
	const longestLabel = 80
	first, count := firstFilled(line.Cells), filled(line.Cells)
	for i, cell := range line.Cells {
		// In a line with no empty cell, only the first two can be a label.
		if len(cell.Text) > longestLabel || i != first && count == len(line.Cells) && i > 1 {
			continue
		}
		words := wordsOf(cell.Text)
		if len(words) > 0 && (totalWords[words[0]] || totalWords[words[len(words)-1]] || len(words) > 1 && qualifiers[words[0]] && totalWords[words[1]]) {
			name := slices.DeleteFunc(words, func(word string) bool { return totalWords[word] || qualifiers[word] })
			return &suspect{Row: line, label: i, name: strings.Join(name, " ")}
		}
	}
	if count == 1 || first > start || count == 2 && noteMarker().MatchString(line.Cells[first].Text) {
		return &suspect{Row: line, label: -1}
	}
	return nil
}

// columnFacts describe one column of the lines that are not suspects.
type columnFacts struct {
	filled, mostWords int
	sum               float64
}

// survey is what the ordinary rows of a table are like.
type survey struct {
	rows    int
	columns []columnFacts
	// names has the suspects' names that are also the value of some ordinary cell.
	names map[string]bool
	// above has the column sums and the count of all lines above each suspect.
	above map[int]runningSums
	// start is the first column, and last the line of the last ordinary row.
	start, last int
}

type runningSums struct {
	sums []float64
	rows int
}

func surveyOf(lines grid, head header, suspects []*suspect) *survey {
	s := &survey{start: max(firstFilled(head.Cells), 0), columns: make([]columnFacts, len(head.Cells)), names: map[string]bool{}, above: map[int]runningSums{}}
	names, running := map[string]bool{}, runningSums{sums: make([]float64, len(head.Cells))}
	for _, one := range suspects {
		names[one.name] = one.name != ""
	}
	for line := range lines { //nolint:errcheck // The pass that finds the suspects has reported any error.
		if line.Line <= head.Line || filled(line.Cells) == 0 {
			continue
		}
		isSuspect := len(suspects) > 0 && suspects[0].Line == line.Line
		if isSuspect {
			s.above[line.Line], suspects = runningSums{slices.Clone(running.sums), running.rows}, suspects[1:]
		} else {
			s.rows, s.last = s.rows+1, line.Line
		}
		running.rows++
		for i, cell := range line.Cells[:min(len(line.Cells), len(s.columns))] {
			value := amount(cell)
			running.sums[i] += value
			if facts := &s.columns[i]; !isSuspect && !cell.Empty() {
				words := wordsOf(cell.Text)
				facts.filled, facts.mostWords, facts.sum = facts.filled+1, max(facts.mostWords, len(words)), facts.sum+value
				if name := strings.Join(words, " "); names[name] {
					s.names[name] = true
				}
			}
		}
	}
	return s
}

// gaps counts the columns that every ordinary row fills and this line leaves empty.
func (s *survey) gaps(line Row) int {
	count := 0
	for i, facts := range s.columns {
		if s.rows > 0 && facts.filled == s.rows && (i >= len(line.Cells) || line.Cells[i].Empty()) {
			count++
		}
	}
	return count
}

// summed is how many lines a number to the right of the label adds up: those above it, or all ordinary rows. It is 0 for none.
func (s *survey) summed(one *suspect) int {
	above, most := s.above[one.Line], 0
	for i := one.label + 1; i < min(len(one.Cells), len(s.columns)); i++ {
		value := amount(one.Cells[i])
		// Each value may have been rounded to cents for display.
		isSum := func(sum float64, rows int) bool {
			return value != 0 && math.Abs(value-sum) < 0.005*float64(min(rows, 10))
		}
		if isSum(above.sums[i], above.rows) {
			most = max(most, above.rows)
		} else if s.rows > 1 && isSum(s.columns[i].sum, s.rows) {
			most = max(most, s.rows)
		}
	}
	return most
}

func (s *survey) isTotal(one *suspect) bool {
	gaps, summed, first := s.gaps(one.Row), s.summed(one), firstFilled(one.Cells)
	switch {
	case one.label < 0:
		hasWords := slices.ContainsFunc(one.Cells, func(c Cell) bool { return !c.Empty() && amount(c) == 0 })
		return !hasWords && first > s.start && s.columns[s.start].filled == s.rows && summed > 1
	case one.label != first:
		return one.name == "" && gaps > 0 && summed > 0
	case one.name != "":
		return summed > 0 && s.names[one.name] || summed > 1 && gaps > 0 || summed > 0 && gaps > 1 || s.names[one.name] && gaps > 0
	}
	isLast, plain := one.Line > s.last, strings.EqualFold(one.Cells[first].Text, "total") || strings.EqualFold(one.Cells[first].Text, "sum")
	return summed > 1 || summed > 0 && (isLast || !plain) || gaps > 0 && (isLast || !plain || summed > 0 || gaps >= filled(one.Cells))
}

func (s *survey) isNote(one *suspect) bool {
	first, count := firstFilled(one.Cells), filled(one.Cells)
	text, trailing := one.Cells[first].Text, s.rows > 0 && one.Line > s.last
	if noteMarker().MatchString(text) && count <= 2 {
		return s.gaps(one.Row) > 0 || trailing && one.afterBlank
	}
	if count > 1 || !trailing || first >= len(s.columns) || s.gaps(one.Row) == 0 {
		return false
	}
	// A sentence stands out among the column's values.
	words, usual := len(wordsOf(text)), s.columns[first].mostWords
	return words >= max(2*usual+1, 5) || words > usual && words >= 2 && (one.afterBlank || usual == 0)
}

// refuseSummaries keeps totals and footnotes from being run as rows.
func (t *Table) refuseSummaries(lines grid, head header, suspects []*suspect) error {
	if len(suspects) == 0 {
		return nil
	}
	if len(suspects) == len(t.Rows) {
		// Every line of a table with one column is a suspect, so only words can tell.
		suspects = slices.DeleteFunc(suspects, func(one *suspect) bool {
			return (one.label < 0 || one.name != "") && !noteMarker().MatchString(one.Cells[firstFilled(one.Cells)].Text)
		})
	}
	s := surveyOf(lines, head, suspects)
	for _, one := range suspects {
		kind, cell := "a line of totals", max(one.label, firstFilled(one.Cells))
		if s.isNote(one) {
			kind = "a footnote"
		} else if !s.isTotal(one) {
			continue
		}
		return t.refuse("%s: %s looks like %s", t.Place(one.index), inputs.Quote(one.Cells[cell].Text), kind).
			WithHint("delete it; if it is a real row, fill its empty cells or move it among the others")
	}
	return nil
}

// amount is a cell's number, or 0. A spelling with two meanings, such as 1,234, counts as thousands.
func amount(cell Cell) float64 {
	if !strings.ContainsAny(cell.Text, "0123456789") {
		return 0
	}
	value, err := cell.As("number")
	if err != nil {
		value, _ = inputs.Typed("number", strings.ReplaceAll(cell.Text, ",", ""))
	}
	if whole, ok := value.(int); ok {
		return float64(whole)
	}
	f, _ := value.(float64)
	return f
}
