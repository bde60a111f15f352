package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/pkg/result"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestADatabaseIsMigratedWholeOrNotAtAllAndANewerOneRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b#%20")
	path := filepath.Join(dir, "rpa.db")
	must(0, os.Mkdir(dir, 0o700))
	s := must(Open(path))
	must(0, s.Save(&Run{Run: api.Run{ID: "kept"}}))
	must(0, s.Close())

	next := append(slices.Clone(migrations), "ALTER TABLE runs ADD COLUMN extra TEXT;")
	if _, err := open(path, append(slices.Clone(next), "not SQL;")); err == nil {
		t.Error("a broken migration worked")
	}
	s = must(open(path, next))
	must(s.Get("kept"))
	must(0, s.Close())
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("has format %d, and this rpa reads up to %d", len(next), len(migrations))) {
		t.Errorf("a newer database gives %v", err)
	}
	must(0, os.WriteFile(path, []byte(strings.Repeat("not a database ", 100)), 0o600))
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "cannot use the database") {
		t.Errorf("a damaged database gives %v", err)
	}
}

func TestFiltersAndSearch(t *testing.T) {
	s := must(Open(filepath.Join(t.TempDir(), "rpa.db")))
	defer func() { must(0, s.Close()) }()
	runs := []*Run{
		{Run: api.Run{ID: "A", Flow: "pay.yaml", Status: api.Queued, Inputs: map[string]any{"name": `Müller "AG"`, "count": 7}}},
		{Run: api.Run{ID: "B", Flow: "east/pay.yaml", Status: api.Failed, Error: &result.Failure{Message: "100% locked OR closed"}}},
		{Run: api.Run{ID: "C", Flow: "pay.yaml", Status: api.InDoubt}, Rest: Rest{Keys: []string{"INV-4711", "77"}, Doubts: []api.Doubt{{}}}},
		{Run: api.Run{ID: "D", Flow: "pay.yaml", Status: api.Failed}, Rest: Rest{Keys: []string{"INV-4712"}}},
	}
	must(0, s.SaveAll(runs, nil))
	runs[0].Status = api.Passed
	must(0, s.Save(runs[0]))
	must(0, s.Delete(runs[3:]))
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "CBA"},
		{Filter{Flow: "pay.yaml"}, "CA"},
		{Filter{Statuses: []api.Status{api.Passed, api.InDoubt, api.Passed}}, "CA"},
		{Filter{Statuses: []api.Status{api.Failed}, Flow: "pay.yaml"}, ""},
		{Filter{InDoubt: true}, "C"},
		{Filter{Search: "pay"}, "CBA"},
		{Filter{Search: "pay", Flow: "pay.yaml"}, "CA"},
		{Filter{Search: "pay", Statuses: []api.Status{api.Queued}}, ""},
		{Filter{Search: "pay", Statuses: []api.Status{api.Passed, api.Failed}}, "BA"},
		{Filter{Search: "471"}, "C"},
		{Filter{Search: `MULLER "ag"`}, "A"},
		{Filter{Search: "7"}, "A"},
		{Filter{Search: "77"}, "C"},
		{Filter{Search: "00% OR"}, "B"},
		{Filter{Search: "locked OR 4711"}, ""},
		{Filter{Search: "text:* \x00 ( \" \xff"}, ""},
	} {
		got := ""
		for c.filter.Limit = 2; ; {
			page := must(s.List(c.filter))
			for _, run := range page.Runs {
				got += run.ID
			}
			if _, err := fmt.Sscan(page.Next, &c.filter.Before); err != nil {
				break
			}
		}
		if got != c.want {
			t.Errorf("%+v gives %q, want %q", c.filter, got, c.want)
		}
	}
}
