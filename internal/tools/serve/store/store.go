// Package store keeps the server's history and schedules in SQLite.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3/driver"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

// migrations lead from each format to the next. The database's user_version counts those that it has had. Only add to the end.
var migrations = []string{`
CREATE TABLE runs (
	seq             INTEGER PRIMARY KEY AUTOINCREMENT,
	id              TEXT NOT NULL UNIQUE,
	flow            TEXT NOT NULL,
	status          TEXT NOT NULL,
	idempotency_key TEXT UNIQUE,
	scheduled_for   INTEGER,
	finished_at     INTEGER,
	in_doubt        INTEGER NOT NULL,
	summary         TEXT NOT NULL,
	rest            TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_flow ON runs (flow);
CREATE INDEX runs_by_status ON runs (status);
CREATE INDEX runs_by_flow_and_status ON runs (flow, status);
CREATE INDEX runs_by_end ON runs (finished_at);
CREATE INDEX runs_in_doubt ON runs (seq) WHERE in_doubt;
CREATE UNIQUE INDEX runs_by_due_time ON runs (flow, scheduled_for) WHERE scheduled_for IS NOT NULL;
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = 'trigram remove_diacritics 1', content = '', contentless_delete = 1);
-- Small pages let a search with a rare word or filter skip most of what it has for a common word.
INSERT INTO search (search, rank) VALUES ('pgsz', 500);
CREATE TABLE actions (
	run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
	action TEXT NOT NULL
) STRICT;
CREATE INDEX actions_by_run ON actions (run);
CREATE TABLE schedules (
	flow     TEXT PRIMARY KEY,
	cron     TEXT NOT NULL,
	timezone TEXT NOT NULL,
	handled  INTEGER NOT NULL
) STRICT;`,
}

// Store is safe for concurrent use. What a method wrote is on the disk when it returns.
type Store struct{ db *sql.DB }

// Open makes the database, or brings it to the current format.
func Open(path string) (*Store, error) {
	return open(path, migrations)
}

func open(path string, migrations []string) (*Store, error) {
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(safefile.Abs(path)), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=journal_mode(wal)&_pragma=synchronous(full)",
	}
	db, err := driver.Open(address.String(), fts5.Register)
	if err != nil {
		return nil, unusable(path, err)
	}
	// Each connection has a copy of SQLite's memory.
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	s := &Store{db}
	if err := s.write(func(tx *sql.Tx) error { return migrate(tx, path, migrations) }); err != nil {
		_ = db.Close()
		return nil, unusable(path, err)
	}
	return s, nil
}

func migrate(tx *sql.Tx, path string, migrations []string) error {
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
		return err
	}
	if version > len(migrations) || version < 0 {
		return fault.BadUsage("%s has format %d, and this rpa reads up to %d", path, version, len(migrations)).WithHint("use the newer rpa that wrote it")
	}
	_, err := tx.Exec(strings.Join(migrations[version:], "\n") + fmt.Sprintf("\nPRAGMA user_version = %d;", len(migrations)))
	return err
}

func unusable(path string, err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return err
	}
	return fault.Broken("cannot use the database %s: %w", path, err).WithHint("free some space, or restore it from a backup")
}

// Close waits for the queries in progress.
func (s *Store) Close() error { return s.db.Close() }

// write runs a change as one transaction.
func (s *Store) write(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// query gives what scan makes of each row. The list is never nil.
func query[T any](s *Store, scan func(*sql.Rows) (T, error), statement string, args ...any) ([]T, error) {
	rows, err := s.db.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	found := []T{}
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, rows.Err()
}
