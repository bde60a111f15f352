package expr

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/builtin"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

// datePart is one piece of a pattern such as YYYY-MM-DD: a field, or literal text.
type datePart struct {
	// layout is Go's name for the field, and empty for literal text.
	layout string
	// text is the literal text, or a regular expression for the field.
	text string
}

const (
	oneOrTwoDigits = `\d\d?`
	twoDigits      = `\d\d`
	dateExample    = "write a pattern such as YYYY-MM-DD HH:mm:ss, with other words in [brackets]"
)

var dateFields = map[string]datePart{
	"YYYY": {"2006", `\d{4}`}, "YY": {"06", twoDigits}, "yyyy": {"2006", `\d{4}`}, "yy": {"06", twoDigits},
	"MMMM": {"January", `[A-Za-z]+`}, "MMM": {"Jan", `[A-Za-z]{3}`}, "MM": {"01", twoDigits}, "M": {"1", oneOrTwoDigits},
	"DD": {"02", twoDigits}, "D": {"2", oneOrTwoDigits}, "dd": {"02", twoDigits}, "d": {"2", oneOrTwoDigits},
	"dddd": {"Monday", `[A-Za-z]+`}, "ddd": {"Mon", `[A-Za-z]{3}`},
	"HH": {"15", twoDigits}, "H": {"15", oneOrTwoDigits}, "hh": {"03", twoDigits}, "h": {"3", oneOrTwoDigits},
	"mm": {"04", twoDigits}, "m": {"4", oneOrTwoDigits}, "ss": {"05", twoDigits}, "s": {"5", oneOrTwoDigits}, "SSS": {".000", `\d{3}`},
	"A": {"PM", `[AP]M`}, "a": {"pm", `[ap]m`}, "Z": {"Z07:00", `Z|[+-]\d\d:\d\d`}, "ZZ": {"Z0700", `Z|[+-]\d{4}`},
}

var (
	bracketed = lazy.Regexp(`\[[^\]]*\]`)
	// Go's layouts are written with the reference date. A pattern may hold digits too, as YYYY-MM-01 does.
	surelyLayout  = lazy.Regexp(`15:04|Jan|Mon|MST|PM|pm`)
	surelyPattern = lazy.Regexp(`YY|yy|MM|DD|\b(dd|HH|hh|mm)\b|%[Ymd]|^\D*[YMDdHhms]\D*$`)
	monthInTime   = lazy.Regexp(`[Hh]:MM?\b`)
)

func isDatePattern(text string) bool {
	bare := bracketed().ReplaceAllString(text, "")
	return !strings.Contains(text, "2006") && !surelyLayout().MatchString(bare) && surelyPattern().MatchString(bare)
}

func splitDatePattern(pattern string) ([]datePart, error) {
	var parts []datePart
	for rest := pattern; rest != ""; {
		first, size := utf8.DecodeRuneInString(rest)
		run := rest[:len(rest)-len(strings.TrimLeft(rest, string(first)))]
		field, isField := dateFields[run]
		switch end := strings.IndexByte(rest, ']'); {
		case first == '[' && end > 0:
			parts, rest = append(parts, datePart{text: rest[1:end]}), rest[end+1:]
		case isField:
			parts, rest = append(parts, field), rest[len(run):]
		case first == '%' || first != 'T' && first < utf8.RuneSelf && unicode.IsLetter(first):
			return nil, fault.Failed("%s means nothing in the date pattern %s", run, Show(pattern)).WithHint(dateExample)
		default:
			parts, rest = append(parts, datePart{text: rest[:size]}), rest[size:]
		}
	}
	has := func(layouts ...string) bool {
		return slices.ContainsFunc(parts, func(part datePart) bool { return slices.Contains(layouts, part.layout) })
	}
	// A spreadsheet reads dd/mm/yyyy and HH:MM by their context. Here they would give a wrong date with no sign of it.
	if has("04", "4") && has("2006", "06", "02", "2") && !has("01", "1", "Jan", "January") || monthInTime().MatchString(pattern) {
		return nil, fault.Failed("the date pattern %s mixes up months and minutes", Show(pattern)).WithHint("MM is the month, and mm the minute")
	}
	return parts, nil
}

// formatDate is a date's Format method, for a pattern or one of Go's layouts.
func formatDate(values []any) (any, error) {
	date, isDate := values[0].(time.Time)
	pattern, isText := values[1].(string)
	switch {
	case !isDate:
		return nil, fault.Failed("Format needs a date, not %s", describe(values[0])).WithHint(`make one of text with date(...), as in date(vars.day).Format("DD.MM.YYYY")`)
	case !isText:
		return nil, fault.Failed("Format cannot take %s", describe(values[1])).WithHint(dateExample)
	case !isDatePattern(pattern):
		return date.Format(pattern), nil
	}
	parts, err := splitDatePattern(pattern)
	var out strings.Builder
	for _, part := range parts {
		switch part {
		case datePart{text: part.text}:
			out.WriteString(part.text)
		case dateFields["H"]:
			out.WriteString(strconv.Itoa(date.Hour()))
		default:
			out.WriteString(strings.TrimPrefix(date.Format(part.layout), "."))
		}
	}
	return out.String(), err
}

// parseDate is expr's date function, which also takes a pattern in place of a layout.
func parseDate(r *run, values []any) (any, error) {
	library := builtin.Builtins[builtin.Index["date"]]
	if len(values) < 2 {
		return r.callLibrary(library, values)
	}
	text, isText := values[0].(string)
	pattern, _ := values[1].(string)
	if !isText || !isDatePattern(pattern) {
		return r.callLibrary(library, values)
	}
	parts, err := splitDatePattern(pattern)
	if err != nil {
		return nil, err
	}
	fields, layout, fits := cutDateFields(text, parts)
	if _, err := time.Parse(layout, fields); !fits || err != nil {
		return nil, fault.Failed("the text %s is not a date of the form %s", Show(text), pattern)
	}
	date, err := r.tryLibrary(library, append([]any{fields, layout}, values[2:]...))
	if err != nil {
		return nil, fault.Failed("%s is not a time zone", Show(values[len(values)-1])).WithHint("name one such as Europe/Berlin")
	}
	return date, nil
}

// cutDateFields gives a date's fields and their layout without the literal text, which Go could take for fields.
func cutDateFields(text string, parts []datePart) (fields, layout string, fits bool) {
	expression := ""
	for _, part := range parts {
		switch part.layout {
		case "":
			expression += regexp.QuoteMeta(part.text)
		default:
			expression, layout = expression+"("+part.text+")", layout+"|"+part.layout
		}
	}
	compiled, err := regexp.Compile(`^\s*` + expression + `\s*$`)
	if err != nil {
		return "", "", false
	}
	found := compiled.FindStringSubmatch(text)
	if found == nil {
		return "", "", false
	}
	for i, name := range strings.Split(layout, "|")[1:] {
		if fields += "|"; name == dateFields["SSS"].layout {
			fields += "."
		}
		fields += found[i+1]
	}
	return fields, layout, true
}
