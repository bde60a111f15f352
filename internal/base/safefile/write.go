// Package safefile writes whole files, so that a reader sees the old content or the new and never a part.
// It also has the path helpers that other packages share.
package safefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Options say how Write treats a file.
type Options struct {
	// Private gives the file mode 0600, whatever mode it had. Otherwise it keeps its mode, and a new file follows the umask.
	Private bool
	// Durable syncs the content to the disk before the file is replaced.
	Durable bool
}

// Write replaces a file with what write produces.
func Write(path string, options Options, write func(io.Writer) error) error {
	return replace(path, tempName(path, rand.Text()), options, write)
}

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, options Options, content []byte) error {
	return Write(path, options, bytesOf(content))
}

func bytesOf(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

func tempName(path, suffix string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(dir, "."+name+"."+suffix)
}

// replace fills a temporary file and renames it over path.
func replace(path, temp string, options Options, write func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if options.Private {
		mode = 0o600
	}
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && !options.Private {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions to keep.
	}
	buffered := bufio.NewWriter(file)
	if err = cmp.Or(write(buffered), buffered.Flush()); err == nil && options.Durable {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = atomic.ReplaceFile(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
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
