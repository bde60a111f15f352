package outfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

// sampleBytes is how much of a file's start is read to learn its format.
const sampleBytes = 256 << 10

// existing is the format of a file to append to.
type existing struct {
	path string
	// bom is the byte order mark, which gives the encoding. Without one the file is UTF-8 or in some legacy encoding.
	bom      string
	encoding encoding.Encoding
	newline  string
	// start is the decoded text of the file's first bytes, with \n for each line end.
	start string
}

var encodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func newFile(path string) *existing {
	return &existing{path: path, encoding: encoding.Nop, newline: "\n"}
}

var lineEnd = lazy.Regexp(`\r\n?|\n`)

// inspect learns a file's format from its first limit bytes. The file need not exist.
func inspect(path string, limit int64) (*existing, error) {
	e := newFile(path)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return e, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, err
	}
	for bom, known := range encodings {
		if bytes.HasPrefix(raw, []byte(bom)) {
			e.bom, e.encoding = bom, known
		}
	}
	text, err := e.encoding.NewDecoder().String(string(raw[len(e.bom):]))
	if err != nil || strings.Contains(text, "\x00") {
		return nil, e.wrongEncoding()
	}
	if found := lineEnd().FindString(text); found != "" {
		e.newline = found
	}
	e.start = lineEnd().ReplaceAllString(text, "\n")
	return e, nil
}

func (e *existing) wrongEncoding() error {
	return fault.Failed("%s is not UTF-8, so the rows cannot be added in its encoding", e.path).
		WithHint(`nothing was written. Save the file as UTF-8 (in Excel, "CSV UTF-8"), or write to a new file`)
}

// encode gives text in the file's encoding. A legacy encoding cannot be told from its bytes, so it takes only ASCII.
func (e *existing) encode(text string) ([]byte, error) {
	if e.bom == "" && e.start != "" && utf8.RuneCountInString(text) != len(text) {
		whole, err := os.ReadFile(e.path)
		if err != nil {
			return nil, err
		}
		if !utf8.Valid(whole) {
			return nil, e.wrongEncoding()
		}
	}
	return e.encoding.NewEncoder().Bytes([]byte(text))
}

// append adds lines to the file. It first ends an open last line, and drops the Ctrl-Z that old programs end a file with.
func (e *existing) append(lines string) error {
	content, err := e.encode(lines)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(e.path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	ascii := func(text string) []byte {
		encoded, _ := e.encoding.NewEncoder().Bytes([]byte(text))
		return encoded
	}
	size, err := file.Seek(0, io.SeekEnd)
	endsWith := func(text string) bool {
		want := ascii(text)
		tail := make([]byte, len(want))
		_, err := file.ReadAt(tail, size-int64(len(want)))
		return err == nil && bytes.Equal(tail, want)
	}
	for err == nil && endsWith("\x1a") {
		size -= int64(len(ascii("\x1a")))
		err = os.Truncate(e.path, size)
	}
	if size > int64(len(e.bom)) && !endsWith("\n") && !endsWith("\r") {
		content = append(ascii(e.newline), content...)
	}
	if err == nil {
		_, err = file.Write(content)
	}
	return errors.Join(err, file.Close())
}

// dialect is how a CSV file is laid out.
type dialect struct {
	// header is nil in a file with no lines.
	header       []string
	separator    rune
	decimalComma bool
}

var (
	separatorLine = lazy.Regexp(`^"?(?i:sep)=([,;\t|])"?\n`)
	commaNumber   = lazy.Regexp(`^-?(\d+|\d{1,3}(\.\d{3})+),(\d{1,2}|\d{4,})$`)
	pointNumber   = lazy.Regexp(`^-?\d+\.(\d{1,2}|\d{4,})$`)
)

// dialect takes the separator whose header has the most of the titles, and of those the one that gives the most cells.
func (e *existing) dialect(titles []string) dialect {
	text, separators := strings.TrimRight(e.start, "\x1a"), ",;\t|"
	if stated := separatorLine().FindStringSubmatch(text); stated != nil {
		text, separators = text[len(stated[0]):], stated[1]
	}
	best, most := dialect{}, -1
	for _, separator := range separators {
		d := readDialect(text, separator, titles)
		if found := d.matches(titles); found > most || found == most && len(d.header) > len(best.header) {
			best, most = d, found
		}
	}
	return best
}

func (d dialect) matches(titles []string) int {
	found := 0
	for _, title := range titles {
		if d.column(title) >= 0 {
			found++
		}
	}
	return found
}

// readDialect takes the first line with the most of the titles for the header, since a heading may stand above it.
func readDialect(text string, separator rune, titles []string) dialect {
	const sampleRows = 50
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	d, points := dialect{separator: separator}, false
	for range sampleRows {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		isBlank := strings.Trim(strings.Join(cells, ""), " ,;\t|") == ""
		if !isBlank && (d.header == nil || (dialect{header: cells}).matches(titles) > d.matches(titles)) {
			d.header = cells
		}
		d.decimalComma = d.decimalComma || slices.ContainsFunc(cells, commaNumber().MatchString)
		points = points || slices.ContainsFunc(cells, pointNumber().MatchString)
	}
	d.decimalComma = d.decimalComma && !points && separator != ','
	return d
}

// column finds a title in the header, in another letter case or with spaces around it if need be. It is -1 for none.
func (d dialect) column(title string) int {
	if at := slices.Index(d.header, title); at >= 0 {
		return at
	}
	return slices.IndexFunc(d.header, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), title) })
}
