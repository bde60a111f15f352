package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/lang/schedule"
	"github.com/rpa/rpa/internal/report/notify"
	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/catalog"
	"github.com/rpa/rpa/internal/tools/serve/store"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// maxDelay is how late a due time may be noticed and still run, as after the machine has slept.
	maxDelay = 5 * time.Minute
	// maxMissed is how many times of one outage get a line each in the history.
	maxMissed = 100
)

// schedule gives each due time up to now its run, and then notes the schedules that have changed.
// A broken flow keeps its last schedule, so that its due times show as errors.
func (q *Queue) schedule(ctx context.Context, flows []*catalog.Flow, now time.Time) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	stored, err := q.Store.Schedules()
	if err != nil {
		return err
	}
	known := map[string]api.Schedule{}
	for _, s := range stored {
		if flow := catalog.Named(flows, s.Flow); flow == nil || flow.Spec != nil && flow.Schedule == nil {
			err = errors.Join(err, q.Store.DeleteSchedule(s.Flow))
		} else {
			known[s.Flow], err = s.Schedule, errors.Join(err, q.startDue(ctx, s, flow, now))
		}
	}
	for _, flow := range flows {
		if err != nil || flow.Schedule == nil || *flow.Schedule == known[flow.File] {
			continue
		}
		next := store.Schedule{Flow: flow.File, Schedule: *flow.Schedule}
		// The last due time is later than now where the clock was set back.
		if next.Handled, err = q.Store.LastDue(flow.File); err == nil {
			if now.After(next.Handled) {
				next.Handled = now
			}
			err = q.Store.SaveSchedule(next)
		}
	}
	return err
}

// dueTimes gives the last of a schedule's unhandled times up to now, and how many came before those.
func dueTimes(s store.Schedule, now time.Time) (times []time.Time, earlier int, _ error) {
	cron, mistake := schedule.Parse(s.Cron)
	if mistake != nil {
		return nil, 0, mistake
	}
	zone := time.Local
	if s.Timezone != "" {
		var err error
		if zone, err = time.LoadLocation(s.Timezone); err != nil {
			return nil, 0, err
		}
	}
	for due := cron.Next(s.Handled, zone); !due.After(now); due = cron.Next(due, zone) {
		if times = append(times, due); len(times) > maxMissed {
			times, earlier = times[1:], earlier+1
		}
	}
	return times, earlier, nil
}

func (q *Queue) startDue(ctx context.Context, s store.Schedule, flow *catalog.Flow, now time.Time) error {
	times, earlier, err := dueTimes(s, now)
	if len(times) == 0 {
		return err
	}
	var runs []*store.Run
	last := q.lastScheduled(flow)
	for i, due := range times {
		run := newRun(flow)
		run.ScheduledFor = &due
		if why := q.whyMissed(last, due, now, i == len(times)-1); why != "" {
			if i == 0 && earlier > 0 {
				why += fmt.Sprintf(", as at the %d times before this one", earlier)
			}
			run.Status, run.CreatedAt, run.FinishedAt, run.Error = api.Missed, due, &now, &result.Failure{Message: why}
		}
		runs, s.Handled = append(runs, run), due
	}
	if err := q.Store.SaveSchedule(s, runs...); err != nil {
		return err
	}
	var missed []*store.Run
	for _, run := range runs {
		if run.Status == api.Missed {
			missed = append(missed, run)
			q.ended(run)
			continue
		}
		e := newEntry(run, nil)
		q.entries = append(q.entries, e)
		err = q.change(e, func(*store.Run) {}, action("start", "schedule", ""))
	}
	// A run that waits overnight must not cause a message for each time that it holds up.
	if len(missed) > 0 && flow.Spec != nil && (last == nil || !last.heldUp) {
		q.notifyMissed(ctx, flow, missed[len(missed)-1], earlier+len(missed))
	}
	if last != nil {
		last.heldUp = true
	}
	return err
}

// notifyMissed sends one message for the times that were found missed together.
func (q *Queue) notifyMissed(ctx context.Context, flow *catalog.Flow, latest *store.Run, count int) {
	due := latest.ScheduledFor.Format("2006-01-02 15:04 MST")
	what := "the run for " + due + " was missed"
	if count > 1 {
		what = fmt.Sprintf("%d runs were missed, the last for %s", count, due)
	}
	notifier := &notify.Notifier{RunID: latest.ID, Link: q.link(latest), Getenv: q.Catalog.Getenv, Warn: func(message string) { q.Log.Warn(message, "run", latest.ID) }}
	notifier.Add([]*spec.Flow{flow.Spec})
	q.running.Go(func() { notifier.Finish(ctx, nil, fmt.Errorf("%s: %s", what, latest.Error.Message)) })
}

// lastScheduled is the flow's scheduled run that has not ended, or nil.
func (q *Queue) lastScheduled(flow *catalog.Flow) *entry {
	if at := slices.IndexFunc(q.entries, func(e *entry) bool { return e.Flow == flow.File && e.ScheduledFor != nil }); at >= 0 {
		return q.entries[at]
	}
	return nil
}

// whyMissed is empty where a due time is to run. Last is the scheduled run that has not ended, or nil.
func (q *Queue) whyMissed(last *entry, due, now time.Time, latest bool) string {
	switch {
	case due.Before(q.opened):
		return "the server was not running"
	case !latest || now.Sub(due) > maxDelay:
		return "the server was held up or asleep, or its clock jumped"
	case last != nil && last.Status == api.Paused:
		return "the last scheduled run was still waiting for approval"
	case last != nil:
		return "the last scheduled run had not ended"
	}
	return ""
}
