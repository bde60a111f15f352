// Package journal remembers which rows have started, reached a once step and
// ended, so that a batch can go on after a crash without sending a row twice.
//
// It is a file of JSON lines that a run only appends to. Rows are known by
// hashes, and results arrive redacted, so it holds no secret.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
)

// File is the journal's name in a results folder.
const File = "journal.jsonl"

const (
	version  = 1
	lockFile = ".rpa.lock"
)

// Journal is held by one process at a time. Continue or Restart readies it for
// writing, and from then on it is safe for concurrent use.
type Journal struct {
	dir  string
	lock *flock.Flock

	mu   sync.Mutex
	file *os.File
	// size is that of the whole lines.
	size int64
	// broken is the first write that failed. Nothing may follow half a line.
	broken error
	// synced is syncedFile. Until it is opened, syncedText has its lines that still hold. Lost has the rows that only it knew of.
	synced     *os.File
	syncedText string
	lost       []string
	state
}

// Exists reports whether a folder has a journal.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, File))
	return err == nil
}

// Open locks the results folder, and reads its journal if it has one.
func Open(dir string) (*Journal, error) {
	j := &Journal{dir: dir, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666)), state: newState()}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, j.unwritable(err)
	}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, j.unwritable(err)
	} else if !locked {
		return nil, fault.BadUsage("another run is using %s", dir).WithHint("wait for it to end, or give this run a folder of its own with --out")
	}
	var err error
	if j.size, err = j.read(j.apply); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	if j.size > 0 {
		if j.file, err = os.OpenFile(j.path(), os.O_RDWR, 0); err != nil {
			return nil, errors.Join(j.unwritable(err), j.Close())
		}
	}
	j.findLost()
	return j, nil
}

// Close unlocks the folder.
func (j *Journal) Close() error {
	var err error
	if j.file != nil {
		err = errors.Join(j.file.Sync(), j.file.Close())
	}
	if j.synced != nil {
		err = errors.Join(err, j.synced.Close())
	}
	return j.unwritable(errors.Join(err, j.lock.Unlock()))
}

func (j *Journal) path() string { return filepath.Join(j.dir, File) }

// Entry is what is known of a row. It is the zero Entry where nothing is.
func (j *Journal) Entry(id string) Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.entries[id]
}

// Entries are all that is known, by ID. Nothing may write while they are read.
func (j *Journal) Entries() iter.Seq2[string, Entry] { return maps.All(j.entries) }

// Plans are those of the run that the journal holds, by flow. They must not be changed.
func (j *Journal) Plans() map[string]Plan { return j.plans }

// Plan notes what this run will do with a flow.
func (j *Journal) Plan(plan Plan) error { return j.append(&line{Type: planned, Plan: &plan}) }

// Start notes an attempt. For a remote attempt, or a row with no once step, it is on disk before Start returns.
func (j *Journal) Start(id string, start Start) error {
	r := &line{Type: started, ID: id, Start: &start}
	if start.Remote || !start.Guarded && start.By != "" {
		return j.commit(r)
	}
	return j.append(r)
}

// Reach notes that a once step's action is about to be sent, and is on disk before it returns.
func (j *Journal) Reach(id, step string) error {
	return j.commit(&line{Type: reached, ID: id, Step: step})
}

// Finish notes how an attempt ended, and the files that it left in the results folder.
// Losing it to a power cut leaves the row in doubt at worst, so it does not wait for the disk.
func (j *Journal) Finish(id string, flow *result.Flow, files []string) error {
	encoded, err := json.Marshal(flow)
	if err != nil {
		return fault.Broken("cannot save the result of %s: %w", flow.File, err)
	}
	return j.append(&line{Type: finished, ID: id, Status: flow.Status, NotSent: flow.NotSent, Files: files, Result: encoded})
}

// Forget drops what is known of a row, so that it runs again.
func (j *Journal) Forget(id string) error { return j.commit(&line{Type: forgot, ID: id}) }

// MarkDone notes that a person has marked a row as done.
func (j *Journal) MarkDone(id string) error { return j.commit(&line{Type: markedDone, ID: id}) }

// Wrote notes files of the results folder that belong to no row.
func (j *Journal) Wrote(files []string) error { return j.append(&line{Type: wrote, Files: files}) }

// Result reads back how a row's latest attempt ended, if the journal has that.
func (j *Journal) Result(id string) (flow result.Flow, ok bool) {
	at := j.Entry(id).ending
	if at.length == 0 {
		return flow, false
	}
	text := make([]byte, at.length)
	if _, err := j.file.ReadAt(text, at.offset); err != nil {
		return flow, false
	}
	ended := struct {
		Result *result.Flow `json:"result"`
	}{&flow}
	if jsonvalue.Unmarshal(text, &ended) != nil {
		return result.Flow{}, false
	}
	jsonvalue.Settle(flow.Outputs)
	return flow, true
}

func (j *Journal) append(r *line) error {
	text, err := json.Marshal(r)
	text = append(text, '\n')
	j.mu.Lock()
	defer j.mu.Unlock()
	if err == nil && j.broken == nil {
		_, err = j.file.WriteAt(text, j.size)
	}
	if j.fail(err) != nil {
		return j.broken
	}
	j.apply(r, span{j.size, int64(len(text))})
	j.size += int64(len(text))
	r.end = j.size
	return nil
}

// commit syncs outside the lock, so that workers share one wait for the disk.
func (j *Journal) commit(r *line) error {
	if err := j.append(r); err != nil {
		return err
	}
	err := j.file.Sync()
	j.mu.Lock()
	defer j.mu.Unlock()
	if err == nil && (r.Type == started || r.Type == reached) {
		err = j.appendSynced(fmt.Sprintln(r.end, r.ID))
	}
	return j.fail(err)
}

func (j *Journal) fail(err error) error {
	if j.broken == nil {
		j.broken = j.unwritable(err)
	}
	return j.broken
}

func (j *Journal) unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fault.Broken("cannot write to %s: %w", j.dir, safefile.Cause(err)).WithHint("free some space, or give --out a folder that you can write to")
}
