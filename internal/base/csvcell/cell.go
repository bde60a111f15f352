// Package csvcell turns values into CSV cells that a spreadsheet shows and never runs.
package csvcell

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

var (
	// Spreadsheets skip leading blanks, and East Asian editions take the full-width signs too.
	formula        = regexp.MustCompile(`^([\t\r]|[\s\pZ\pC]*[=+@＝＋－＠-])`)
	negativeNumber = regexp.MustCompile(`^-\d+([.,]\d+)*$`)
)

// Text is the cell for a value: empty for nil, JSON for a list or a record,
// and led by an apostrophe where a spreadsheet would see a formula.
func Text(value any) string {
	text := spell(value)
	if formula.MatchString(text) && !negativeNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// Unguarded drops the apostrophe that Text puts before a formula's sign, as in '+44 20 7946 0000.
func Unguarded(text string) string {
	if rest, guarded := strings.CutPrefix(text, "'"); guarded && formula.MatchString(rest) {
		return rest
	}
	return text
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	encoded := jsonvalue.JSON(value)
	// Such values as times are strings in JSON.
	var text string
	if json.Unmarshal([]byte(encoded), &text) == nil {
		return text
	}
	return encoded
}
