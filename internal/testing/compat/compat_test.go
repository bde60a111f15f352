package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/cli"
)

// A dataSet is what one release added to the promises. It is the end of the names of its folders and of its make script.
type dataSet string

const first, second dataSet = "", "-2"

func (set dataSet) path(name string) string {
	return filepath.Join("testdata", "released"+string(set), name)
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rpa": func() { cli.Main() }})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits": flowtest.ScriptExits, "hits": flowtest.ScriptHits, "address": cmdAddress, "keeps": cmdKeeps,
	"serve": cmdServe, "stopserver": cmdStopServer, "call": cmdCall, "upload": cmdUpload, "run": cmdRun,
}

func (set dataSet) setUp(env *testscript.Env) error {
	env.Values[serverKey{}] = &scriptServer{env: env}
	return cmp.Or(os.CopyFS(env.WorkDir, os.DirFS(set.path("project"))), serveShop(env))
}

func TestStoredFilesStillWork(t *testing.T) {
	t.Parallel()
	for _, set := range []dataSet{first, second} {
		t.Run("released"+string(set), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: "testdata/script" + string(set), Cmds: scriptCommands, Setup: set.setUp})
		})
	}
}

// keeps OLD NEW: every value in the JSON file OLD is at the same place in NEW, which may have more keys.
func cmdKeeps(ts *testscript.TestScript, _ bool, files []string) {
	var before, after any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[0])), &before))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[1])), &after))
	ts.Check(firstLoss("", before, after))
}

func firstLoss(place string, before, after any) (err error) {
	object, isObject := before.(map[string]any)
	list, _ := before.([]any)
	newObject, _ := after.(map[string]any)
	newList, _ := after.([]any)
	switch {
	case isObject:
		for key, value := range object {
			err = cmp.Or(err, firstLoss(place+"/"+key, value, newObject[key]))
		}
	case len(list) > 0 && len(list) == len(newList):
		for i, value := range list {
			err = cmp.Or(err, firstLoss(fmt.Sprint(place, "/", i), value, newList[i]))
		}
	case !reflect.DeepEqual(before, after):
		err = fmt.Errorf("%s was %v, and is now %v", place, before, after)
	}
	return err
}

func TestReleasedExamplesAreValid(t *testing.T) {
	t.Parallel()
	output(t, first.path("."), "rpa", "validate", "examples")
}

func TestReleasedProgramPrintsTheSame(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	if got, want := output(t, first.path("program"), "go", "run", ".", t.TempDir()), read(t, first, "program/output.txt"); got != want {
		t.Errorf("the program printed\n%s\nwant\n%s", got, want)
	}
}

func TestReleasedFlagsStillExist(t *testing.T) {
	t.Parallel()
	expectAll(t, read(t, first, "flags.txt")+read(t, second, "flags.txt"), listFlags(t, "rpa"))
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)( \S)?`)
)

// listFlags gives a line for each flag of each command, as --help shows them.
func listFlags(t *testing.T, rpa string) (lines []string) {
	t.Helper()
	for _, command := range commandLine.FindAllStringSubmatch(output(t, ".", rpa, "--help"), -1) {
		for _, flag := range flagLine.FindAllStringSubmatch(output(t, ".", rpa, command[1], "--help"), -1) {
			line := command[1] + " " + flag[1]
			if flag[2] != "" {
				line += " VALUE"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func expectAll(t *testing.T, promised string, now []string) {
	t.Helper()
	for line := range strings.SplitSeq(strings.TrimSpace(promised), "\n") {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed since the release: %s", line)
		}
	}
}

func read(t *testing.T, set dataSet, name string) string {
	t.Helper()
	content, err := os.ReadFile(set.path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// output runs a program that must succeed, and gives its standard output.
func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = dir, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, args, err, stdout, &stderr)
	}
	return string(stdout)
}
