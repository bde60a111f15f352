package store

import (
	"database/sql"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
)

// Schedule is a flow's schedule as the server last saw it.
type Schedule struct {
	Flow string
	api.Schedule
	// Handled is the time up to which every due time has its run.
	Handled time.Time
}

// Schedules lists them all.
func (s *Store) Schedules() ([]Schedule, error) {
	return query(s, func(rows *sql.Rows) (schedule Schedule, err error) {
		var handled int64
		err = rows.Scan(&schedule.Flow, &schedule.Cron, &schedule.Timezone, &handled)
		schedule.Handled = time.Unix(handled, 0)
		return schedule, err
	}, "SELECT flow, cron, timezone, handled FROM schedules")
}

// SaveSchedule saves a schedule and the runs of its due times together, so that no crash can lose or repeat one.
func (s *Store) SaveSchedule(schedule Schedule, runs ...*Run) error {
	return s.SaveAll(runs, func(tx *sql.Tx) error {
		_, err := tx.Exec("REPLACE INTO schedules VALUES (?, ?, ?, ?)", schedule.Flow, schedule.Cron, schedule.Timezone, schedule.Handled.Unix())
		return err
	})
}

// DeleteSchedule forgets a flow's schedule.
func (s *Store) DeleteSchedule(flow string) error {
	_, err := s.db.Exec("DELETE FROM schedules WHERE flow = ?", flow)
	return err
}

// LastDue is the latest due time of a flow that the history has, or 1970.
func (s *Store) LastDue(flow string) (time.Time, error) {
	var due sql.NullInt64
	err := s.db.QueryRow("SELECT max(scheduled_for) FROM runs WHERE flow = ? AND scheduled_for IS NOT NULL", flow).Scan(&due)
	return time.Unix(due.Int64, 0), err
}
