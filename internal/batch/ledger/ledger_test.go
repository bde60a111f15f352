package ledger_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/ledger"
)

var (
	rowA, rowB = strings.Repeat("a", 24), strings.Repeat("b", 24)
	pay        = ledger.Flow{Folder: "pay", File: "pay.yaml", By: "the key id"}
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, root string) *ledger.Ledger {
	t.Helper()
	l, err := ledger.Open(root, pay, []string{rowA, rowB})
	must(t, err)
	return l
}

func entry(row string, state ledger.State) ledger.Entry {
	return ledger.Entry{Row: row, Inputs: row, Run: time.UnixMilli(1000), State: state}
}

func withFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "pay"), 0o750))
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(root, "pay", name), []byte(content), 0o600))
	}
	return root
}

// These texts are format 1, which every later release must read.
const (
	headerOne = `{"rpa_ledger": 1, "file": "../pay.yaml", "by": "the key id", "site": ""}`
	sentLine  = "6f78ca17 aaaaaaaaaaaaaaaaaaaaaaaa cccccccccccccccccccccccc 1000 sent {\"name\":\"a\"}\n"
	doneLine  = "7b10d089 aaaaaaaaaaaaaaaaaaaaaaaa cccccccccccccccccccccccc 1000 done {\"name\":\"a\",\"outputs\":{\"id\":9007199254740993}}\n"
)

func TestFormatOneOpens(t *testing.T) {
	for _, log := range []string{sentLine + doneLine, strings.ReplaceAll(sentLine+"\n"+doneLine, "\n", "\r\n"), sentLine + doneLine + "\x00\x00"} {
		l := open(t, withFiles(t, map[string]string{"flow.json": headerOne, "rows.log": log}))
		got := l.Latest(rowA)
		if outputs := l.Details(got).Outputs; got.State != ledger.Done || l.Unsettled() != nil || !reflect.DeepEqual(outputs, map[string]any{"id": 9007199254740993}) {
			t.Errorf("got %+v with %v", got, outputs)
		}
		must(t, l.Close())
	}
}

// The size file is as a crash leaves it: it has only what was synced, which is the first line.
func TestACutAtAnyByteLosesOnlyATornLineOrIsRefused(t *testing.T) {
	whole := sentLine + doneLine
	for size := range len(whole) + 1 {
		root := withFiles(t, map[string]string{"flow.json": headerOne, "rows.log": whole[:size], "size": "82\n"})
		l, err := ledger.Open(root, pay, nil)
		if size < len(sentLine) {
			if err == nil || !strings.Contains(err.Error(), "was cut short") {
				t.Fatalf("cut at byte %d: got %v", size, err)
			}
			continue
		}
		must(t, err, l.Append(entry(rowB, ledger.Sent), ledger.Details{}), l.Close())
		want := map[bool]ledger.State{false: ledger.Sent, true: ledger.Done}[size == len(whole)]
		l = open(t, root)
		if a, b := l.Latest(rowA).State, l.Latest(rowB).State; a != want || b != ledger.Sent {
			t.Fatalf("cut at byte %d: the rows are %v and %v", size, a, b)
		}
		must(t, l.Close())
	}
}

func TestALedgerThatCannotBeTrustedIsRefused(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"damaged at line 1":       {"rows.log": strings.Replace(sentLine, "aaa ", "aab ", 1) + doneLine},
		"damaged at line 2":       {"rows.log": sentLine + strings.Repeat("x", 100_000) + "\n"},
		"has format 2":            {"flow.json": `{"rpa_ledger": 2}`},
		"is not part of a ledger": {"flow.json": "my diary"},
		"it has 0 of the 82":      {"flow.json": headerOne, "size": "82"},
	} {
		if _, err := ledger.Open(withFiles(t, files), pay, nil); err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Blame != fault.Usage {
			t.Errorf("got %v, want a usage fault with %q", err, want)
		}
	}
}

func TestAFlowIsNotTakenForNewUnderAnotherFolderName(t *testing.T) {
	project := t.TempDir()
	root, file := filepath.Join(project, "ledger"), filepath.Join(project, "pay.yaml")
	must(t, os.WriteFile(file, nil, 0o600))
	l, err := ledger.Open(root, ledger.Flow{Folder: "flows.pay", File: file}, []string{rowA})
	must(t, err)
	must(t, l.Append(entry(rowA, ledger.Sent), ledger.Details{}), l.Close())

	// Today's rows being new does not help: tomorrow's may not be.
	moved := ledger.Flow{Folder: "pay", File: file}
	if _, err = ledger.Open(root, moved, []string{rowB}); err == nil || !strings.Contains(err.Error(), "as flows.pay") {
		t.Fatalf("got %v, want a refusal that names the earlier folder", err)
	}
	l, err = ledger.Open(root, ledger.Flow{Folder: "other.pay", File: filepath.Join(project, "other", "pay.yaml")}, []string{rowA})
	must(t, err)
	must(t, l.Close(), os.Rename(filepath.Join(root, "flows.pay"), filepath.Join(root, "pay")))
	l, err = ledger.Open(root, moved, []string{rowA})
	must(t, err)
	if got := l.Latest(rowA).State; got != ledger.Sent {
		t.Errorf("after the rename, the row is %v", got)
	}
	must(t, l.Close())
}

func TestLargeOutputsAreLeftOut(t *testing.T) {
	l := open(t, t.TempDir())
	must(t, l.Append(entry(rowA, ledger.Done), ledger.Details{Name: "a b\nc", Outputs: map[string]any{"page": strings.Repeat("x", 1<<20)}}))
	if got := l.Details(l.Latest(rowA)); got.Name != "a b\nc" || got.Outputs != nil {
		t.Errorf("got the name %q and %d outputs", got.Name, len(got.Outputs))
	}
	must(t, l.Close())
}
