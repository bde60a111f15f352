package spec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

// source is a file's text, with its lines counted as the YAML parser counts them.
type source struct {
	name  string
	text  string
	lines []string
	// starts has each line's offset in text.
	starts []int
	// columns has, for each line that is not all ASCII, the offset of each character.
	columns map[int][]int32
}

// readSource gives the diagnostic of a file that cannot be read as text.
func (l *Loader) readSource(path string) (*source, *Diagnostic) {
	if l.mayRead != nil {
		if err := l.mayRead(path); err != nil {
			return nil, &Diagnostic{File: path, Message: err.Error(), Hint: cmp.Or(fault.From(err).Hint, "name another file")}
		}
	}
	raw, err := readAtMost(path, maxFileBytes+1)
	if err != nil {
		return nil, &Diagnostic{File: path, Message: "cannot read the file: " + whyUnreadable(path, err)}
	}
	return decodeSource(path, raw)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func whyUnreadable(path string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "it does not exist"
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return "it is a folder"
	}
	return safefile.Cause(err).Error()
}

func decodeSource(name string, raw []byte) (*source, *Diagnostic) {
	if len(raw) > maxFileBytes {
		return nil, &Diagnostic{
			File: name, Message: fmt.Sprintf("the file is larger than %d MB", maxFileBytes>>20),
			Hint: "move rows into a table for data, and parts of the flow into files for use",
		}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err == nil && utf8.Valid(text) && !bytes.ContainsRune(text, 0) {
		return newSource(name, string(text)), nil
	}
	src := newSource(name, strings.ToValidUTF8(strings.ReplaceAll(string(text), "\x00", "\uFFFD"), "\uFFFD"))
	return nil, new(diagnose(src.posAt(max(0, strings.IndexRune(src.text, '\uFFFD'))), "the file is not UTF-8 text", "save it with the encoding UTF-8"))
}

func newSource(name, text string) *source {
	s := &source{name: name, text: text}
	for start := 0; ; {
		length := strings.IndexAny(text[start:], "\n\r\u0085\u2028\u2029")
		if length < 0 {
			s.addLine(start, text[start:])
			return s
		}
		s.addLine(start, text[start:start+length])
		start += length
		_, size := utf8.DecodeRuneInString(text[start:])
		if strings.HasPrefix(text[start:], "\r\n") {
			size++
		}
		start += size
	}
}

func (s *source) addLine(start int, line string) {
	s.starts, s.lines = append(s.starts, start), append(s.lines, line)
	if utf8.RuneCountInString(line) == len(line) {
		return
	}
	if s.columns == nil {
		s.columns = map[int][]int32{}
	}
	var offsets []int32
	for offset := range line {
		offsets = append(offsets, int32(offset))
	}
	s.columns[len(s.lines)] = offsets
}

func (s *source) line(number int) string {
	if s == nil || number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

// from is the rest of a line, from a column on.
func (s *source) from(line, col int) string {
	text := s.line(line)
	offset := col - 1
	if offsets, wide := s.columns[line]; wide {
		offset = len(text)
		if col-1 < len(offsets) {
			offset = int(offsets[col-1])
		}
	}
	return text[min(offset, len(text)):]
}

// pos is a place that certainly lies inside the file.
func (s *source) pos(line, col, width int) Pos {
	line = max(1, min(line, len(s.lines)))
	length := len(s.line(line))
	if offsets, wide := s.columns[line]; wide {
		length = len(offsets)
	}
	col = max(1, min(col, length+1))
	return Pos{File: s.name, Line: line, Col: col, Width: max(1, min(width, length+1-col)), src: s}
}

func (s *source) posAt(offset int) Pos {
	line := len(s.starts)
	for s.starts[line-1] > offset {
		line--
	}
	return s.pos(line, utf8.RuneCountInString(s.text[s.starts[line-1]:offset])+1, 1)
}

// span is the place of text, which starts at a byte of a line.
func (s *source) span(line, offset int, text string) Pos {
	return s.pos(line, utf8.RuneCountInString(s.line(line)[:offset])+1, utf8.RuneCountInString(text))
}
