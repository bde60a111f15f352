package fieldtext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A currency or a unit has at most this many bytes of letters.
const longestUnit = 8

var (
	numberPattern = regexp.MustCompile(`^(\D*?)(\d[\d.,' ]*\d|\d|[.,]\d+)(\D*)$`)
	// Groups of two are Indian.
	groupsPattern = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+))?$`)
	minusPattern  = regexp.MustCompile(`(^|[^\pL])-`)
)

type number struct {
	// values are in one spelling, such as -1234.5. There are two for 1,234 and 1.234, of which the first is the English reading.
	values []string
	// mark is the last point or comma, and decimals counts the digits after it where it is a decimal mark.
	mark     string
	decimals int
	// around is the text before and after the digits.
	around string
	// lead is the letters before the digits.
	lead string
	// padded is a whole number with leading zeros.
	padded bool
}

func parseNumber(text string) (number, bool) {
	parts := numberPattern.FindStringSubmatch(clean(text))
	if parts == nil || len(significant(parts[1]+parts[3])) > longestUnit {
		return number{}, false
	}
	prefix, digits, suffix := parts[1], parts[2], parts[3]
	// The point of "Rs.5" is not a decimal mark.
	if digits[0] == '.' && strings.TrimRightFunc(prefix, unicode.IsLetter) != prefix {
		digits = digits[1:]
	}
	negative := minusPattern.MatchString(prefix) || suffix == "-" || strings.Contains(prefix, "(") && strings.HasSuffix(suffix, ")")
	n := number{around: prefix + suffix, lead: significant(prefix), padded: len(digits) > 1 && digits[0] == '0' && isDigits(digits)}
	add := func(whole, fraction string) {
		value := strings.TrimSuffix(cmp.Or(strings.TrimLeft(significant(whole), "0"), "0")+"."+strings.TrimRight(fraction, "0"), ".")
		if negative && value != "0" {
			value = "-" + value
		}
		n.values = append(n.values, value)
	}
	if at := strings.LastIndexAny(digits, ".,"); at >= 0 {
		n.mark = digits[at : at+1]
		if whole, fraction := digits[:at], digits[at+1:]; isDigits(fraction) && !strings.Contains(whole, n.mark) && groupsPattern.MatchString(whole) {
			add(whole, fraction)
			n.decimals = len(fraction)
		}
	}
	if groupsPattern.MatchString(digits) {
		add(digits, "")
	}
	if len(n.values) == 2 && n.mark == "," {
		slices.Reverse(n.values)
	}
	return n, len(n.values) > 0
}

// askedNumber is stricter than parseNumber, since a flow's #5 or 5* is text.
func askedNumber(text string) (number, bool) {
	n, ok := parseNumber(text)
	return n, ok && !strings.ContainsFunc(n.around, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) && !strings.ContainsRune(" +-()%.", r)
	})
}

func isNumber(text string) bool {
	n, ok := askedNumber(text)
	return ok && IsEmpty(n.around)
}

func sameNumber(asked string, f Field) (same, applies bool) {
	wanted, askedOne := askedNumber(asked)
	held, holdsOne := parseNumber(f.Content)
	// The zeros of 00123 are part of a code.
	if !askedOne || !holdsOne || wanted.padded && f.Type != "number" {
		return false, false
	}
	unit, heldUnit := significant(wanted.around), significant(held.around)
	switch {
	case unit != "" && (unit != heldUnit || wanted.lead != held.lead), unit == "" && heldUnit != "" && heldUnit == significant(f.Before) && heldUnit != significant(f.Blank):
		return false, true
	case f.Type == "number":
		// The browser gives its value with a point and no groups.
		return held.values[0] == wanted.values[0] && (len(wanted.values) == 1 || wanted.mark == "." || held.mark == ""), true
	case len(wanted.values) == 2 && len(held.values) == 2:
		// Nothing says whether 1.234 as 1,234 is a thousand times more.
		return slices.Equal(wanted.values, held.values), true
	}
	return slices.Contains(held.values, wanted.values[0]), true
}

// numberSpellings serve a field that has the other decimal mark, or that pushes digits in from the right.
func numberSpellings(asked string, f Field) []string {
	wanted, _ := askedNumber(asked)
	if wanted.padded {
		return nil
	}
	whole, fraction, _ := strings.Cut(wanted.values[0], ".")
	spellings := []string{wanted.values[0], strings.Replace(wanted.values[0], ".", ",", 1)}
	for _, sample := range []string{f.Content, f.Before, f.Placeholder} {
		if shown, ok := parseNumber(sample); ok && len(shown.values) == 1 && shown.decimals > 0 && shown.decimals >= len(fraction) {
			padded := fraction + strings.Repeat("0", shown.decimals-len(fraction))
			return append([]string{whole + shown.mark + padded, whole + padded}, spellings...)
		}
	}
	return spellings
}
