// Package safefile rewrites a file of the user's project, so that a reader or a crash sees the old text or the new.
package safefile

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const (
	patience = 30 * time.Second
	retry    = 2 * time.Millisecond
)

// ErrBusy means that another process held the file for too long.
var ErrBusy = errors.New("another process is writing it")

// Held is a file that no other user of this package writes until it is released.
type Held struct {
	path  string
	draft string
	guard *flock.Flock
}

// Hold waits for the file, which need not exist. A process holds one file of a folder at a time.
func Hold(path string) (*Held, error) {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	dir, name := filepath.Split(path)
	held := &Held{path: path, draft: filepath.Join(dir, "."+name+".tmp"), guard: guardOf(filepath.Dir(path))}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := held.guard.TryLockContext(ctx, retry)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	}
	if err != nil {
		// Some network file systems have no locks. Writes stay whole there, though the last one wins.
		held.draft += strconv.Itoa(os.Getpid())
	}
	return held, nil
}

// guardOf locks the folder itself, which leaves nothing behind in it. Windows can lock only files.
func guardOf(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("rpa-%.8x.guard", sha256.Sum256([]byte(dir)))))
}

// Release lets the next writer in.
func (h *Held) Release() { _ = h.guard.Close() } // Closing frees the lock whatever else fails.

// Replace gives the file this content and keeps its permissions. It refuses a read-only file.
func (h *Held) Replace(content []byte) error {
	old, err := h.writable()
	if err != nil {
		return err
	}
	// The draft has a fixed name, so that one left by a killed process goes with the next write.
	_ = os.Remove(h.draft)
	if err = writeDraft(h.draft, content, old); err == nil {
		err = atomic.ReplaceFile(h.draft, h.path)
	}
	if err != nil {
		_ = os.Remove(h.draft)
	}
	return err
}

// Remove deletes the file. It refuses a read-only file.
func (h *Held) Remove() error {
	if old, err := h.writable(); err != nil || old == nil {
		return err
	}
	return os.Remove(h.path)
}

// writable gives nil for a file that does not exist yet.
func (h *Held) writable() (fs.FileInfo, error) {
	info, err := os.Stat(h.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && info.Mode().Perm()&0o200 == 0:
		return nil, fs.ErrPermission
	}
	return info, err
}

func writeDraft(path string, content []byte, old fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) //nolint:gosec // The umask decides, as for any source file.
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions to keep.
	}
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	return err
}

// Cause is an error of this package or of os without the path, for a message that names the file itself.
func Cause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		return onLink.Err
	}
	return err
}
