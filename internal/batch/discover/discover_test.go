package discover_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestANamedFileOfAnotherKindGetsOneMessageWithItsCure(t *testing.T) {
	const recording = `{"title": "Log in", "steps": [{"type": "change", "value": "hunter2", "selectors": [["#password"]]}]}`
	for _, c := range []struct{ name, text, hint string }{
		{"login.json", recording, "rpa import"},
		{"windows.JSON", "\ufeff" + strings.ReplaceAll(recording, ", ", ",\r\n\t"), "rpa import"},
		{"shop.side", `{"version": "2.0", "name": "shop", "tests": []}`, "rpa import"},
		{"orders.csv", "id,amount\n1,2\n", "--data"},
		{"flow.json", `{"title": "A flow", "steps": [{"goto": "https://example.com"}]}`, "its keys are"},
	} {
		_, err := discover.Flows([]string{write(t, t.TempDir(), c.name, c.text)}, steps.Defs(steps.Builtins()))
		if got, _ := errors.AsType[spec.Diagnostics](err); len(got) != 1 || !strings.Contains(got[0].Hint, c.hint) {
			t.Errorf("%s: got %v, want one hint with %q", c.name, err, c.hint)
		}
	}
}

func TestAScheduledFlowIsFoundThoughAnotherUsesIt(t *testing.T) {
	dir := t.TempDir()
	files := []string{
		write(t, dir, "month.yaml", "steps: [use: day.yaml, use: part.yaml]\n"),
		write(t, dir, "day.yaml", "schedule: '@daily'\nsteps: [log: closed]\n"),
		write(t, dir, "part.yaml", "steps: [log: a part]\n"),
	}
	found, err := discover.Each("", files, steps.Defs(steps.Builtins()))
	var got []string
	for _, each := range found {
		got = append(got, each.Path)
	}
	if err != nil || !slices.Equal(got, files[:2]) {
		t.Errorf("got %v and %v, want %v", got, err, files[:2])
	}
}
