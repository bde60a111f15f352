package debug_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/debug"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

const flow = `secrets: {pin: {env: PIN}}
steps:
  - goto: /
  - {click: "#save", timeout: 100ms}
  - script: hit("next")
finally:
  - script: hit("finally")
`

func TestPrompt(t *testing.T) {
	cases := map[string]struct {
		typed      string
		status     result.Status
		hits, says []string
	}{
		"look around": {
			"target #menu\ntarget {role: button, name: Mnu}\ntarget button\neval text('h1') + secrets.pin\neval 1 +\nstep clik: a\nhuh\nquit\n",
			result.Failed, []string{"finally"},
			[]string{`one match: button "Menu"`, "nearest", "2 elements match", `"Desk***"`, `"clik"`},
		},
		"fix and retry": {"step click: '#menu'\nretry\n", result.Passed, []string{"save", "next", "finally"}, []string{"passed"}},
		"skip":          {"skip\n", result.Passed, []string{"next", "finally"}, nil},
		"continue":      {"continue\n", result.Failed, []string{"next", "finally"}, nil},
		"end of input":  {"", result.Failed, []string{"finally"}, nil},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": `<h1>Desk</h1><button>Other</button>
				<button id="menu" onclick="save.hidden = false">Menu</button><button id="save" hidden onclick="hit(id)">Save</button>`})
			project := flowtest.NewProject(t, site)
			var out strings.Builder
			project.Env["PIN"] = "4711-pin"
			typed := strings.Split(c.typed, "\n")
			prompt := debug.New(func(context.Context, string) (line string, _ bool) {
				line, typed = typed[0], typed[1:]
				return line, len(typed) > 0
			}, &out, report.Style{}, func() func() { return func() {} })
			quit := false
			project.Options.OnFailure = func(ctx context.Context, paused runner.Paused) runner.Decision {
				decision := prompt.Ask(ctx, paused)
				quit = quit || decision == runner.Stop
				return decision
			}
			outcome := project.Run(flow).Ends(c.status)
			if warnings := strings.Join(outcome.Warnings, "\n"); outcome.Flaky != (c.status == result.Passed) || strings.Contains(c.typed, "#menu'") != strings.Contains(warnings, "typed at the prompt") {
				t.Errorf("flaky is %v, with the warnings %q", outcome.Flaky, warnings)
			}
			site.ExpectHits(t, c.hits...)
			if wentOn := slices.Contains(c.hits, "next"); quit == wentOn {
				t.Errorf("quit is %v", quit)
			}
			for _, text := range append(c.says, "flow.yaml:4:6: click failed") {
				if !strings.Contains(out.String(), text) {
					t.Errorf("the prompt did not say %s:\n%s", text, out.String())
				}
			}
			if _, err := os.Stat(filepath.Join(project.Dir, "flow.yaml.lock")); err == nil {
				t.Error("a run that was debugged wrote the lock")
			}
		})
	}
}
