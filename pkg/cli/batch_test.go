package cli

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/result"
)

func TestAHealOnOneRowServesTheRest(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	portal := newCountingPortal(t)
	dir := portal.batchFolder(t, 5)
	healing := strings.Replace(enterRows, "once: true", "timeout: 2s", 1)
	if err := os.WriteFile(filepath.Join(dir, "enter.yaml"), []byte(healing), 0o600); err != nil {
		t.Fatal(err)
	}
	startRPA(t, dir, "run", "enter.yaml").exits(t, 0)
	portal.change(func() { portal.button = "renamed" })
	startRPA(t, dir, "run", "enter.yaml").exits(t, 0)
	for i, row := range resultsIn(t, dir).Flows {
		want := result.ByLock
		if i == 0 {
			want = result.ByLocal
		}
		if got := row.Steps[2].ResolvedBy; got != want {
			t.Errorf("row %d found the button by %s, want %s", i+1, got, want)
		}
	}
}

func TestTheBatchExampleRuns(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	site, dir := demo.New(), t.TempDir()
	server := httptest.NewServer(site)
	defer server.Close()
	if err := os.CopyFS(dir, os.DirFS("../../examples/batch")); err != nil {
		t.Fatal(err)
	}
	startRPA(t, dir, "run", ".", "--base-url", server.URL).exits(t, 0, "5 passed, 1 skipped")
	if got := site.State().Submissions; len(got) != 5 || got["00416"] != 1 {
		t.Errorf("the site got %v", got)
	}
}
