package suite

import (
	"context"
	"fmt"
	"time"
	_ "time/tzdata" // Windows and small containers have no time zones of their own.

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// period is a flow's once_per, in its browser's time zone.
type period struct {
	unit string
	zone *time.Location
}

func (g *group) period() (period, error) {
	p := period{unit: g.flow.OncePer, zone: time.Local}
	written := g.flow.Browser.Get("timezone")
	if name := g.setting(written); name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			p.zone = zone
		} else if p.unit != "" {
			return p, fault.BadUsage("%s: once_per needs a time zone, and %q is not one", written.Pos, name).
				WithHint("use an IANA name such as Europe/Berlin, written out or from an input that all rows share")
		}
	}
	return p, nil
}

// setting fills in one of the flow's settings from the inputs that all rows share. One that needs more stays as it is written.
func (g *group) setting(written *spec.Value) string {
	if written == nil {
		return ""
	}
	text, err := (&expr.Env{Inputs: g.shared}).RenderText(context.Background(), written.Text)
	if err != nil {
		return written.Text
	}
	return text
}

// isOver reports whether the period of an earlier time has ended by now. Without once_per, none ever ends.
func (p period) isOver(earlier, now time.Time) bool {
	return p.unit != "" && earlier.Before(now) && p.name(earlier) != p.name(now)
}

func (p period) name(t time.Time) string {
	switch t = t.In(p.zone); p.unit {
	case "hour":
		// The offset tells apart the two hours that share a name when the clocks go back.
		return t.Format("2006-01-02 15 -0700")
	case "week":
		year, week := t.ISOWeek()
		return fmt.Sprint(year, week)
	case "month":
		return t.Format("2006-01")
	}
	return t.Format(time.DateOnly)
}

func (p period) show(t time.Time) string { return t.In(p.zone).Format("2006-01-02 15:04 MST") }
