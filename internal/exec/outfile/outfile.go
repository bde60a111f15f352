// Package outfile makes the files that flows hand to their users: downloads, PDFs, saved state and tables.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

const longestName = 200

// Explain turns a failed write into an environment error that names the file.
func Explain(path string, err error) error {
	if _, explained := errors.AsType[*fault.Error](err); err == nil || explained {
		return err
	}
	return fault.Broken("%s could not be written: %w", path, safefile.Cause(err))
}

// Claim makes an empty file at the path, or beside it with a suffix where that is taken, and gives its absolute path.
func Claim(path string) (string, error) {
	path, err := withFolder(path)
	if err != nil {
		return "", err
	}
	extension := filepath.Ext(path)
	for number, name := 2, path; ; number++ {
		file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		if err == nil {
			return name, Explain(name, file.Close())
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", Explain(name, err)
		}
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
	}
}

// WritePrivate replaces a file and gives it mode 0600, whatever mode it had.
func WritePrivate(path string, content []byte) error {
	path, err := withFolder(path)
	if err != nil {
		return err
	}
	return Explain(path, safefile.WriteBytes(path, safefile.Options{Private: true, Durable: true}, content))
}

func withFolder(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(absolute), 0o755)
	}
	return absolute, Explain(path, err)
}

// SafeName turns a page's name for a file into one that stays in its folder, on any system.
func SafeName(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if len(name) > longestName {
		name = strings.ToValidUTF8(name[len(name)-longestName:], "")
	}
	if !filepath.IsLocal(name) {
		return "download" + name
	}
	return name
}
