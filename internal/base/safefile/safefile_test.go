package safefile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rpa/rpa/internal/base/safefile"
)

func existing(t *testing.T, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "state.json")
	if err := errors.Join(os.WriteFile(path, []byte("old"), mode), os.Chmod(path, mode)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyAPrivateWriteChangesTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	for private, want := range map[bool]fs.FileMode{true: 0o600, false: 0o664} {
		path := existing(t, 0o664)
		if err := safefile.WriteBytes(path, safefile.Options{Private: private}, []byte("new")); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want || string(content) != "new" {
			t.Errorf("private %v: got %v, %q, %v", private, info.Mode(), content, err)
		}
	}
}

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	path := existing(t, 0o644)
	err := safefile.Write(path, safefile.Options{}, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return io.ErrShortWrite
	})
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, io.ErrShortWrite) || string(content) != "old" || len(files) != 1 {
		t.Errorf("got %v, %q, %v", err, content, files)
	}
}

func TestFindProjectTakesTheNearestFile(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("a/b/rpa.yaml", 0o750), os.WriteFile("rpa.yaml", nil, 0o600), os.WriteFile("a/rpa.yml", nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{".": "rpa.yaml", "a": "a/rpa.yml", "a/b": "a/rpa.yml"} {
		if got := filepath.ToSlash(safefile.FindProject(dir)); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
