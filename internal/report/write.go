package report

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// The files that Write puts at the top of a results folder.
const (
	ResultsFile = "results.json"
	JUnitFile   = "junit.xml"
	HTMLFile    = "report.html"
	RowsFile    = "rows.csv"
)

// Write puts results.json and every view of it into dir. A reader sees each file whole or not at all.
func Write(dir string, run *result.Run) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return unwritable(dir, err)
	}
	rowsPath := filepath.Join(dir, RowsFile)
	// If one file cannot be written, the others still are.
	err := cmp.Or(
		replace(filepath.Join(dir, ResultsFile), func(w io.Writer) error { return JSON(w, run) }),
		replace(filepath.Join(dir, JUnitFile), func(w io.Writer) error { return writeJUnit(w, run, dir) }),
		replace(filepath.Join(dir, HTMLFile), func(w io.Writer) error { return writeHTML(w, run) }),
	)
	if hasRows(run) {
		return cmp.Or(err, replace(rowsPath, func(w io.Writer) error { return writeRows(w, run) }))
	}
	if isRowsReport(rowsPath) {
		return cmp.Or(err, unwritable(rowsPath, os.Remove(rowsPath)))
	}
	return err
}

func replace(path string, write func(io.Writer) error) error {
	return unwritable(path, safefile.Write(path, safefile.Options{}, write))
}

func unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Broken("cannot write %s: %w", path, safefile.Cause(err)).
		WithHint("free some space, or give --out a folder that you can write to")
}
