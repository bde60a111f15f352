package table

import (
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/inputs"
)

// Cell is one value, as it is spelt and as its file types it.
type Cell struct {
	Text string
	// value is a number, boolean, list or object, in formats that have them.
	value any
	// null tells a null from an empty text, in those formats.
	null bool
}

// ambiguousNumber is the value of a cell such as 1.234 in a table that may group thousands with points.
type ambiguousNumber struct{}

// errorValue is the value of a cell that its workbook marks as an error, whatever its text.
type errorValue struct{}

// Empty reports whether the cell leaves its input to the default.
func (c Cell) Empty() bool { return c.value == nil && strings.TrimSpace(c.Text) == "" }

// As gives the cell an input's type. Text keeps its spelling.
func (c Cell) As(kind string) (any, error) {
	switch c.value.(type) {
	case nil:
	case ambiguousNumber:
		if kind == "number" {
			return nil, inputs.Ambiguous(c.Text)
		}
	case int, float64:
		if kind == "number" {
			return c.value, nil
		}
	case []any, map[string]any:
		return inputs.Typed(kind, c.value)
	}
	if err := c.checkLost(); err != nil {
		return nil, err
	}
	return inputs.Typed(kind, c.Text)
}

var (
	shortened = lazy.Regexp(`^\d([.,]\d+)?E\+[1-9]\d$`)
	// formulaError has the shape of most errors in any language, such as #REF! and #¿NOMBRE?, then those without a
	// closing mark, then those of Access and LibreOffice.
	formulaError = lazy.Regexp(`^(#[¡¿]?(\p{Lu}[\p{Lu}_./]+[\p{Lu}0]|\p{Lo}[\p{Lo}\p{Lm}]*)[!?！？]|#{5,}|` +
		`#(\p{Lu}[/.]\p{Lu}\.?!?|NV|ND|YOK|BRAK|PUUTTUU|SAKNAS|HIÁNYZIK|NEDOSTUPNÝ|NENÍ_K_DISPOZICI|ERROR|GETTING_DATA|DATEN_ABRUFEN|OBTENIENDO_DATOS)|` +
		`#(Error|Deleted|Name\?|Num!|Type!|Div/0!)|(Err|Fehler|Erreur) ?:[57]\d\d)$`)
)

// checkLost refuses what a spreadsheet leaves in place of a value.
func (c Cell) checkLost() error {
	switch {
	case c.value == errorValue{} || strings.ContainsAny(c.Text, "#:") && formulaError().MatchString(strings.TrimSpace(c.Text)):
		return fault.BadUsage("%s is a spreadsheet's error, not a value", c.Text).WithHint("repair the cell's formula, or type its value")
	case strings.Contains(c.Text, "E+") && shortened().MatchString(c.Text):
		return fault.BadUsage("%s is a long number whose last digits a spreadsheet has dropped", c.Text).
			WithHint("format the column as text, and enter or import its values again")
	}
	return nil
}

var (
	pointOfThousands = lazy.Regexp(`^\D*[1-9]\d{0,2}\.\d{3}\D*$`)
	decimalComma     = lazy.Regexp(`^\D*(\d[\d. ]*,(\d{1,2}|\d{4,})|0,\d+|\d{1,3}(\.\d{3}){2,}|\d[\d.]{3,},\d{3})\D*$`)
	decimalPoint     = lazy.Regexp(`^\D*\d[\d,]*\.\d+\D*$`)
)

// markAmbiguousNumbers finds the columns in which a point may group thousands:
// those with decimal commas, and in a table with semicolons all that show no decimal point.
func (t *Table) markAmbiguousNumbers(semicolons bool) {
	for column := range t.Columns {
		var suspects []*Cell
		var commas, points bool
		for _, row := range t.Rows {
			switch cell := &row.Cells[column]; {
			case cell.value != nil || !strings.ContainsAny(cell.Text, ".,"):
			case pointOfThousands().MatchString(cell.Text):
				suspects = append(suspects, cell)
			default:
				commas = commas || decimalComma().MatchString(cell.Text)
				points = points || decimalPoint().MatchString(cell.Text)
			}
		}
		if commas || semicolons && !points {
			for _, cell := range suspects {
				cell.value = ambiguousNumber{}
			}
		}
	}
}
