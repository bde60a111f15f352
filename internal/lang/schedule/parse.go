// Package schedule reads cron expressions and says when they are next due.
package schedule

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/inputs"
)

const fiveFields = `write the minute, hour, day of the month, month and day of the week, as in "0 6 * * 1-5"`

// Cron is a valid cron expression.
type Cron struct {
	minutes, hours, days, months, weekdays set
	// eitherDay is true where both kinds of day are named. As in Unix, a day then needs to match only one.
	eitherDay bool
}

// set has a bit for each number that a field matches.
type set uint64

func (s set) has(n int) bool { return s&(1<<n) != 0 }

type field struct {
	name     string
	min, max int
	// words name the numbers from min on.
	words []string
}

var fields = [...]field{
	{name: "minute", max: 59},
	{name: "hour", max: 23},
	{name: "day of the month", min: 1, max: 31},
	{name: "month", min: 1, max: 12, words: []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}},
	{name: "day of the week", max: 7, words: []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}},
}

// Parse reads five fields, or a word such as @daily. It refuses an expression that is never due.
func Parse(text string) (Cron, *fault.Error) {
	parts := strings.Fields(expand(strings.ToLower(strings.TrimSpace(text))))
	switch {
	case len(parts) > 0 && (strings.HasPrefix(parts[0], "tz=") || strings.HasPrefix(parts[0], "cron_tz=")):
		return Cron{}, fault.BadUsage("the time zone does not go into cron").WithHint(`write it beside cron, as in {cron: "0 6 * * *", timezone: Europe/Berlin}`)
	case len(parts) > 0 && parts[0][0] == '@':
		return Cron{}, fault.BadUsage("%s is not a schedule", inputs.Quote(text)).WithHint("use @hourly, @daily, @weekly, @monthly or @yearly, or %s", fiveFields)
	case len(parts) != len(fields):
		return Cron{}, fault.BadUsage("cron takes 5 fields, and %s has %d", inputs.Quote(text), len(parts)).WithHint("%s", fiveFields)
	}
	var sets [len(fields)]set
	for i, f := range fields {
		for item := range strings.SplitSeq(parts[i], ",") {
			matched, mistake := f.parse(item)
			if mistake != nil {
				return Cron{}, mistake
			}
			sets[i] |= matched
		}
	}
	c := Cron{minutes: sets[0], hours: sets[1], days: sets[2], months: sets[3], weekdays: sets[4], eitherDay: parts[2][0] != '*' && parts[4][0] != '*'}
	if c.weekdays.has(7) {
		c.weekdays |= 1 // Both 0 and 7 are Sunday.
	}
	if !c.eitherDay && !c.hasDate() {
		return Cron{}, fault.BadUsage("%s is never due, as none of its months has such a day", inputs.Quote(text)).
			WithHint("the third field is the day of the month, and the fourth the month")
	}
	return c, nil
}

func expand(text string) string {
	switch text {
	case "@hourly":
		return "0 * * * *"
	case "@daily", "@midnight":
		return "0 0 * * *"
	case "@weekly":
		return "0 0 * * 0"
	case "@monthly":
		return "0 0 1 * *"
	case "@yearly", "@annually":
		return "0 0 1 1 *"
	}
	return text
}

// hasDate looks through a leap year. Each of its dates falls on every day of the week in some year.
func (c Cron) hasDate() bool {
	for day := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == 2000; day = day.AddDate(0, 0, 1) {
		if c.months.has(int(day.Month())) && c.days.has(day.Day()) {
			return true
		}
	}
	return false
}

// parse reads one item of a field's list: *, a value or a range, with or without a step.
func (f field) parse(item string) (set, *fault.Error) {
	span, stepText, stepped := strings.Cut(item, "/")
	first, last, step := f.min, f.max, 1
	if span != "*" {
		from, to, isRange := strings.Cut(span, "-")
		if first = f.value(from); isRange {
			last = f.value(to)
		} else if !stepped {
			last = first
		}
		if f.max == 7 && first > 0 && last == 0 {
			last = 7 // As in fri-sun.
		}
	}
	if stepped {
		step = number(stepText)
	}
	switch {
	case first < 0 || last < 0:
		return 0, f.mistake(item, "is not valid").WithHint("write %s; a list as in 1,3; a range as in 1-5; or * for all", f.values())
	case first > last:
		return 0, f.mistake(item, "runs backwards").WithHint("write it as two ranges: %d-%d,%d-%d", first, f.max, f.min, last)
	case step < 1 || step > f.max-f.min+1:
		return 0, f.mistake(item, "has a step that does not fit").WithHint("a step counts within its own field: write one from 1 to %d", f.max-f.min+1)
	}
	var matched set
	for n := first; n <= last; n += step {
		matched |= 1 << n
	}
	return matched, nil
}

func (f field) mistake(item, what string) *fault.Error {
	return fault.BadUsage("cron's %s %s %s", f.name, inputs.Quote(item), what)
}

func (f field) values() string {
	text := strconv.Itoa(f.min) + " to " + strconv.Itoa(f.max)
	if f.words != nil {
		text += " or " + f.words[0] + " to " + f.words[len(f.words)-1]
	}
	return text
}

// value gives -1 for a text that is not one of the field's numbers or words.
func (f field) value(text string) int {
	if i := slices.Index(f.words, text); i >= 0 {
		return f.min + i
	}
	if n := number(text); n >= f.min && n <= f.max {
		return n
	}
	return -1
}

func number(text string) int {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return -1
	}
	return int(n)
}
