package compat

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/testing/geminitest"
)

var release = flag.String("release", "", "make a set of data again with the release that is checked out, and built, in this `folder`")

// releasedRPA skips the test without -release.
func releasedRPA(t *testing.T) string {
	t.Helper()
	if *release == "" {
		t.Skip("runs only with -release")
	}
	return filepath.Join(*release, "bin/rpa")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (set dataSet) writeList(t *testing.T, name string, lines []string) {
	t.Helper()
	must(t, os.WriteFile(set.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

func TestMakeFirstSet(t *testing.T) {
	rpa := releasedRPA(t)
	first.writeList(t, "api.txt", listAPI(t, *release))
	first.writeList(t, "flags.txt", listFlags(t, rpa))

	// The program is built in the release's module, by naming its file.
	source, err := filepath.Abs(first.path("program/main.go"))
	must(t, err)
	program := filepath.Join(t.TempDir(), "program")
	output(t, *release, "go", "build", "-o", program, source)
	must(t, os.WriteFile(first.path("program/output.txt"), []byte(output(t, first.path("program"), program, t.TempDir())), 0o644))

	examples := first.path("examples")
	must(t, os.RemoveAll(examples))
	for _, folder := range []string{"flows", "examples/apps", "examples/batch", "examples/recipes"} {
		must(t, os.CopyFS(filepath.Join(examples, filepath.Base(folder)), os.DirFS(filepath.Join(*release, folder))))
	}
	must(t, filepath.WalkDir(examples, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			return os.Remove(path)
		}
		return err
	}))
	first.makeProject(t, rpa)
}

func TestMakeSecondSet(t *testing.T) {
	rpa := releasedRPA(t)
	for name, lines := range map[string][]string{"api.txt": listAPI(t, *release), "flags.txt": listFlags(t, rpa)} {
		earlier := strings.Split(read(t, first, name), "\n")
		second.writeList(t, name, slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(earlier, line) }))
	}
	second.writeList(t, "routes.txt", listRoutes(t, rpa))
	second.makeProject(t, rpa)
}

func (set dataSet) makeProject(t *testing.T, rpa string) {
	t.Helper()
	// A server stores its flows' whole paths, so the folder has a plain name. It is removed, so that no test finds them there.
	root := filepath.Join(os.TempDir(), "shop")
	must(t, os.Mkdir(root, 0o700))
	t.Cleanup(func() { must(t, os.RemoveAll(root)) })
	commands := maps.Clone(scriptCommands)
	commands["gemini"], commands["await"], commands["noreceipt"], commands["store"] = geminitest.ScriptCommand, cmdAwait, cmdNoReceipt, set.cmdStore
	testscript.Run(t, testscript.Params{Files: []string{"testdata/make" + string(set) + ".txtar"}, WorkdirRoot: root, Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Setenv("RELEASED", rpa)
		return set.setUp(env)
	}})
}

// store NAME...: replace these files and folders of the stored project with the script's own.
func (set dataSet) cmdStore(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		stored := filepath.Join(set.path("project"), name)
		ts.Check(os.RemoveAll(stored))
		if safefile.IsFile(ts.MkAbs(name)) {
			ts.Check(os.WriteFile(stored, []byte(ts.ReadFile(name)), 0o644))
		} else {
			ts.Check(os.CopyFS(stored, os.DirFS(ts.MkAbs(name))))
		}
	}
}
