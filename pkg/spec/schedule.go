package spec

import (
	"fmt"
	"time"
	_ "time/tzdata" // Windows and small containers have no time zones of their own.

	"github.com/rpa/rpa/internal/lang/schedule"
)

// Schedule says when rpa serve starts a flow.
type Schedule struct {
	Cron string
	// Timezone is an IANA name, or empty for this machine's zone.
	Timezone string

	cron schedule.Cron
	zone *time.Location
}

// Next gives the first due time that is later than after, in the schedule's zone.
func (s *Schedule) Next(after time.Time) time.Time { return s.cron.Next(after, s.zone) }

func scheduleField() Field {
	return Field{
		Name: "schedule", Type: TypeObject, Short: "cron", Example: `{cron: "0 6 * * 1-5", timezone: Europe/Berlin}`,
		Doc: "When `rpa serve` starts the flow: a cron expression, or `{cron, timezone}`. Other commands ignore it.",
		Fields: []Field{
			{
				Name: "cron", Required: true, Literal: true, Example: `"0 6 * * 1-5"`,
				Doc: "The minute, hour, day of the month, month and day of the week, as in Unix; or `@hourly`, `@daily`, `@weekly`, `@monthly` or `@yearly`. " +
					"Where both kinds of day are named, either one is enough.",
			},
			{
				Name: "timezone", Literal: true, Example: "Europe/Berlin",
				Doc: "The zone by its IANA name. By default, the server's. A time that the clocks skip is due when they jump, and one that they repeat is due once. " +
					"A schedule for every hour keeps its pace through both changes.",
			},
		},
	}
}

// schedule gives nil for a flow that has none. It needs the flow's inputs and table.
func (r *reader) schedule(flow *Flow, top *Value) *Schedule {
	written := top.Get("schedule")
	cron, zone := written.Get("cron"), written.Get("timezone")
	if cron == nil || cron.reported {
		return nil
	}
	s := &Schedule{Cron: cron.Text, Timezone: written.text("timezone"), zone: time.Local}
	parsed, mistake := schedule.Parse(s.Cron)
	s.cron = parsed
	r.accept(cron, mistake)
	if zone != nil && !zone.reported {
		var err error
		if s.zone, err = time.LoadLocation(zone.Text); err != nil || zone.Text == "" || zone.Text == "Local" {
			r.report(zone.Pos, fmt.Sprintf("there is no time zone %q", shorten(zone.Text)), "use an IANA name, such as Europe/Berlin, America/New_York or UTC")
		}
	}
	for _, input := range flow.Inputs {
		if input.Required && input.Env == "" && input.Type != "" && top.Get("data") == nil {
			r.report(input.Pos, fmt.Sprintf("nobody gives the input %s when the schedule starts this flow", shorten(input.Name)), "give it a default or an env, or give the flow a table with data")
		}
	}
	return s
}
