package outfile

// A workbook is a zip archive. To add rows without rewriting it, the sheet is the archive's last part, and its deflate
// stream is flushed after the last row. Everything from there on is the tail, which each append replaces:
//
//	other parts, the sheet up to its last row | the rest of the sheet, its checksum and sizes, the archive's directory

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

// sheetMark is a range that no real sheet has as its size.
const sheetMark = "XFC1048575:XFC1048576"

// Sizes and offsets from the zip format.
const (
	descriptorLen, entryLen, endLen = 16, 46, 22
	entryCRCAt, entryExtraLenAt     = 16, 30
	endDirectorySizeAt              = 12
	endDirectoryOffsetAt            = 16
	hasDescriptor                   = 0x8
	// stateID is that of our extra field. Other programs skip it, and drop it when they save.
	stateID      = "rp"
	stateVersion = 1
)

var littleEndian = binary.LittleEndian

// sheetState is kept as JSON in an extra field of the sheet's directory entry.
type sheetState struct {
	Version int `json:"version"`
	sheetLayout
	// CRC, Size and Compressed describe the sheet up to its last row.
	CRC        uint32 `json:"crc"`
	Size       uint32 `json:"size"`
	Compressed uint32 `json:"compressed"`
}

func (s sheetState) extraField() []byte {
	encoded, _ := json.Marshal(s) // It holds only texts and numbers.
	return append(littleEndian.AppendUint16([]byte(stateID), uint16(len(encoded))), encoded...)
}

// sheetTail is the end of a workbook that is laid out for appending.
type sheetTail struct {
	sheetState
	offset int64
	// raw is the tail as it is in the file. It holds rest, compressed, and then the directory and its end record.
	raw, rest []byte
	// directory stops before the extra field of its last entry, which is the sheet's and starts at entryAt.
	directory, end []byte
	entryAt        int
}

// moveSheetLast packs a workbook again, with the sheet that has sheetMark at the end.
func moveSheetLast(saved []byte, layout sheetLayout) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	var name string
	var sheet []byte
	for _, part := range archive.File {
		if sheet == nil && strings.HasSuffix(part.Name, ".xml") {
			content, err := readPart(part)
			if err != nil {
				return nil, err
			}
			if before, after, marked := bytes.Cut(content, []byte(`<dimension ref="`+sheetMark+`"></dimension>`)); marked {
				name, sheet = part.Name, append(before, after...)
				continue
			}
		}
		if err := writer.Copy(part); err != nil {
			return nil, err
		}
	}
	rows, rest, found := splitAfterRow(sheet, layout.Rows)
	if !found {
		return nil, errors.New("the sheet has no place for rows")
	}
	start := deflate(rows, false)
	state := sheetState{stateVersion, layout, crc32.ChecksumIEEE(rows), uint32(len(rows)), uint32(len(start))}
	stream := slices.Concat(start, deflate(rest, true))
	const zipVersion, firstOf1980 = 20, 1<<5 | 1
	part, err := writer.CreateRaw(&zip.FileHeader{
		Name: name, Method: zip.Deflate, Flags: hasDescriptor, Extra: state.extraField(), CreatorVersion: zipVersion, ReaderVersion: zipVersion,
		CRC32: crc32.Update(state.CRC, crc32.IEEETable, rest), CompressedSize64: uint64(len(stream)), UncompressedSize64: uint64(len(rows) + len(rest)),
		ModifiedDate: firstOf1980, //nolint:staticcheck // CreateRaw does not read Modified.
	})
	if err == nil {
		_, err = part.Write(stream)
	}
	err = cmp.Or(err, writer.Close())
	return out.Bytes(), err
}

func readPart(part *zip.File) ([]byte, error) {
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(content)
}

var rowStart = lazy.Regexp(`<row r="(\d+)"`)

