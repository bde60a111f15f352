package queue

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

func (q *Queue) pruneHourly(ctx context.Context) {
	for q.Keep > 0 && ctx.Err() == nil {
		wait := time.Hour
		if count, err := q.prune(time.Now().Add(-q.Keep)); err != nil {
			q.Log.Error("cannot prune old runs", "error", err)
		} else if count > 0 {
			q.Log.Info("pruned", "runs", count)
			wait = 10 * time.Millisecond // There may be more.
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

// prune deletes some runs that ended before a time, with their files. It never touches the ledger.
func (q *Queue) prune(before time.Time) (count int, err error) {
	trash, err := os.MkdirTemp(q.TempDir(), "pruned")
	if err != nil {
		return 0, err
	}
	// Under the mutex the folders are only moved, as deleting them takes long.
	defer func() { err = errors.Join(err, os.RemoveAll(trash)) }()
	q.mutex.Lock()
	defer q.mutex.Unlock()
	runs, err := q.Store.EndedBefore(before)
	if len(runs) == 0 {
		return 0, err
	}
	for _, run := range runs {
		if err := os.Rename(q.runDir(run.ID), filepath.Join(trash, run.ID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	return len(runs), q.Store.Delete(runs)
}
