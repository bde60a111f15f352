package flowtest

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

type siteKey struct{}

// SetUpScript prepares a testscript that runs the rpa command, and gives the script's own empty site.
func SetUpScript(env *testscript.Env) *Site {
	cache, err := os.UserCacheDir()
	if err != nil {
		env.T().Fatal(err)
	}
	// A script has no home, and must not fetch a driver of its own.
	env.Setenv("PLAYWRIGHT_DRIVER_PATH", cmp.Or(os.Getenv("PLAYWRIGHT_DRIVER_PATH"), filepath.Join(cache, "rpa")))
	env.Setenv("PLAYWRIGHT_BROWSERS_PATH", cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"), filepath.Join(cache, "ms-playwright")))
	env.Setenv("RPA_BROWSER_PATH", os.Getenv("RPA_BROWSER_PATH"))
	// The race detector otherwise sleeps for a second at each exit.
	env.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
	site, stop := NewSite()
	env.Defer(stop)
	env.Values[siteKey{}] = site
	return site
}

// ScriptSite is the site that SetUpScript made.
func ScriptSite(ts *testscript.TestScript) *Site { return ts.Value(siteKey{}).(*Site) }

// ScriptExits is the command `exits CODE COMMAND...`: run a command that must end with exactly this code.
func ScriptExits(ts *testscript.TestScript, _ bool, args []string) {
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

// ScriptHits is the command `hits NAME...`: the pages have called hit with exactly these names.
func ScriptHits(ts *testscript.TestScript, _ bool, want []string) {
	if got := ScriptSite(ts).Hits(); !slices.Equal(got, want) {
		ts.Fatalf("the page saw %q, want %q", got, want)
	}
}
