package ledger

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/rpa/rpa/internal/base/fault"
)

// A line of the log is "CHECKSUM ROW INPUTS RUN STATE DETAILS". Only DETAILS is JSON,
// because decoding JSON would make opening a large ledger many times slower.

func formatLine(entry Entry, details []byte) []byte {
	body := fmt.Appendf(nil, "%s %s %d %s %s", entry.Row, entry.Inputs, entry.Run.UnixMilli(), stateNames[entry.State], details)
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(body), body)
}

// parseLine reads a whole line, which starts at this offset of the log.
func parseLine(line []byte, offset int64) (key attemptKey, parsed item, ok bool) {
	if !bytes.HasSuffix(line, []byte("\n")) {
		return key, parsed, false
	}
	line = bytes.TrimRight(line, "\r\n")
	var fields [5][]byte
	details := line
	for i := range fields {
		fields[i], details, _ = bytes.Cut(details, []byte(" "))
	}
	if len(details) == 0 || len(fields[0]) != 8 || len(fields[1]) != len(id{}) || len(fields[2]) != len(id{}) {
		return key, parsed, false
	}
	var written [4]byte
	_, hexErr := hex.Decode(written[:], fields[0])
	sum := crc32.ChecksumIEEE(line[len(fields[0])+1:])
	run, runErr := strconv.ParseInt(string(fields[3]), 10, 64)
	state := slices.Index(stateNames[:], string(fields[4]))
	if hexErr != nil || runErr != nil || state < 0 || written != [4]byte{byte(sum >> 24), byte(sum >> 16), byte(sum >> 8), byte(sum)} {
		return key, parsed, false
	}
	at := span{offset + int64(len(line)-len(details)), int32(len(details))}
	return attemptKey{id(fields[1]), run}, item{inputs: id(fields[2]), run: run, span: at, state: State(state)}, true
}

// readLog visits each line, and returns the size of the lines that are whole.
// A crash can tear only the last line, and no action is sent before its line is complete.
func readLog(path string, visit func(attemptKey, item)) (size int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, unusable(path, err)
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReaderSize(file, 64<<10)
	for number := 1; ; number++ {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			var rest []byte
			line = slices.Clone(line)
			rest, err = reader.ReadBytes('\n')
			line = append(line, rest...)
		}
		if errors.Is(err, io.EOF) {
			return size, nil
		} else if err != nil {
			return 0, unusable(path, err)
		}
		if key, parsed, ok := parseLine(line, size); ok {
			visit(key, parsed)
		} else if len(bytes.TrimSpace(line)) > 0 {
			return 0, fault.BadUsage("%s is damaged at line %d, so it is not known which rows were sent", path, number).
				WithHint("restore it from a backup; or check on the site whether that line's row is in, take it out of the table if so, and delete the line")
		}
		size += int64(len(line))
	}
}
