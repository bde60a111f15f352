package table

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/base/lazy"
)

// This file corrects the library's text for a number where it differs from what Excel shows.

var soleNumber = lazy.Regexp(`^(\D*?)([\d,]*\.?\d+)(\D*)$`)

// roundHalfUp corrects a text that was rounded down because its number has no exact binary form: 1.005 is stored as
// 1.00499..., and Excel shows it as 1.01.
func roundHalfUp(shown string, number float64) string {
	digits := strconv.FormatFloat(math.Abs(number), 'g', 15, 64)
	if !strings.HasSuffix(digits, "5") && !strings.Contains(digits, "5e") {
		return shown
	}
	parts := soleNumber().FindStringSubmatch(shown)
	if parts == nil || !strings.ContainsAny(parts[2]+parts[3], ".%") {
		return shown
	}
	plain := strings.ReplaceAll(parts[2], ",", "")
	if !strings.Contains(plain, ".") {
		plain += "."
	}
	if strings.Contains(parts[3], "%") {
		plain += "5e-2"
	} else {
		plain += "5"
	}
	halfway, _ := new(big.Rat).SetString(plain)
	if exact, _ := new(big.Rat).SetString(digits); halfway == nil || halfway.Cmp(exact) != 0 {
		return shown
	}
	return parts[1] + incrementLastDigit(parts[2]) + parts[3]
}

func incrementLastDigit(number string) string {
	digits := []byte(number)
	for i := len(digits) - 1; i >= 0; i-- {
		switch digits[i] {
		case '.', ',':
		case '9':
			digits[i] = '0'
		default:
			digits[i]++
			return string(digits)
		}
	}
	return "1" + string(digits)
}

var (
	formatLiterals = lazy.Regexp(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general|standard|e[+-])`)
	dateLetters    = lazy.Regexp(`(?i)[yd]|[ge]e|^e|m{3}`)
	timeLetters    = lazy.Regexp(`(?i)[hs]`)
)

// dateStyles says for each of a workbook's styles whether it shows a date or a time.
func dateStyles(book *excelize.File) []bool {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = formatLiterals().ReplaceAllString(format.FormatCode, "")
		}
	}
	styles := make([]bool, len(book.Styles.CellXfs.Xf))
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		id := *style.NumFmtID
		if code, own := custom[id]; own {
			styles[i] = dateLetters().MatchString(code) || timeLetters().MatchString(code)
		} else {
			// The file gives no code for the built-in formats of Chinese, Japanese, Korean and Thai editions.
			styles[i] = id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 81
		}
	}
	return styles
}

// isoDate spells a serial number in the one way that is certain in every locale.
func isoDate(serial float64, from1904 bool) (string, error) {
	moment, err := excelize.ExcelDateToTime(serial, from1904)
	moment = moment.Round(time.Second)
	layout := "15:04"
	if moment.Second() != 0 {
		layout = time.TimeOnly
	}
	switch {
	case serial < 1:
	case serial == math.Trunc(serial):
		layout = time.DateOnly
	default:
		layout = time.DateOnly + " " + layout
	}
	return moment.Format(layout), err
}
