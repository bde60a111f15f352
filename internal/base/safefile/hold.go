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
)

const (
	lockTimeout = 30 * time.Second
	lockRetry   = 2 * time.Millisecond
)

// ErrBusy means that another process held the file for too long.
var ErrBusy = errors.New("another process is writing it")

// Held is a file that no other user of this package writes until it is released.
type Held struct {
	path string
	temp string
	lock *flock.Flock
}

// Hold locks a file, which need not exist, against other writers. A process holds one file of a folder at a time.
func Hold(path string) (*Held, error) {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	held := &Held{path: path, temp: tempName(path, "tmp"), lock: folderLock(filepath.Dir(path))}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	_, err := held.lock.TryLockContext(ctx, lockRetry)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	}
	if err != nil {
		// Some network file systems have no locks. Writes stay whole there, though the last one wins.
		held.temp += strconv.Itoa(os.Getpid())
	}
	return held, nil
}

// folderLock locks the folder itself, which leaves nothing behind in it. Windows can lock only files.
func folderLock(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("rpa-%.8x.guard", sha256.Sum256([]byte(Abs(dir))))))
}

// Release unlocks the file.
func (h *Held) Release() { _ = h.lock.Close() } // Closing frees the lock whatever else fails.

// Replace gives the file this content and keeps its permissions. It refuses a read-only file.
func (h *Held) Replace(content []byte) error {
	if _, err := h.writable(); err != nil {
		return err
	}
	// The temporary file has a fixed name, so that the next write removes one that a killed process left.
	_ = os.Remove(h.temp)
	return replace(h.path, h.temp, Options{Durable: true}, bytesOf(content))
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
