package schedule_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/rpa/rpa/internal/lang/schedule"
)

func load(t *testing.T, text, zoneName string) (schedule.Cron, *time.Location) {
	t.Helper()
	cron, mistake := schedule.Parse(text)
	zone, err := time.LoadLocation(zoneName)
	if mistake != nil || err != nil {
		t.Fatal(text, mistake, err)
	}
	return cron, zone
}

func TestNext(t *testing.T) {
	const layout = "2006-01-02 15:04 -07"
	for _, c := range []struct{ name, cron, zone, after, want string }{
		{"weekdays", "0 6 * * 1-5", "Europe/Berlin", "2027-01-01 05:59 +01", "2027-01-01 06:00 +01, 2027-01-04 06:00 +01"},
		{"a skipped time", "30 2 * * *", "Europe/Berlin", "2027-03-27 12:00 +01", "2027-03-28 03:00 +02, 2027-03-29 02:30 +02"},
		{"several skipped times", "0,30 2,3 * * *", "Europe/Berlin", "2027-03-27 12:00 +01", "2027-03-28 03:00 +02, 2027-03-28 03:30 +02"},
		{"a repeated time", "30 2 * * *", "Europe/Berlin", "2027-10-30 12:00 +02", "2027-10-31 02:30 +02, 2027-11-01 02:30 +01"},
		{"a start in the repeated hour", "30 2 * * *", "Europe/Berlin", "2027-10-31 02:10 +01", "2027-11-01 02:30 +01"},
		{"hourly, clocks go back", "30 * * * *", "Europe/Berlin", "2027-10-31 02:00 +02", "2027-10-31 02:30 +02, 2027-10-31 02:30 +01, 2027-10-31 03:30 +01"},
		{"hourly, clocks go forward", "30 * * * *", "Europe/Berlin", "2027-03-28 01:00 +01", "2027-03-28 01:30 +01, 2027-03-28 03:30 +02"},
		{"a skipped midnight", "@daily", "America/Sao_Paulo", "2018-11-03 12:00 -03", "2018-11-04 01:00 -02, 2018-11-05 00:00 -02"},
		{"either day", "0 0 13 * FRI", "UTC", "2027-01-07 00:00 +00", "2027-01-08 00:00 +00, 2027-01-13 00:00 +00, 2027-01-15 00:00 +00"},
		{"both days, as one starts with *", "0 0 */2 * fri", "UTC", "2027-01-02 00:00 +00", "2027-01-15 00:00 +00, 2027-01-29 00:00 +00"},
		{"Sunday ends a range", "0 0 * jan sat-sun", "UTC", "2027-01-01 00:00 +00", "2027-01-02 00:00 +00, 2027-01-03 00:00 +00, 2027-01-09 00:00 +00"},
		{"steps", "5/30 8-12/4 * * *", "UTC", "2027-01-01 00:00 +00", "2027-01-01 08:05 +00, 2027-01-01 08:35 +00, 2027-01-01 12:05 +00"},
		{"leap days", "0 0 29 2 *", "Europe/Berlin", "2092-03-01 00:00 +01", "2096-02-29 00:00 +01, 2104-02-29 00:00 +01"},
		{"the end of a leap year", "@daily", "America/New_York", "2040-12-30 12:00 -05", "2040-12-31 00:00 -05, 2041-01-01 00:00 -05"},
	} {
		cron, zone := load(t, c.cron, c.zone)
		at, err := time.Parse(layout, c.after)
		if err != nil {
			t.Fatal(err)
		}
		for want := range strings.SplitSeq(c.want, ", ") {
			if at = cron.Next(at, zone); at.Format(layout) != want {
				t.Errorf("%s: got %s, want %s", c.name, at.Format(layout), want)
			}
		}
	}
}

// pick gives a field and what it matches. Low numbers are likelier, as clocks change in the small hours.
func pick(random *rand.Rand, low, high int) (text string, matches func(int) bool) {
	if random.IntN(3) == 0 {
		return "*", func(int) bool { return true }
	}
	var numbers []int
	var texts []string
	for range 1 + random.IntN(4) {
		n := low + random.IntN(1+random.IntN(high-low+1))
		numbers, texts = append(numbers, n), append(texts, strconv.Itoa(n))
	}
	return strings.Join(texts, ","), func(n int) bool { return slices.Contains(numbers, n) }
}

// The reference watches a clock minute by minute around a change, as a cron daemon does.
func TestNextAgreesWithWatchingTheClock(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(19, 1)), 0
	zones := []string{"Europe/Berlin", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Apia", "Africa/Cairo", "Antarctica/Troll"}
	for range 600 {
		minuteText, minute := pick(random, 0, 59)
		hourText, hour := pick(random, 0, 23)
		dayText, day := pick(random, 1, 31)
		weekdayText, weekday := pick(random, 0, 6)
		text := fmt.Sprintf("%s %s %s * %s", minuteText, hourText, dayText, weekdayText)
		cron, zone := load(t, text, zones[random.IntN(len(zones))])
		matches := func(w time.Time) bool {
			onDay := day(w.Day()) && weekday(int(w.Weekday()))
			if dayText != "*" && weekdayText != "*" {
				onDay = day(w.Day()) || weekday(int(w.Weekday()))
			}
			return onDay && hour(w.Hour()) && minute(w.Minute())
		}
		wall := func(at time.Time) time.Time {
			at = at.In(zone)
			return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), 0, 0, time.UTC)
		}
		_, change := time.Date(2008+random.IntN(12), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, zone).ZoneBounds()
		start := change.Add(-30 * time.Hour)
		var due []time.Time
		for at, latest := start, wall(start); at.Sub(start) < 60*time.Hour; {
			at = at.Add(time.Minute)
			fires := hourText == "*" && matches(wall(at))
			for hourText != "*" && latest.Before(wall(at)) {
				latest = latest.Add(time.Minute)
				fires = fires || matches(latest)
			}
			if fires {
				due = append(due, at)
			}
		}
		previous := start
		for _, want := range due {
			for _, after := range []time.Time{previous, previous.Add(time.Duration(random.Int64N(int64(want.Sub(previous))))), want.Add(-1)} {
				if got := cron.Next(after, zone); !got.Equal(want) {
					t.Fatalf("%q in %s after %s: got %s, want %s", text, zone, after, got, want)
				}
			}
			previous = want
			compared++
		}
	}
	if compared < 10000 {
		t.Errorf("only %d times were compared", compared)
	}
}

func TestAnyTextIsRefusedWithACureOrComesDue(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(19, 2)), 0
	pieces := strings.Fields("* * * * * * * * 1 2 2 4 7 30 31 0 60 - / , */7 1-5 mon feb ? L @ é -1 99999999999999999999")
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 20000 {
		text := ""
		for range 5 + random.IntN(3) {
			text += pieces[random.IntN(len(pieces))] + strings.Repeat(" ", min(1, random.IntN(6)))
		}
		if cron, mistake := schedule.Parse(text); mistake != nil {
			if mistake.Hint == "" {
				t.Errorf("%q: %v has no hint", text, mistake)
			}
		} else if accepted++; !cron.Next(now, time.UTC).After(now) {
			t.Errorf("%q is not due after %s", text, now)
		}
	}
	if accepted < 100 {
		t.Errorf("only %d texts were accepted", accepted)
	}
}
