package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func TestAFileToReadTravelsAndOneToWriteDoesNot(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"flow.yaml": "steps: [read: in.csv, write: {path: out.csv, rows: []}]", "in.csv": "", "out.csv": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	flow, err := spec.Load(filepath.Join(dir, "flow.yaml"), steps.Defs(steps.Builtins()))
	if err != nil {
		t.Fatal(err)
	}
	if got := filesOf(t.Context(), job.Job{Flow: flow}).uploads; !slices.Equal(got, []string{filepath.Join(dir, "in.csv")}) {
		t.Error(got)
	}
}
