package goal_test

import (
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

// The colours by which the stand-in finds elements in its pictures.
const (
	green = gemini.Marker
	blue  = "#0101fe"
)

// paint is on every test page. The page is small, since pictures are most of what these tests cost.
const (
	paint = `<style>.green, .blue {border: 0; min-width: 80px; min-height: 40px; appearance: none; display: inline-block}
		.green {background: ` + green + `} .blue {background: ` + blue + `}</style>`
	small = "browser: {viewport: {width: 640, height: 400}}\n"
)

// fixture is a site, a stand-in and a project that uses both.
type fixture struct {
	*flowtest.Project
	site  *flowtest.Site
	model *gemini.Server
	t     testing.TB
}

func newFixture(t testing.TB, home string, replies ...gemini.Reply) *fixture {
	t.Helper()
	site := flowtest.Serve(t, flowtest.Pages{"/": paint + home})
	r := &fixture{Project: flowtest.NewProject(t, site), site: site, model: gemini.New(t, replies...), t: t}
	r.Env = r.model.Env()
	return r
}

// run opens the home page and runs one step, whose further keys are on lines of their own.
func (r *fixture) run(step string, topLevel ...string) flowtest.Outcome {
	r.t.Helper()
	return r.Run(small + strings.Join(topLevel, "\n") + "\nsteps:\n  - goto: /\n  - " + strings.ReplaceAll(step, "\n", "\n    ") + "\n")
}

func (r *fixture) dropKey() { delete(r.Env, "GEMINI_API_KEY") }

func (r *fixture) wantHits(hits ...string) {
	r.t.Helper()
	r.site.ExpectHits(r.t, hits...)
}

// wantCalls checks the kinds of all requests so far.
func (r *fixture) wantCalls(kinds string) {
	r.t.Helper()
	var got []string
	for _, request := range r.model.Requests() {
		got = append(got, request.Kind())
	}
	if strings.Join(got, " ") != kinds {
		r.t.Errorf("the model was asked for %q, want %q", got, kinds)
	}
}

// wantTold checks what was new in a request, counted from 0.
func (r *fixture) wantTold(request int, words ...string) {
	r.t.Helper()
	wantText(r.t, r.model.Requests()[request].Newest(), words...)
}

func wantText(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func lastStep(outcome flowtest.Outcome) result.Step { return outcome.Steps[len(outcome.Steps)-1] }

func click(label string) gemini.Args { return gemini.Do("click", "button", label) }

func fill(label, value string) gemini.Args { return gemini.Do("fill", "textbox", label, value) }

// more is a plan that leaves the goal unfinished.
func more(actions ...gemini.Args) gemini.Reply {
	return gemini.PlanWith(gemini.Args{"moreStepsNeeded": true}, actions...)
}

// savePage shows "Saved" after a click on Save.
const savePage = `<h1>Settings</h1><button class=green onclick="hit('save'); out.textContent = 'Saved'">Save</button><p id=out></p>`

const untilSaved = `until: visible("text=Saved")`
