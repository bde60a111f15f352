package rpa_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/rpa/rpa/"

// layers lists folders from the top down. A package belongs to the longest entry that contains it, so a new
// package needs no line here unless it sits at another height than its folder. It may import packages of its
// own entry and of lower rows. Test files may import anything.
var layers = [][]string{
	{"cmd", "bench", "examples"},
	{"internal/testing"},
	{"pkg/cli"},
	{"internal/tools"},
	{"pkg/runner"},
	{"internal/report", "internal/batch/wiring"},
	{"internal/batch", "internal/exec/engine"},
	{"pkg/steps"},
	{"internal/model/goal", "internal/exec/extract"},
	{"internal/exec"},
	{"internal/healing"},
	{"internal/batch/table", "internal/exec/eventlog", "internal/exec/outfile", "internal/batch/job", "internal/lang/graph", "pkg/vision"},
	{"internal/browser", "internal/model", "pkg/spec"},
	{"internal/healing/fingerprint"},
	{"internal/lang"},
	{"internal/base", "internal/browser/page"},
	{"internal/lang/jsonvalue", "pkg/result", "schemas", "docs", "examples/ci"},
}

// layerOf gives the entry that a package belongs to and that entry's row, or -1.
func layerOf(pkg string) (entry string, row int) {
	for entry = pkg; entry != "."; entry = path.Dir(entry) {
		if row = slices.IndexFunc(layers, func(entries []string) bool { return slices.Contains(entries, entry) }); row >= 0 {
			return entry, row
		}
	}
	return "", -1
}

// goFiles lists the Go files for every platform, without test data.
func goFiles(t *testing.T) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
		case entry.IsDir() && (base[0] == '.' || base == "testdata" || base == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			files = append(files, name)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatal("no source was read:", err)
	}
	return files
}

func TestImportsPointDown(t *testing.T) {
	for _, name := range goFiles(t) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		own, ownRow := layerOf(path.Dir(name))
		if ownRow < 0 {
			t.Errorf("%s is in no layer: add its folder to layers_test.go", name)
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				if other, row := layerOf(imported); other != own && row <= ownRow {
					t.Errorf("%s imports %s, but %s is not below %s in layers_test.go", name, imported, other, own)
				}
			}
		}
	}
}

func TestEveryLayerExists(t *testing.T) {
	for _, entry := range slices.Concat(layers...) {
		if _, err := os.Stat(entry); err != nil {
			t.Error(err)
		}
	}
}

func TestInternalHasAtMostTwelveFolders(t *testing.T) {
	entries, err := os.ReadDir("internal")
	if entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() }); err != nil || len(entries) > 12 {
		t.Errorf("internal/ has %d folders (%v): put a new package into the folder whose job it shares", len(entries), err)
	}
}
