package inputs

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

var (
	simple    = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	// Each spelling is tried in turn, and has its own decimal mark.
	spellings = []struct {
		pattern *regexp.Regexp
		decimal rune
	}{
		{regexp.MustCompile(`^\d+,\d+$`), ','},
		{regexp.MustCompile(`^[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?$`), '.'},
		{regexp.MustCompile(`^[1-9]\d?(,\d{2})+,\d{3}(\.\d+)?$`), '.'},
		{regexp.MustCompile(`^[1-9]\d{0,2}([. ']\d{3})+(,\d+)?$`), ','},
	}
	lookAlikes = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
)

// number reads every spelling that has only one meaning, and a lone point as the decimal mark.
func number(text string) (any, error) {
	sign, digits := splitSign(text)
	if eitherWay.MatchString(digits) {
		return nil, Ambiguous(text)
	}
	digits, ok := withoutGrouping(digits)
	if !ok {
		return nil, fault.BadUsage("%s is not a number", Quote(text)).WithHint("write digits with a point for decimals, such as 1234.5")
	}
	if whole, err := strconv.Atoi(sign + digits); err == nil {
		return whole, nil
	}
	f, err := strconv.ParseFloat(sign+digits, 64)
	if err != nil || !strings.ContainsAny(digits, ".eE") {
		return nil, fault.BadUsage("%s is too large for a number", Quote(text)).WithHint("declare the input as a string to keep every digit")
	}
	return jsonvalue.Number(f), nil
}

// Ambiguous refuses a number whose one mark may set off either thousands or decimals.
func Ambiguous(text string) *fault.Error {
	sign, digits := splitSign(text)
	whole, rest, _ := strings.Cut(strings.ReplaceAll(digits, ",", "."), ".")
	return fault.BadUsage("%s could mean %s or a number near %s", Quote(text), sign+whole+rest, sign+whole).
		WithHint("write %s, or %s for the decimal", sign+whole+rest, sign+whole+"."+rest+"0")
}

// splitSign also drops a currency sign, on either side of the minus.
func splitSign(text string) (sign, digits string) {
	padding := func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }
	digits = strings.TrimFunc(lookAlikes.Replace(width.Fold.String(text)), padding)
	if strings.HasPrefix(digits, "-") || strings.HasPrefix(digits, "+") {
		sign, digits = digits[:1], strings.TrimFunc(digits[1:], padding)
	}
	return sign, digits
}

func withoutGrouping(digits string) (string, bool) {
	if simple.MatchString(digits) {
		return digits, true
	}
	for _, spelling := range spellings {
		if !spelling.pattern.MatchString(digits) {
			continue
		}
		return strings.Map(func(r rune) rune {
			switch {
			case r == spelling.decimal:
				return '.'
			case unicode.IsDigit(r):
				return r
			}
			return -1
		}, digits), true
	}
	return "", false
}
