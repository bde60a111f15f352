// Package ledger remembers which rows a flow has sent, across runs and apart from any results folder.
//
// Each flow has a folder, whose log is only ever appended to. Opening reads the log once and keeps
// only the rows that the run asks about, so memory follows the table and not the ledger.
package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// The files in a flow's folder.
const (
	headerFile = "flow.json"
	logFile    = "rows.log"
	// sizeFile holds the size of the log when it was last synced, which shows a log that has lost its end.
	sizeFile = "size"
	lockFile = "lock"
)

// Ledger is one flow's part of a ledger. One run holds it at a time, and may use it concurrently.
type Ledger struct {
	dir       string
	lock      *flock.Flock
	log, mark *os.File

	mu sync.Mutex
	// size is that of the log's whole lines, and synced how much of that is known to be on disk.
	size, synced int64
	// broken is the first write that failed. Nothing may follow half a line.
	broken error
	index
}

// Open locks and reads a flow's folder in the ledger at root, and makes both if need be. Rows are the IDs that Latest is asked about.
func Open(root string, flow Flow, rows []string) (_ *Ledger, err error) {
	l := &Ledger{dir: filepath.Join(root, flow.Folder), index: newIndex(rows)}
	if err := l.checkOwner(flow, rows); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(l.dir, 0o755); err != nil {
		return nil, l.unwritable(err)
	}
	l.lock = flock.New(l.path(lockFile), flock.SetPermissions(0o666))
	if locked, err := l.lock.TryLock(); err != nil {
		return nil, l.unwritable(err)
	} else if !locked {
		return nil, fault.BadUsage("another run is using the ledger %s for %s", root, flow.File).WithHint("wait for it to end: two runs at once could both send a row")
	}
	defer func() {
		if err != nil {
			l.release()
		}
	}()
	if err := l.load(); err != nil {
		return nil, err
	}
	if err := l.updateHeader(flow); err != nil {
		return nil, err
	}
	return l, l.unwritable(l.openFiles())
}

func (l *Ledger) path(name string) string { return filepath.Join(l.dir, name) }

func (l *Ledger) load() (err error) {
	if l.size, err = readLog(l.path(logFile), l.add); err != nil {
		return err
	}
	// The size file is not synced. If it is missing or unreadable, nothing is known from it.
	text, _ := os.ReadFile(l.path(sizeFile))
	if l.synced, _ = strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); l.size < l.synced {
		return fault.BadUsage("%s was cut short: it has %d of the %d bytes that were written, so it is not known which rows were sent", l.path(logFile), l.size, l.synced).
			WithHint("restore it from a backup; or check on the site which rows are in, take those out of the table, and delete %s", l.path(sizeFile))
	}
	return nil
}

func (l *Ledger) openFiles() (err error) {
	if l.log, err = os.OpenFile(l.path(logFile), os.O_RDWR|os.O_CREATE, 0o644); err != nil {
		return err
	}
	if l.mark, err = os.OpenFile(l.path(sizeFile), os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return err
	}
	if l.size == 0 {
		safefile.SyncFolders(l.dir, filepath.Dir(l.dir), filepath.Join(l.dir, "..", ".."))
	}
	return l.log.Truncate(l.size)
}

// Close syncs and unlocks the flow's folder.
func (l *Ledger) Close() error {
	defer l.release()
	return l.Sync()
}

func (l *Ledger) release() { _ = errors.Join(l.log.Close(), l.mark.Close(), l.lock.Unlock()) }

// Latest is a row's entry from the latest run that has one, or the zero Entry.
func (l *Ledger) Latest(row string) Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest[idOf(row)].entry(row)
}

// Unsettled lists every entry that is Sent or OnCluster, of any row and any run, oldest first.
func (l *Ledger) Unsettled() (entries []Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(l.unsettled), func(a, b attemptKey) int { return cmp.Compare(l.unsettled[a].offset, l.unsettled[b].offset) }) {
		entries = append(entries, l.unsettled[key].entry(string(key.row[:])))
	}
	return entries
}

// Details reads the rest of an entry's line from the disk. They are empty if that fails.
func (l *Ledger) Details(entry Entry) (details Details) {
	text := make([]byte, entry.length)
	if _, err := l.log.ReadAt(text, entry.offset); err != nil || jsonvalue.Unmarshal(text, &details) != nil {
		return Details{}
	}
	jsonvalue.Settle(details.Outputs)
	return details
}

// Append adds an entry, which replaces any with the same row and run. It survives a kill at once, and a power cut after Sync.
func (l *Ledger) Append(entry Entry, details Details) error {
	encoded, err := json.Marshal(details)
	if err != nil || len(encoded) > maxDetails {
		details.Outputs, details.Error = nil, fmt.Sprintf("%.2000s", details.Error)
		encoded, err = json.Marshal(details)
	}
	text := formatLine(entry, encoded)
	l.mu.Lock()
	defer l.mu.Unlock()
	key, item, ok := parseLine(text, l.size)
	if err == nil && !ok {
		err = errors.New("the entry is malformed")
	}
	if err == nil && l.broken == nil {
		_, err = l.log.WriteAt(text, l.size)
	}
	if l.fail(err) != nil {
		return l.broken
	}
	l.add(key, item)
	l.size += int64(len(text))
	return nil
}

// Sync waits until all entries are on disk. It does so outside the lock, so that workers share one wait.
func (l *Ledger) Sync() error {
	l.mu.Lock()
	size := l.size
	l.mu.Unlock()
	err := l.log.Sync()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && size > l.synced {
		l.synced = size
		_, err = l.mark.WriteAt(fmt.Appendf(nil, "%020d\n", size), 0)
	}
	return l.fail(err)
}

func (l *Ledger) fail(err error) error {
	if l.broken == nil {
		l.broken = l.unwritable(err)
	}
	return l.broken
}

func (l *Ledger) unwritable(err error) error { return unusable(l.dir, err) }

func unusable(path string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Broken("cannot use the ledger at %s: %w", path, safefile.Cause(err)).WithHint("free some space, or give --ledger a folder that you can write to")
}
