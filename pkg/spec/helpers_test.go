package spec_test

import (
	"flag"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

var update = flag.Bool("update", false, "write golden and generated files instead of comparing with them")

func builtins() []spec.VerbDef { return steps.Defs(steps.Builtins()) }

func newLoader(tb testing.TB) *spec.Loader {
	tb.Helper()
	loader, err := spec.NewLoader(builtins())
	if err != nil {
		tb.Fatal(err)
	}
	return loader
}

// textLoader is shared by the tests that load texts.
var textLoader = sync.OnceValue(func() *spec.Loader {
	loader, err := spec.NewLoader(builtins())
	if err != nil {
		panic(err)
	}
	return loader
})

func mustLoad(t *testing.T, text string) *spec.Flow {
	t.Helper()
	flow, err := textLoader().LoadText(text)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return flow
}

func writeFiles(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
}

// compareGolden compares a file of the repository with what it should hold.
func compareGolden(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		writeFiles(t, "", map[string]string{path: want})
		return
	}
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(have) != want {
		t.Errorf("%s is out of date; if this change is meant, run make generate\n%s", path, udiff.Unified("have", "want", string(have), want))
	}
}
