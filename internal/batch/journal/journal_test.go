package journal_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/journal"
	"github.com/rpa/rpa/pkg/result"
)

var guarded = journal.Start{Flow: "pay.yaml", By: "the key id", Guarded: true, Dir: "pay/row-1"}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *journal.Journal {
	t.Helper()
	j, err := journal.Open(dir)
	must(t, err)
	return j
}

func forgetNone(string, journal.Entry) bool { return false }

func withContent(t *testing.T, content string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, journal.File), []byte(content), 0o600))
	return dir
}

func TestACutAtAnyByteLosesOnlyTheTornLine(t *testing.T) {
	dir := t.TempDir()
	j := open(t, dir)
	must(t, j.Restart(forgetNone), j.Start("a", guarded), j.Reach("a", "submit"), j.Finish("a", &result.Flow{Status: result.Passed}, nil), j.Close())
	whole, err := os.ReadFile(filepath.Join(dir, journal.File))
	must(t, err)
	lines := strings.SplitAfter(string(whole), "\n")
	reachedAt := len(lines[0]+lines[1]+lines[2]) - 1
	for size := len(lines[0]); size <= len(whole); size++ {
		want := journal.Pending
		if size >= len(whole)-1 {
			want = journal.Done
		} else if size >= reachedAt {
			want = journal.InDoubt
		}
		must(t, os.WriteFile(filepath.Join(dir, journal.File), whole[:size], 0o600), os.RemoveAll(filepath.Join(dir, ".journal.synced")))
		j = open(t, dir)
		must(t, j.Continue(), j.Start("b", journal.Start{Flow: "pay.yaml"}), j.Close())
		j = open(t, dir)
		if a, b := j.Entry("a").State(), j.Entry("b").State(); a != want || b != journal.InDoubt {
			t.Fatalf("cut at byte %d: the rows are %v and %v, want %v and in doubt", size, a, b, want)
		}
		must(t, j.Close())
	}
}

func TestARowWhoseLinesWereLostIsInDoubtForGood(t *testing.T) {
	dir := t.TempDir()
	j, passed := open(t, dir), &result.Flow{Status: result.Passed}
	unguarded := journal.Start{Flow: "pay.yaml", By: "the key id"}
	must(t, j.Restart(forgetNone), j.Start("a", guarded), j.Reach("a", "submit"), j.Finish("a", passed, nil), j.Start("b", unguarded), j.Finish("b", passed, nil), j.Close())
	whole, err := os.ReadFile(filepath.Join(dir, journal.File))
	synced, syncedErr := os.ReadFile(filepath.Join(dir, ".journal.synced"))
	must(t, err, syncedErr)
	for size := bytes.IndexByte(whole, '\n'); size < len(whole); size += 7 {
		must(t, os.WriteFile(filepath.Join(dir, journal.File), whole[:size], 0o600), os.WriteFile(filepath.Join(dir, ".journal.synced"), synced, 0o600))
		for range 2 {
			j = open(t, dir)
			if a, b := j.Entry("a").State(), j.Entry("b").State(); a == journal.Pending || b == journal.Pending {
				t.Fatalf("cut at byte %d: the rows are %v and %v, and one would be sent again", size, a, b)
			}
			must(t, j.Continue(), j.Close())
		}
	}
}

func TestResultsComeBackWithTheirTypes(t *testing.T) {
	j := open(t, t.TempDir())
	want := result.Flow{Status: result.Passed, Outputs: map[string]any{"id": 9007199254740993, "sums": []any{1.5, 2}}}
	must(t, j.Restart(forgetNone), j.Start("a", guarded), j.Finish("a", &want, nil))
	if got, ok := j.Result("a"); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	must(t, j.Close())
}

// This text is format 1, which every later release must read.
func TestFormatOneOpens(t *testing.T) {
	j := open(t, withContent(t, `{"rpa_journal":1}
{"type":"earlier","id":"old","start":{"flow":"a.yaml","inputs":"1","guarded":true},"status":"passed"}
{"type":"plan","plan":{"flow":"a.yaml","source":"2","by":"the key id","rows":["sent","settled","again","away"]}}
{"type":"start","id":"sent","start":{"flow":"a.yaml","inputs":"3","dir":"a/row-1","guarded":true}}
{"type":"once","id":"sent","step":"submit"}
{"type":"start","id":"settled","start":{"flow":"a.yaml","inputs":"4"}}
{"type":"done","id":"settled"}
{"type":"start","id":"again","start":{"flow":"a.yaml","inputs":"5"}}
{"type":"end","id":"again","status":"in_doubt","files":["a/row-3/events.jsonl"],"result":{}}
{"type":"forget","id":"again"}
{"type":"start","id":"away","start":{"flow":"a.yaml","inputs":"6","attempt":"X","remote":true}}
{"type":"a later kind","id":"away"}
{"type":"wrote","files":["results.json"]}
`+"\x00\x00\x00"))
	for id, want := range map[string]journal.State{
		"old": journal.Done, "sent": journal.InDoubt, "settled": journal.Done, "again": journal.Pending, "away": journal.OnCluster,
	} {
		if got := j.Entry(id).State(); got != want {
			t.Errorf("%s is %v, want %v", id, got, want)
		}
	}
	left, err := j.Outputs()
	if want := (journal.Outputs{Files: []string{"a/row-3/events.jsonl", "results.json"}, Unlisted: []string{"a/row-1"}}); !reflect.DeepEqual(left, want) {
		t.Errorf("got %+v, want %+v", left, want)
	}
	must(t, err, j.Close())
}

func TestAJournalThatCannotBeTrustedIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"{\"rpa_journal\":1}\n{\"type\":\"on\n{\"type\":\"wrote\"}\n": "damaged at line 2",
		"{\"rpa_journal\":2}\n": "has format 2",
		"my diary\n":            "not a journal of rpa's",
	} {
		if _, err := journal.Open(withContent(t, content)); err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Blame != fault.Usage {
			t.Errorf("got %v, want a usage fault with %q", err, want)
		}
	}
}
