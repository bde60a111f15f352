package compat

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/testing/geminitest"
)

var release = flag.String("release", "", "make testdata/released again with the release that is checked out, and built, in this `folder`")

func TestMakeData(t *testing.T) {
	if *release == "" {
		t.Skip("runs only with -release")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(name, content string) { must(os.WriteFile(filepath.Join(released, name), []byte(content), 0o644)) }
	rpa := filepath.Join(*release, "bin/rpa")
	write("api.txt", strings.Join(listAPI(t, *release), "\n")+"\n")
	write("flags.txt", strings.Join(listFlags(t, rpa), "\n")+"\n")

	// The program is built in the release's module, by naming its file.
	source, err := filepath.Abs(released + "/program/main.go")
	must(err)
	program := filepath.Join(t.TempDir(), "program")
	output(t, *release, "go", "build", "-o", program, source)
	write("program/output.txt", output(t, released+"/program", program, t.TempDir()))

	must(os.RemoveAll(released + "/examples"))
	for _, folder := range []string{"flows", "examples/apps", "examples/batch", "examples/recipes"} {
		must(os.CopyFS(filepath.Join(released, "examples", filepath.Base(folder)), os.DirFS(filepath.Join(*release, folder))))
	}
	must(filepath.WalkDir(released+"/examples", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			return os.Remove(path)
		}
		return err
	}))

	commands := maps.Clone(scriptCommands)
	commands["gemini"], commands["await"], commands["noreceipt"], commands["store"] = geminitest.ScriptCommand, cmdAwait, cmdNoReceipt, cmdStore
	testscript.Run(t, testscript.Params{Files: []string{"testdata/make.txtar"}, Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Setenv("RELEASED", rpa)
		return setUp(env)
	}})
}

// store NAME...: replace these files and folders of the stored project with the script's own.
func cmdStore(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		stored := filepath.Join(released, "project", name)
		ts.Check(os.RemoveAll(stored))
		if strings.HasSuffix(name, ".lock") {
			ts.Check(os.WriteFile(stored, []byte(ts.ReadFile(name)), 0o644))
		} else {
			ts.Check(os.CopyFS(stored, os.DirFS(ts.MkAbs(name))))
		}
	}
}