// splitAfterRow drops the empty rows below the last one in use, since new rows take their numbers.
func splitAfterRow(sheet []byte, last int) (rows, rest []byte, found bool) {
	end := bytes.Index(sheet, []byte("</sheetData>"))
	if end < 0 {
		return nil, nil, false
	}
	rows, rest = sheet[:end], sheet[end:]
	for {
		at := bytes.LastIndex(rows, []byte("<row "))
		if at < 0 {
			return rows, rest, true
		}
		match := rowStart().FindSubmatch(rows[at:])
		if match == nil {
			return rows, rest, true
		}
		if number, _ := strconv.Atoi(string(match[1])); number <= last {
			return rows, rest, true
		}
		rows = rows[:at]
	}
}

// deflate compresses one piece of a stream, so that it refers to no earlier piece and ends on a byte.
func deflate(piece []byte, last bool) []byte {
	var out bytes.Buffer
	// The level is valid, and writing to memory cannot fail.
	writer, _ := flate.NewWriter(&out, flate.DefaultCompression)
	_, _ = writer.Write(piece)
	if last {
		_ = writer.Close()
	} else {
		_ = writer.Flush()
	}
	return out.Bytes()
}

// readTail gives nil unless the file is exactly as moveSheetLast or an append left it.
func readTail(file io.ReaderAt, size int64) *sheetTail {
	archive, err := zip.NewReader(file, size)
	if err != nil || len(archive.File) == 0 || archive.Comment != "" {
		return nil
	}
	part, s := archive.File[len(archive.File)-1], &sheetTail{}
	const extraHeaderLen = 4
	if len(part.Extra) < extraHeaderLen || !bytes.HasPrefix(part.Extra, []byte(stateID)) ||
		json.Unmarshal(part.Extra[extraHeaderLen:], &s.sheetState) != nil || s.Version != stateVersion {
		return nil
	}
	start, err := part.DataOffset()
	directoryAt := start + int64(part.CompressedSize64) + descriptorLen
	if s.offset = start + int64(s.Compressed); err != nil || s.offset > directoryAt || directoryAt > size-endLen {
		return nil
	}
	s.raw = make([]byte, size-s.offset)
	if _, err := file.ReadAt(s.raw, s.offset); err != nil {
		return nil
	}
	s.directory, s.end = s.raw[directoryAt-s.offset:len(s.raw)-endLen], s.raw[len(s.raw)-endLen:]
	s.rest, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(s.raw)), maxUnzippedBytes))
	s.entryAt = len(s.directory) - entryLen - len(part.Name) - len(part.Extra)
	if err != nil || crc32.Update(s.CRC, crc32.IEEETable, s.rest) != part.CRC32 || s.entryAt < 0 || !bytes.HasSuffix(s.directory, part.Extra) ||
		int64(littleEndian.Uint32(s.end[endDirectoryOffsetAt:])) != directoryAt {
		return nil
	}
	s.directory = s.directory[:len(s.directory)-len(part.Extra)]
	return s
}

// with gives the bytes to put in place of the tail, so that the sheet has these rows too.
func (s *sheetTail) with(rows []byte, count int) []byte {
	added, rest, state := deflate(rows, false), deflate(s.rest, true), s.sheetState
	state.Rows += count
	state.CRC = crc32.Update(state.CRC, crc32.IEEETable, rows)
	state.Size += uint32(len(rows))
	state.Compressed += uint32(len(added))

	var sums []byte
	for _, number := range []uint32{crc32.Update(state.CRC, crc32.IEEETable, s.rest), state.Compressed + uint32(len(rest)), state.Size + uint32(len(s.rest))} {
		sums = littleEndian.AppendUint32(sums, number)
	}
	tail, extra := slices.Concat(added, rest, []byte("PK\x07\x08"), sums), state.extraField()
	directory, end := slices.Concat(s.directory, extra), slices.Clone(s.end)
	copy(directory[s.entryAt+entryCRCAt:], sums)
	littleEndian.PutUint16(directory[s.entryAt+entryExtraLenAt:], uint16(len(extra)))
	littleEndian.PutUint32(end[endDirectorySizeAt:], uint32(len(directory)))
	littleEndian.PutUint32(end[endDirectoryOffsetAt:], uint32(s.offset)+uint32(len(tail)))
	return slices.Concat(tail, directory, end)
}
