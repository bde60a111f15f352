package outfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rpa/rpa/internal/base/safefile"
)

// smallWorkbook is the size up to which a workbook is replaced whole, which costs less than the undo file does.
const smallWorkbook = 256 << 10

// undo is kept beside a workbook while its tail is overwritten, in case the process or the machine dies halfway.
type undo struct {
	Version int   `json:"version"`
	Offset  int64 `json:"offset"`
	// Before are the bytes just before Offset. They tell this workbook from another that has taken its name since.
	Before []byte `json:"before"`
	Old    []byte `json:"old"`
	New    []byte `json:"new"`
}

func undoPath(path string) string {
	dir, name := filepath.Split(safefile.Real(path))
	return filepath.Join(dir, "."+name+".undo")
}

// replaceTail puts tail in place of the sheet's old one. Afterwards the workbook has all of the new rows or none.
func replaceTail(held *safefile.Held, path string, sheet *sheetTail, tail []byte) error {
	if sheet.offset < smallWorkbook || len(tail) > smallWorkbook {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return held.Replace(append(content[:min(int(sheet.offset), len(content))], tail...))
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // What was written has been synced.
	saved, err := saveUndo(file, sheet, tail)
	if err != nil {
		return err
	}
	if err := overwrite(file, saved.Offset, tail); err != nil {
		if overwrite(file, saved.Offset, saved.Old) == nil {
			_ = os.Remove(undoPath(path))
		}
		return err
	}
	return os.Remove(undoPath(path))
}

func saveUndo(file *os.File, sheet *sheetTail, tail []byte) (undo, error) {
	saved := undo{Version: 1, Offset: sheet.offset, Before: make([]byte, min(sheet.offset, 256)), Old: sheet.raw, New: tail}
	if _, err := file.ReadAt(saved.Before, saved.Offset-int64(len(saved.Before))); err != nil {
		return saved, err
	}
	encoded, _ := json.Marshal(saved) // It holds only bytes and numbers.
	log, err := os.OpenFile(undoPath(file.Name()), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return saved, err
	}
	return saved, cmp.Or(overwrite(log, 0, encoded), log.Close())
}

func overwrite(file *os.File, offset int64, tail []byte) error {
	if _, err := file.WriteAt(tail, offset); err != nil {
		return err
	}
	return cmp.Or(file.Truncate(offset+int64(len(tail))), file.Sync())
}

// undoTornAppend restores a workbook whose last append was cut off. The caller holds the file.
func undoTornAppend(path string) error {
	if !safefile.IsFile(undoPath(path)) {
		return nil
	}
	encoded, err := os.ReadFile(undoPath(path))
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// An undo file that is itself incomplete means that the workbook was not touched yet.
	var saved undo
	if json.Unmarshal(encoded, &saved) == nil && saved.Version == 1 && 0 < saved.Offset && saved.Offset <= int64(len(content)) {
		start, tail := content[:saved.Offset], content[saved.Offset:]
		if bytes.HasSuffix(start, saved.Before) && !bytes.Equal(tail, saved.New) {
			if err := safefile.WriteBytes(safefile.Real(path), safefile.Options{Durable: true}, append(start, saved.Old...)); err != nil {
				return err
			}
		}
	}
	return os.Remove(undoPath(path))
}

// ReadWhole reads a file at a moment when no flow is partway through appending to it.
func ReadWhole(path string) ([]byte, error) {
	held, err := safefile.Hold(path)
	if err != nil {
		return nil, err
	}
	defer held.Release()
	if err := undoTornAppend(path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
