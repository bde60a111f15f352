package expr

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/rpa/rpa/internal/base/fault"
)

// ReadNumber reads a number as a page in this locale writes it, and gives an int or a float64.
// It drops currency signs, and refuses what it cannot read with certainty.
func ReadNumber(text, locale string) (any, error) {
	locale = cmp.Or(locale, "en-US")
	style := styleOf(locale)
	refusal := fault.Failed("cannot read %s as a number in %s", Show(text), locale)
	sign, digits, ok := splitAmount(strings.TrimSpace(strings.Map(plainDigit, text)))
	if !ok {
		return nil, refusal.WithHint("cut the number out of the text first, with an extract's pattern")
	}
	match := style.shape.FindStringSubmatch(digits)
	if match == nil || match[1]+match[2] == "" {
		return nil, refusal.WithHint("%s writes numbers as %s; set browser.locale to the page's own", locale, style.sample)
	}
	whole, fraction := sign+cmp.Or(nonDigits.ReplaceAllString(match[1], ""), "0"), strings.TrimRight(match[2], "0")
	if fraction == "" {
		if value, err := strconv.Atoi(whole); err == nil {
			return value, nil
		}
	} else if value, err := strconv.ParseFloat(whole+"."+fraction, 64); err == nil && len(whole) <= exactDigits {
		return value, nil
	}
	return nil, refusal.WithHint("it has more digits than a number holds; keep it as text")
}

const exactDigits = 15

var (
	nonDigits = regexp.MustCompile(`\D`)
	amount    = regexp.MustCompile(`^([-+]?) ?(\D*?) ?([-+]?)([.,]?\d(?:.*\d)?) ?(\D*)$`)
	// currencyMark is a sign, perhaps with its country's letters, or a customary abbreviation.
	currencyMark = regexp.MustCompile(`^([A-Z]{0,3}\p{Sc}|\p{Sc} ?(US|CA|AU)|(?i:kr|zł|kč|ft|lei|лв|руб|грн|rs|rp|fr|tl)\.?|R|RM|円|元|원)$`)
)

// splitAmount takes the sign and the currency off a number.
func splitAmount(text string) (sign, digits string, ok bool) {
	match := amount.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	sign, before, digits, after := match[1]+match[3], match[2], match[4], match[5]
	if strings.HasPrefix(digits, ".") && currencyMark.MatchString(before+".") {
		before, digits = before+".", digits[1:] // In Rs.500 the dot ends the abbreviation.
	}
	return sign, digits, len(sign) <= 1 && isCurrency(before) && isCurrency(after) && !strings.ContainsFunc(digits, unicode.IsLetter)
}

func isCurrency(mark string) bool {
	if mark == "" || currencyMark.MatchString(mark) {
		return !strings.Contains(mark, "¢") // Cents are not the unit that the reader expects.
	}
	_, err := currency.ParseISO(mark)
	return err == nil && mark == strings.ToUpper(mark)
}

// plainDigit maps the digits, spaces and signs of every script to ASCII.
func plainDigit(c rune) rune {
	switch {
	case c < 0x80 && !unicode.IsSpace(c):
		return c
	case unicode.IsSpace(c):
		return ' '
	case unicode.Is(unicode.Cf, c):
		return -1
	case c == '−' || c == '–':
		return '-'
	case c == '٬':
		return ','
	case c == '٫':
		return '.'
	case c == '’':
		return '\''
	case unicode.IsDigit(c):
		// Unicode keeps each script's digits together and in order.
		zero := c
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (c-zero)%10
	}
	return c
}

// numberStyle is how one locale writes numbers.
type numberStyle struct {
	sample string
	// shape captures the whole part and the fraction.
	shape *regexp.Regexp
}

var numberStyles sync.Map

func styleOf(locale string) *numberStyle {
	if known, ok := numberStyles.Load(locale); ok {
		style, _ := known.(*numberStyle)
		return style
	}
	sample := strings.Map(plainDigit, message.NewPrinter(language.Make(locale)).Sprint(number.Decimal(1234567.5)))
	marks := nonDigits.FindAllString(sample, -1)
	group, decimal := regexp.QuoteMeta(marks[0]), regexp.QuoteMeta(marks[len(marks)-1])
	// Groups are of three digits, or in the Indian way of two before the last three.
	whole := `\d*|[1-9]\d{0,2}(?:` + group + `\d{3})+|[1-9]\d?(?:` + group + `\d\d)+` + group + `\d{3}`
	style := &numberStyle{sample: sample, shape: regexp.MustCompile(`^(` + whole + `)(?:` + decimal + `(\d+))?$`)}
	numberStyles.Store(locale, style)
	return style
}
