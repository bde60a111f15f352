package journal

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/result"
)

// read visits each line, and returns the size of the lines that are whole.
// A crash can tear only the last line, and no action is sent before its line is complete.
func (j *Journal) read(visit func(*line, span)) (size int64, err error) {
	file, err := os.Open(j.path())
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, j.unwritable(err)
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(file)
	for number := 1; ; number++ {
		text, err := reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, j.unwritable(err)
		}
		var r line
		blank := len(bytes.TrimSpace(text)) == 0
		whole := blank || json.Unmarshal(text, &r) == nil
		if number == 1 {
			if err := j.checkVersion(r.Version); err != nil {
				return 0, err
			}
		}
		if _, next := reader.Peek(1); !whole && next == nil {
			return 0, fault.BadUsage("%s is damaged at line %d, so it is not known which rows have run", j.path(), number).
				WithHint("restore it from a backup; or check on the site which rows are in, take those out of the table, and delete the journal")
		}
		if !whole {
			return size, nil
		}
		visit(&r, span{size, int64(len(text))})
		if size += int64(len(text)); err != nil {
			return size, nil
		}
	}
}

func (j *Journal) checkVersion(found int) error {
	switch {
	case found == 0:
		return fault.BadUsage("%s is not a journal of rpa's", j.path()).WithHint("move it away, or choose another folder with --out")
	case found > version:
		return fault.BadUsage("%s has format %d, and this rpa reads up to %d", j.path(), found, version).
			WithHint("use the newer rpa that wrote it, or choose another folder with --out")
	}
	return nil
}

// Continue readies the journal for the rest of the run that it holds.
func (j *Journal) Continue() (err error) {
	last := make([]byte, 1)
	if _, err = j.file.ReadAt(last, j.size-1); err == nil && last[0] != '\n' {
		_, err = j.file.WriteAt([]byte("\n"), j.size)
		j.size++
	}
	if err = errors.Join(err, j.file.Truncate(j.size)); err != nil {
		return j.unwritable(err)
	}
	return j.saveLost()
}

// Restart readies the journal for a new run. Of the runs before, it keeps only
// which rows were sent, except those for which forget is true.
func (j *Journal) Restart(forget func(id string, entry Entry) bool) error {
	var kept bytes.Buffer
	encoder := json.NewEncoder(&kept)
	err := encoder.Encode(line{Version: version, ID: rand.Text()})
	for id, entry := range j.entries {
		if !entry.Sent() || forget(id, entry) {
			continue
		}
		status := result.InDoubt
		if entry.State() == Done {
			status = result.Passed
		}
		start := Start{Flow: entry.Flow, By: entry.By, Inputs: entry.Inputs, Guarded: true}
		err = errors.Join(err, encoder.Encode(line{Type: carried, ID: id, Start: &start, Status: status}))
	}
	_ = j.file.Close() // Nothing was written to it, and Windows cannot replace an open file.
	if j.file, err = nil, errors.Join(err, j.replace(kept.Bytes())); err == nil {
		j.file, err = os.OpenFile(j.path(), os.O_RDWR, 0)
	}
	if err != nil {
		return j.unwritable(err)
	}
	j.state, j.lost, j.syncedText = newState(), nil, ""
	if j.size, err = j.read(j.apply); err != nil {
		return err
	}
	return j.Continue()
}

// replace leaves either the old journal or the new one, whenever the power is cut.
func (j *Journal) replace(content []byte) error {
	if err := safefile.WriteBytes(j.path(), safefile.Options{Durable: true}, content); err != nil {
		return err
	}
	// The folder may be as new as the file.
	safefile.SyncFolders(j.dir, filepath.Join(j.dir, ".."))
	return nil
}

// Outputs is what the journal's run put into the results folder.
type Outputs struct {
	Files []string
	// Unlisted are the folders of attempts that were cut off before their files were listed.
	Unlisted []string
}

// Outputs reads the journal again, as a run has no need to keep these lists in memory.
func (j *Journal) Outputs() (Outputs, error) {
	var left Outputs
	open := map[string]string{}
	_, err := j.read(func(r *line, _ span) {
		left.Files = append(left.Files, r.Files...)
		switch {
		case r.Type == started && r.Start != nil:
			left.Unlisted = append(left.Unlisted, open[r.ID])
			open[r.ID] = r.Start.Dir
		case r.Type == finished:
			delete(open, r.ID)
		}
	})
	for _, dir := range open {
		left.Unlisted = append(left.Unlisted, dir)
	}
	left.Unlisted = slices.DeleteFunc(left.Unlisted, func(dir string) bool { return dir == "" })
	return left, err
}
