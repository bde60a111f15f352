package cli

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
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
	"exits":  flowtest.ScriptExits,
	"serve":  cmdServe,
	"hits":   flowtest.ScriptHits,
	"gemini": geminitest.ScriptCommand,
}

// TestScripts rewrites the files that cmp compares with where UPDATE_GOLDEN is set.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", Cmds: scriptCommands, UpdateScripts: os.Getenv("UPDATE_GOLDEN") != "",
		Setup: func(env *testscript.Env) error {
			flowtest.SetUpScript(env)
			return nil
		},
	})
}

// serve DIR: serve DIR/NAME.html as /NAME, index.html as /, and other files as they are, at $SITE. Pages can call hit(name).
func cmdServe(ts *testscript.TestScript, _ bool, args []string) {
	site := flowtest.ScriptSite(ts)
	dir := ts.MkAbs(args[0])
	site.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if page, err := os.ReadFile(filepath.Join(dir, cmp.Or(r.URL.Path[1:], "index")+".html")); err == nil {
			flowtest.WritePage(w, http.StatusOK, string(page))
			return
		}
		http.ServeFile(w, r, filepath.Join(dir, r.URL.Path))
	})
	ts.Setenv("SITE", site.URL)
}
