package spec_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rpa/rpa/pkg/spec"
)

// TestMessages reads archives in which each mistake has a valid neighbour, and pins the messages in a golden file
// beside each. A section named *.yaml is a file for the others to use.
func TestMessages(t *testing.T) {
	for _, path := range messageArchives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			golden, err := filepath.Abs(strings.TrimSuffix(path, ".txtar") + ".golden")
			if err != nil {
				t.Fatal(err)
			}
			compareGolden(t, golden, messagesOf(t, sections(t, path)))
		})
	}
}

func messageArchives(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/messages/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatal("no archives", err)
	}
	return paths
}

func sections(tb testing.TB, path string) []txtar.File {
	tb.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return archive.Files
}

func messagesOf(t *testing.T, files []txtar.File) string {
	t.Helper()
	t.Chdir(t.TempDir())
	loader := newLoader(t)
	var out strings.Builder
	for i, file := range files {
		if strings.HasSuffix(file.Name, ".yaml") {
			writeFiles(t, ".", map[string]string{file.Name: string(file.Data)})
			continue
		}
		writeFiles(t, ".", map[string]string{"flow.yaml": string(file.Data)})
		diagnostics := loader.Check("flow.yaml")
		if strings.HasSuffix(file.Name, " (valid)") {
			if len(diagnostics) > 0 {
				t.Errorf("%s: %v", file.Name, diagnostics)
			}
			continue
		}
		if len(diagnostics) == 0 || i+1 == len(files) || files[i+1].Name != file.Name+" (valid)" {
			t.Errorf("%s needs a message and a valid neighbour", file.Name)
		}
		fmt.Fprintf(&out, "-- %s --\n%s\n", file.Name, draw(diagnostics))
	}
	return out.String()
}

func draw(diagnostics spec.Diagnostics) string {
	var out strings.Builder
	for _, d := range diagnostics {
		fmt.Fprintf(&out, "%v\n  |%s\n  |%s%s\n", d, d.Snippet, strings.Repeat(" ", max(0, d.Col-1)), strings.Repeat("^", d.Width))
		if d.Hint != "" {
			fmt.Fprintf(&out, "  hint: %s\n", d.Hint)
		}
	}
	return out.String()
}
