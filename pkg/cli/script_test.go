package cli

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/geminitest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rpa": func() { Main() }})
}

// scriptCommands are what the files in testdata/script can use beside testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":  cmdExits,
	"serve":  cmdServe,
	"hits":   cmdHits,
	"gemini": geminitest.ScriptCommand,
}

// TestScripts rewrites the files that cmp compares with where UPDATE_GOLDEN is set.
func TestScripts(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", Cmds: scriptCommands, UpdateScripts: os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			// A script has no home, and must not fetch a driver of its own.
			env.Setenv("PLAYWRIGHT_DRIVER_PATH", cmp.Or(os.Getenv("PLAYWRIGHT_DRIVER_PATH"), filepath.Join(cache, "rpa")))
			env.Setenv("PLAYWRIGHT_BROWSERS_PATH", cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"), filepath.Join(cache, "ms-playwright")))
			env.Setenv("RPA_BROWSER_PATH", os.Getenv("RPA_BROWSER_PATH"))
			// The race detector otherwise sleeps for a second at each exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[siteKey{}] = new(*flowtest.Site)
			return nil
		},
	})
}

// exits CODE COMMAND...: run a command that must end with exactly this code.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

type siteKey struct{}

// serve DIR: serve DIR/NAME.html as /NAME, index.html as /, and other files as they are, at $SITE. Pages can call hit(name).
func cmdServe(ts *testscript.TestScript, _ bool, args []string) {
	site, stop := flowtest.NewSite()
	ts.Defer(stop)
	dir := ts.MkAbs(args[0])
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if page, err := os.ReadFile(filepath.Join(dir, cmp.Or(r.URL.Path[1:], "index")+".html")); err == nil {
			flowtest.WritePage(w, http.StatusOK, string(page))
			return
		}
		http.ServeFile(w, r, filepath.Join(dir, r.URL.Path))
	})
	*ts.Value(siteKey{}).(**flowtest.Site) = site
	ts.Setenv("SITE", site.URL)
}

// hits NAME...: the pages have called hit with exactly these names.
func cmdHits(ts *testscript.TestScript, _ bool, want []string) {
	if got := (*ts.Value(siteKey{}).(**flowtest.Site)).Hits(); !slices.Equal(got, want) {
		ts.Fatalf("the page saw %q, want %q", got, want)
	}
}
