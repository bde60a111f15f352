package schedule

import "time"

const allHours set = 1<<24 - 1

// Next gives the first due time that is later than after, by the clocks of zone.
//
// A time that the clocks skip is due at the moment they jump, and one that they repeat is due only the first time.
// An expression that names every hour keeps its pace instead: it runs through a repeated hour, and makes up for no skipped one.
func (c Cron) Next(after time.Time, zone *time.Location) time.Time {
	at, hourly := after.In(zone), c.hours == allHours
	from := wallClock(at, at).Truncate(time.Minute).Add(time.Minute)
	if start, _ := at.ZoneBounds(); !hourly && !start.IsZero() {
		from = later(from, wallClock(start, start.Add(-time.Second))) // The clocks may have shown later times before they went back.
	}
	// Each turn looks at one stretch of time in which the zone keeps its offset.
	for {
		_, offset := at.Zone()
		due := c.firstMatch(from).Add(-time.Duration(offset) * time.Second)
		_, end := at.ZoneBounds()
		if !end.IsZero() && !end.After(at) {
			end = at.Add(time.Hour) // On the last day of a leap year, ZoneBounds may give an end that has passed.
		}
		if end.IsZero() || due.Before(end) {
			return later(due, at).In(zone)
		}
		if at = end; hourly {
			from = wallClock(at, at)
		}
	}
}

// wallClock gives what a clock shows at t if it has the offset of another time, written as a time in UTC.
func wallClock(t, offsetOf time.Time) time.Time {
	_, offset := offsetOf.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// firstMatch gives the first wall-clock time from t on that the expression names.
func (c Cron) firstMatch(t time.Time) time.Time {
	for {
		switch {
		case !c.matchesDay(t):
			t = t.Truncate(24*time.Hour).AddDate(0, 0, 1)
		case !c.hours.has(t.Hour()):
			t = t.Truncate(time.Hour).Add(time.Hour)
		case !c.minutes.has(t.Minute()):
			t = t.Add(time.Minute)
		default:
			return t
		}
	}
}

func (c Cron) matchesDay(t time.Time) bool {
	day, weekday := c.days.has(t.Day()), c.weekdays.has(int(t.Weekday()))
	return c.months.has(int(t.Month())) && (day && weekday || c.eitherDay && (day || weekday))
}
