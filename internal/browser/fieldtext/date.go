package fieldtext

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	datePattern = regexp.MustCompile(`^(\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](\d\d|\d{4}))$`)
	// formatPattern matches dd/mm/yyyy in any language, such as TT.MM.JJJJ.
	formatPattern = regexp.MustCompile(`(?:^|[^a-z])([dtjgmya]{2,4}) ?[-./] ?([dtjgm]{2}) ?[-./] ?([dtjgmya]{2,4})(?:$|[^a-z])`)
	digitsPattern = regexp.MustCompile(`\d+`)
)

func numbersIn(text string) (numbers []int) {
	for _, digits := range digitsPattern.FindAllString(text, -1) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}

// dateOrder gives "dmY" for dd/mm/yyyy and "mdy" for mm/dd/yy, or nothing.
func dateOrder(format string) (order string) {
	found := formatPattern.FindStringSubmatch(strings.ToLower(format))
	if found == nil {
		return ""
	}
	for _, part := range found[1:] {
		switch {
		case len(part) == 4:
			order += "Y"
		case part == "yy" || part == "aa":
			order += "y"
		case part == "mm":
			order += "m"
		default:
			order += "d"
		}
	}
	if !slices.Contains([]string{"dmy", "mdy", "ymd"}, strings.ToLower(order)) {
		return ""
	}
	return order
}

func (f Field) dateOrder() string {
	return dateOrder(f.Placeholder + " | " + f.Blank + " | " + f.Before)
}

func yearFirst(date string) bool { return len(date) > 4 && isDigits(date[:4]) }

// inOrder rearranges a year, month and day.
func inOrder(date []int, order string) (parts []int) {
	for _, part := range strings.ToLower(order) {
		parts = append(parts, date[strings.IndexRune("ymd", part)])
	}
	return parts
}

// sameParts lets a year have two digits on one side.
func sameParts(a, b []int) bool {
	return slices.EqualFunc(a, b, func(x, y int) bool { return x == y || x == y+2000 || y == x+2000 })
}

func sameDate(asked string, f Field) (same, applies bool) {
	if !datePattern.MatchString(asked) {
		return false, false
	}
	wanted, held := numbersIn(asked), numbersIn(f.Content)
	if len(held) == 2 {
		return sameNamedMonth(wanted, held, f.Content), true
	}
	if len(held) != 3 || !datePattern.MatchString(strings.TrimSuffix(strings.ReplaceAll(f.Content, " ", ""), ".")) {
		return isDigits(f.Content) && f.Content == significant(asked) && len(f.Content) == len("20260131"), true
	}
	if yearFirst(asked) == yearFirst(f.Content) {
		return sameParts(wanted, held), true
	}
	if yearFirst(f.Content) {
		wanted, held = held, wanted
	}
	if order := f.dateOrder(); order != "" && yearFirst(asked) {
		return sameParts(inOrder(wanted, order), held), true
	}
	// The page moved the year, so it has read the date.
	return sameParts(inOrder(wanted, "dmy"), held) || sameParts(inOrder(wanted, "mdy"), held), true
}

// sameNamedMonth compares with a date such as "14 March 2026" or "Mar 14, 2026".
func sameNamedMonth(wanted, dayAndYear []int, content string) bool {
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(strings.ToLower(content), strings.ToLower(month.String()[:3])) {
			held := []int{dayAndYear[1], int(month), dayAndYear[0]}
			return slices.ContainsFunc([]string{"ymd", "dmy", "mdy"}, func(order string) bool { return sameParts(inOrder(held, order), wanted) })
		}
	}
	return false
}

// dateSpellings never guesses an order: a mask would take day and month either way round.
func dateSpellings(asked string, f Field) []string {
	texts := digitsPattern.FindAllString(asked, -1)
	if order := f.dateOrder(); order != "" && yearFirst(asked) {
		for i, part := range inOrder(numbersIn(asked), order) {
			if order[i] == 'y' {
				part %= 100
			}
			texts[i] = strconv.Itoa(part)
		}
	}
	for i, text := range texts {
		texts[i] = fmt.Sprintf("%02s", text)
	}
	separator := asked[strings.IndexAny(asked, "-./"):][:1]
	format := f.Placeholder + f.Blank + f.Before
	if at := strings.IndexAny(format, "-./"); at >= 0 {
		separator = format[at : at+1]
	}
	return []string{strings.Join(texts, separator), strings.Join(texts, "")}
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, strings.ToUpper(strings.TrimSpace(text))); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

func sameTime(asked string, f Field) (same, applies bool) {
	layouts := []string{"15:04", "15:04:05", "3:04 PM", "3:04PM"}
	wanted, askedOne := parseAny(asked, layouts...)
	held, holdsOne := parseAny(f.Content, layouts...)
	return wanted.Equal(held), askedOne && holdsOne
}

// pickerLayouts has, for each input that the browser draws itself, the ways to write its value, and then the keys that give it.
var pickerLayouts = map[string][]string{
	"date": {"2006-01-02", "01022006", "02012006", "20060102"},
	"time": {"15:04", "15:04:05", "1504", "150405", "0304PM", "030405PM", "304PM"},
	"datetime-local": {
		"2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02 15:04:05",
		"010220060304PM", "010220061504", "020120061504", "200601021504",
	},
	"month": {"2006-01", "012006", "January2006", "Jan2006"},
	"week":  nil, "color": nil, "range": nil,
}

// IsPicker reports whether the browser draws an input of this type itself, as it does a date.
func IsPicker(inputType string) bool {
	_, is := pickerLayouts[inputType]
	return is
}

func samePickerValue(asked string, f Field) bool {
	if same, applies := sameNumber(asked, f); applies && f.Type == "range" {
		return same
	}
	layouts := pickerLayouts[f.Type]
	held, holdsOne := parseAny(f.Content, layouts...)
	if !holdsOne {
		return strings.EqualFold(strings.TrimSpace(asked), f.Content)
	}
	if wanted, written := parseAny(asked, layouts...); written && strings.ContainsAny(asked, "-:") {
		return wanted.Equal(held)
	}
	// Keys fill the parts in the order of the browser's language, and A or P is enough for AM or PM.
	padded := significant(digitsPattern.ReplaceAllStringFunc(asked, func(digits string) string { return fmt.Sprintf("%02s", digits) }))
	return slices.ContainsFunc(layouts, func(layout string) bool {
		keys := significant(held.Format(layout))
		return keys == padded || keys == padded+"m"
	})
}
