package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

// ErrNoRun means that the history has no such run.
var ErrNoRun = errors.New("there is no such run")

// Run is all that is stored of a run.
type Run struct {
	api.Run
	Rest
	// Seq orders the history, and is 0 until the run is saved.
	Seq int64
}

// Rest is what lists do not need.
type Rest struct {
	// Given has the inputs in full, but no secret one. Run.Inputs shortens them.
	Given          map[string]any `json:"given,omitempty"`
	IdempotencyKey string         `json:"idempotency_key,omitempty"`
	// RequestHash is the same for two requests with the same flow, inputs and table.
	RequestHash string `json:"request_hash,omitempty"`
	// Rerun and MarkDone are cleared as their attempt starts, so that no crash can apply them twice.
	Rerun    []string    `json:"rerun,omitempty"`
	MarkDone []string    `json:"mark_done,omitempty"`
	Doubts   []api.Doubt `json:"doubts,omitempty"`
	// DoubtIDs has the ledger's ID for the name of each row in doubt, and TakenOver the run that lists such a row now.
	DoubtIDs  map[string]string `json:"doubt_ids,omitempty"`
	TakenOver map[string]string `json:"taken_over,omitempty"`
	// HasResult says that results.json is of the latest attempt.
	HasResult bool `json:"has_result,omitempty"`
	// Fetched are the files that --store has brought from workers.
	Fetched []string `json:"fetched,omitempty"`
	// Keys are those of the table's rows, for search.
	Keys []string `json:"keys,omitempty"`
}

// Save adds or replaces a run, together with what was done to it.
func (s *Store) Save(run *Run, actions ...api.Action) error {
	return s.SaveAll([]*Run{run}, func(tx *sql.Tx) error {
		for _, action := range actions {
			if _, err := tx.Exec("INSERT INTO actions SELECT seq, ? FROM runs WHERE id = ?", jsonvalue.JSON(action), run.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// SaveAll saves all of the runs or none. Also, which may be nil, joins the transaction.
func (s *Store) SaveAll(runs []*Run, also func(*sql.Tx) error) error {
	return s.write(func(tx *sql.Tx) error {
		for _, run := range runs {
			if err := save(tx, run); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
}

func save(tx *sql.Tx, run *Run) error {
	stored := run.Run
	stored.Pauses = nil // A pause does not outlive its process.
	summary, summaryErr := json.Marshal(stored)
	rest, restErr := json.Marshal(run.Rest)
	if err := cmp.Or(summaryErr, restErr); err != nil {
		return err
	}
	err := tx.QueryRow(`
		INSERT INTO runs (id, flow, status, idempotency_key, scheduled_for, finished_at, in_doubt, summary, rest)
		VALUES (?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET
			status = excluded.status, finished_at = excluded.finished_at, in_doubt = excluded.in_doubt, summary = excluded.summary, rest = excluded.rest
		RETURNING seq`,
		run.ID, run.Flow, string(run.Status), run.IdempotencyKey, seconds(run.ScheduledFor), seconds(run.FinishedAt), len(run.Doubts) > 0, string(summary), string(rest),
	).Scan(&run.Seq)
	if err == nil {
		_, err = tx.Exec("REPLACE INTO search (rowid, text) VALUES (?, ?)", run.Seq, searchText(run))
	}
	return err
}

func seconds(t *time.Time) any {
	if t == nil {
		return nil
	}
	return t.Unix()
}

func scanRun(rows *sql.Rows) (*Run, error) {
	var run Run
	var summary, rest []byte
	if err := rows.Scan(&run.Seq, &summary, &rest); err != nil {
		return nil, err
	}
	err := cmp.Or(jsonvalue.Unmarshal(summary, &run.Run), jsonvalue.Unmarshal(rest, &run.Rest))
	jsonvalue.Settle(run.Given)
	return &run, err
}

func (s *Store) where(condition string, args ...any) ([]*Run, error) {
	return query(s, scanRun, "SELECT seq, summary, rest FROM runs WHERE "+condition, args...)
}

func one(runs []*Run, err error) (*Run, error) {
	if len(runs) == 0 {
		return nil, cmp.Or(err, ErrNoRun)
	}
	return runs[0], nil
}

// Get finds a run by its ID.
func (s *Store) Get(id string) (*Run, error) { return one(s.where("id = ?", id)) }

// WithKey finds the run that was started with an idempotency key.
func (s *Store) WithKey(key string) (*Run, error) { return one(s.where("idempotency_key = ?", key)) }

// Unfinished lists the runs that have no final status, oldest first.
func (s *Store) Unfinished() ([]*Run, error) {
	return s.where("status IN (?, ?, ?) ORDER BY seq", string(api.Queued), string(api.Running), string(api.Paused))
}

// InDoubt lists a flow's runs that have rows in doubt.
func (s *Store) InDoubt(flow string) ([]*Run, error) {
	return s.where("seq IN (SELECT seq FROM runs WHERE in_doubt) AND +flow = ?", flow)
}

// CountInDoubt counts the runs that have rows in doubt.
func (s *Store) CountInDoubt() (count int, err error) {
	err = s.db.QueryRow("SELECT count(*) FROM runs WHERE in_doubt").Scan(&count)
	return count, err
}

// Actions lists what was done to a run, in order.
func (s *Store) Actions(run *Run) ([]api.Action, error) {
	return query(s, func(rows *sql.Rows) (action api.Action, err error) {
		var text []byte
		if err = rows.Scan(&text); err == nil {
			err = json.Unmarshal(text, &action)
		}
		return action, err
	}, "SELECT action FROM actions WHERE run = ? ORDER BY rowid", run.Seq)
}

// EndedBefore lists some runs that ended before a time, and have no row in doubt.
func (s *Store) EndedBefore(limit time.Time) ([]*Run, error) {
	return s.where("finished_at < ? AND NOT in_doubt LIMIT 100", limit.Unix())
}

// Delete removes runs from the history.
func (s *Store) Delete(runs []*Run) error {
	return s.write(func(tx *sql.Tx) error {
		for _, run := range runs {
			for _, statement := range []string{"DELETE FROM runs WHERE seq = ?", "DELETE FROM search WHERE rowid = ?"} {
				if _, err := tx.Exec(statement, run.Seq); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
