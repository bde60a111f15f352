package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
)

// syncedFile is a second copy of what matters most, which shows a journal that has lost its end.
// Its first line is the journal's ID. Each other has "SIZE ROW": the row may have been sent when the journal had that size.
// It is written after the journal is synced, so it never claims more than a power cut leaves.
const syncedFile = ".journal.synced"

// findLost puts in doubt the rows whose lines the journal no longer has.
func (j *Journal) findLost() {
	text, _ := os.ReadFile(filepath.Join(j.dir, syncedFile)) // Without it, nothing can be known.
	lines := strings.Split(string(text), "\n")
	if j.size == 0 || len(lines) < 2 || lines[0] != j.id {
		return
	}
	var kept strings.Builder
	seen := map[string]bool{}
	for _, entry := range lines[1 : len(lines)-1] {
		number, id, _ := strings.Cut(entry, " ")
		// A line that lacks only its line break is still read.
		if size, _ := strconv.ParseInt(number, 10, 64); size-1 <= j.size {
			kept.WriteString(entry + "\n")
		} else if !seen[id] {
			seen[id] = true
			j.lost = append(j.lost, id)
			j.apply(&line{Type: reached, ID: id, Lost: true}, span{})
		}
	}
	j.syncedText = kept.String()
}

// Lost counts the rows that are in doubt because Open found the journal cut short.
func (j *Journal) Lost() int { return len(j.lost) }

// saveLost writes the lost rows into the journal again, and only then replaces the file that knew of them.
func (j *Journal) saveLost() error {
	if j.lost == nil {
		return nil
	}
	var lines strings.Builder
	for _, id := range j.lost {
		if err := j.append(&line{Type: reached, ID: id, Lost: true}); err != nil {
			return err
		}
		fmt.Fprintln(&lines, j.size, id)
	}
	err := j.file.Sync()
	if err == nil {
		err = j.appendSynced(lines.String())
	}
	return j.unwritable(err)
}

// appendSynced makes the file at its first use, so that a run which sends nothing has none.
func (j *Journal) appendSynced(lines string) (err error) {
	if j.synced != nil {
		_, err = j.synced.WriteString(lines)
		return err
	}
	path := filepath.Join(j.dir, syncedFile)
	if err = safefile.WriteBytes(path, safefile.Options{}, []byte(j.id+"\n"+j.syncedText+lines)); err == nil {
		j.synced, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}
