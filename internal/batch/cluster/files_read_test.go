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
	if got := filesOf(t.Context(), job.Job{Flow: flow}, false).uploads; !slices.Equal(got, []string{filepath.Join(dir, "in.csv")}) {
		t.Error(got)
	}
}

func TestACallersFileTravelsOnlyFromAFolderThatTheFlowWrites(t *testing.T) {
	for _, c := range []struct {
		template, path string
		travels        bool
	}{
		{"../logo.png", "../logo.png", true},
		{"inbox/${{ inputs.file }}", "inbox/a.pdf", true},
		{"inbox/${{ inputs.file }}", "inbox/../.env", false},
		{"${{ inputs.file }}", ".env", false},
		{"./${{ inputs.file }}", "./.env", false},
	} {
		if got := inWrittenFolder(c.template, c.path); got != c.travels {
			t.Errorf("%s as %s travels: %v", c.template, c.path, got)
		}
	}
}
