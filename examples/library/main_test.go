package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// Building the program as another module proves that it needs nothing under internal/.
func TestRunsAsAnotherModule(t *testing.T) {
	flowtest.NeedsBrowser(t)
	const module = "github.com/rpa/rpa"
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	// With the same requirements, the module cache has all that the build needs.
	goMod := strings.Replace(read("../../go.mod"), "module "+module, "module example.com/outside", 1) +
		"\nrequire " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(root) + "\n"
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod": goMod, "go.sum": read("../../go.sum"),
		"main.go": read("main.go"), "pay.yaml": read("testdata/pay.yaml"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", "run", ".", "pay.yaml")
	command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	output, err := command.CombinedOutput()
	if want := "goto passed\nfill_iban passed\nassert passed\nPay map[account:NO93 8601 1117 947]\n"; err != nil || string(output) != want {
		t.Errorf("%v: the program printed\n%s\nwant\n%s", err, output, want)
	}
}
