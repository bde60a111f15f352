//go:build system

package outfile

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// TestSystemAppendsSurviveKills runs itself as writers, which print each row once it is written.
func TestSystemAppendsSurviveKills(t *testing.T) {
	if path, prefix, isWriter := strings.Cut(os.Getenv("APPEND_TO"), "|"); isWriter {
		for i := 0; ; i++ {
			check(t, oneRow(fmt.Sprint(prefix, i)).Append(path))
			fmt.Printf("%s%d\n", prefix, i)
		}
	}
	large, rows := largeBook(t)
	for path, rows := range map[string]int{large: rows, filepath.Join(t.TempDir(), "small.xlsx"): 1} {
		confirmed := make([][]string, 3)
		var writers sync.WaitGroup
		for writer := range confirmed {
			writers.Go(func() {
				for round := range 10 {
					confirmed[writer] = append(confirmed[writer], appendUntilKilled(t, fmt.Sprintf("%s|%d-%d-", path, writer, round))...)
				}
			})
		}
		writers.Wait()
		written := slices.Sorted(slices.Values(slices.Concat(rowsOf(t, path, "Sheet1")[rows:]...)))
		if len(slices.Compact(slices.Clone(written))) != len(written) {
			t.Errorf("a row stands twice: %q", written)
		}
		for _, id := range slices.Concat(confirmed...) {
			if !slices.Contains(written, id) {
				t.Errorf("%s lacks %q", path, id)
			}
		}
	}
}

func appendUntilKilled(t *testing.T, job string) (confirmed []string) {
	writer := exec.Command(os.Args[0], "-test.run=^TestSystemAppendsSurviveKills$")
	writer.Env = append(os.Environ(), "APPEND_TO="+job)
	out, _ := writer.StdoutPipe()
	if err := writer.Start(); err != nil {
		t.Error(err)
		return nil
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if confirmed = append(confirmed, lines.Text()); len(confirmed) == 1 {
			time.AfterFunc(rand.N(30*time.Millisecond), func() { _ = writer.Process.Kill() })
		}
	}
	_ = writer.Wait()
	if len(confirmed) == 0 {
		t.Error("a writer wrote nothing")
	}
	return confirmed
}
