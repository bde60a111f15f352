// Package infile reads the files that flows ask for: PDFs, tables, JSON and text.
package infile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/table"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// The limits of one file. All but a PDF become values in memory, at many times their size.
const (
	maxPDFBytes   = 100 << 20
	maxOtherBytes = 16 << 20
)

// Options are the keys of a read step. Each but Warn may be empty.
type Options struct {
	Password, Sheet string
	Columns         []string
	// Warn is told of content that was not read, or that may not be what it seems.
	Warn func(message string)
}

var tableExtensions = []string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".yaml", ".yml"}

// Read gives {text, pages}, {rows}, {json} or {text}.
func Read(ctx context.Context, path string, options Options) (map[string]any, error) {
	extension := strings.ToLower(filepath.Ext(path))
	content, err := load(path, extension)
	if err != nil {
		return nil, err
	}
	switch {
	case extension == ".pdf" || bytes.HasPrefix(content, []byte("%PDF-")):
		return pdfValue(ctx, path, content, options)
	case slices.Contains(tableExtensions, extension) || options.Columns != nil || options.Sheet != "":
		rows, warnings, err := table.Records(path, content, options.Sheet, options.Columns)
		if err != nil {
			// The table's errors blame the command's input, but this file is the flow's matter.
			failure := fault.From(err)
			failure.Blame = fault.Flow
			return nil, failure
		}
		for _, warning := range warnings {
			options.Warn(warning)
		}
		return map[string]any{"rows": rows}, nil
	}
	text, err := decode(path, content)
	if err != nil || extension != ".json" {
		return map[string]any{"text": text}, err
	}
	return jsonValue(path, text)
}

func load(path, extension string) (content []byte, _ error) {
	limit := int64(maxOtherBytes)
	if extension == ".pdf" {
		limit = maxPDFBytes
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.Failed("there is no file %s", path).WithHint("a path to read is relative to the flow's own folder, and one to write to the working folder")
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, fault.Failed("%s is a folder or a device, not a file", path)
	case info.Size() > limit:
		return nil, fault.Failed("%s is larger than the limit of %d MB", path, limit>>20).WithHint("split it; or, for a table, run it with --data")
	default:
		content, err = outfile.ReadWhole(path)
	}
	if err != nil {
		return nil, fault.Failed("%s could not be read: %w", path, safefile.Cause(err))
	}
	return content, nil
}

func pdfValue(ctx context.Context, path string, content []byte, options Options) (map[string]any, error) {
	// Viewers look for the mark this far into the file.
	const headerWindow = 1024
	if !bytes.Contains(content[:min(len(content), headerWindow)], []byte("%PDF-")) {
		return nil, fault.Failed("%s is not a PDF", path).WithHint("the site may have sent a login page or an error in its place")
	}
	read, err := readPDF(ctx, content, options.Password)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(read.textless) > 0 {
		options.Warn(fmt.Sprintf("%s: these pages have no text, and may be scans: %s", path, strings.Trim(fmt.Sprint(read.textless), "[]")))
	}
	return map[string]any{"text": strings.Join(read.pages, "\n"), "pages": read.pages}, nil
}

// decode gives UTF-8 with \n for each line end.
func decode(path string, content []byte) (string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return "", fault.Failed("%s is not text in UTF-8", path).WithHint("save text as UTF-8, a workbook as .xlsx, and a document as .pdf")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), nil
}

func jsonValue(path, text string) (map[string]any, error) {
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); bad {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return nil, fault.Failed("%s: line %d is not valid JSON", path, line).
			WithHint("look for a missing quote, comma or bracket; a file with one record a line must end in .jsonl")
	}
	value, err := jsonvalue.FromJSON([]byte(text))
	if err != nil {
		return nil, fault.Failed("%s: %w", path, err)
	}
	return map[string]any{"json": value}, nil
}
