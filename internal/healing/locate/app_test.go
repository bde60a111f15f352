package locate_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

// The steps' timeouts are short because so many must run out. A busy machine is not held to them.
func TestMain(m *testing.M) {
	flowtest.Host = browser.NewHost(browser.Options{Path: os.Getenv("RPA_BROWSER_PATH"), MinCallTimeout: time.Minute})
	flowtest.Main(m)
}

// marking paints what has the attribute "mark" in the colour that the stand-in points at.
const marking = `<style>[mark], [mark]::file-selector-button { background: ` + geminitest.Marker + ` !important; appearance: none; min-width: 24px; min-height: 24px }</style>`

// app is a page that gets redesigned, and a flow that opens it and takes some steps.
type app struct {
	*flowtest.Project
	t    *testing.T
	site *flowtest.Site
	flow string
	// seen is how many of the site's hits the test has already looked at.
	seen int
}

func newApp(t *testing.T, page string, steps ...string) *app {
	t.Helper()
	a := &app{t: t, site: flowtest.Serve(t, nil), flow: "steps:\n  - goto: /\n  - " + strings.Join(steps, "\n  - ") + "\n"}
	a.Project = flowtest.NewProject(t, a.site)
	a.Options.Timeout = 150 * time.Millisecond
	return a.becomes(page)
}

func (a *app) becomes(page string) *app {
	a.site.Set("/", marking+page)
	return a
}

// learned runs the flow on the page as it is, which leaves fingerprints.
func (a *app) learned() *app {
	a.t.Helper()
	a.run().Passes()
	a.seen = len(a.site.Hits())
	return a
}

func (a *app) run() flowtest.Outcome {
	a.t.Helper()
	return a.Run(a.flow)
}

func (a *app) withModel(replies ...geminitest.Reply) *geminitest.Server {
	gemini := geminitest.New(a.t, replies...)
	a.Env = gemini.Env()
	return gemini
}

// saw checks what the page has seen since the last check.
func (a *app) saw(want ...string) {
	a.t.Helper()
	hits := a.site.Hits()
	if got := hits[a.seen:]; !slices.Equal(got, want) {
		a.t.Errorf("the page saw %q, want %q", got, want)
	}
	a.seen = len(hits)
}

func (a *app) lock() string {
	a.t.Helper()
	content, err := os.ReadFile(filepath.Join(a.Dir, "flow.yaml.lock"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.t.Fatal(err)
	}
	return string(content)
}

// passesBy runs the flow, and checks the method that found the element of its first step after the goto.
func (a *app) passesBy(method result.Rung) result.Step {
	a.t.Helper()
	step := a.run().Passes().Steps[1]
	if step.ResolvedBy != method {
		a.t.Errorf("resolved by %s, want %s; refusals: %v", step.ResolvedBy, method, step.Refusals)
	}
	return step
}

// replays checks that the lock alone serves the flow. A wait for the dead selector would outlast the test.
func (a *app) replays() {
	a.t.Helper()
	options, env, before := a.Options, a.Env, a.lock()
	a.Options.Frozen, a.Options.Timeout, a.Env = true, time.Hour, nil
	a.passesBy(result.ByLock)
	a.Options, a.Env = options, env
	if a.lock() != before {
		a.t.Error("a frozen run changed the lock")
	}
}

func isMarked(step result.Step, caption string) bool {
	return slices.ContainsFunc(step.Pictures, func(p result.Picture) bool { return strings.HasPrefix(p.Caption, caption) && p.Point != nil })
}

func button(attributes, name string) string {
	return `<button ` + attributes + ` onclick="hit(this.textContent)">` + name + `</button> `
}

// rows is a table with a Cancel button for each order. The first one's is marked, and has the id given.
func rows(id string, orders ...string) string {
	names := map[string]string{"1003": "Bob Ray", "1004": "Ann Lee", "1005": "Eve Fox", "1006": "Joe Day"}
	html := "<h1>Orders</h1><table>"
	for i, order := range orders {
		mark := map[bool]string{true: "mark"}[i == 0]
		html += `<tr><td>PO-` + order + `<td>` + names[order] + `<td><button ` + mark + ` id="` + id + order + `" onclick="hit('` + order + `')">Cancel</button>`
	}
	return html + "</table>"
}
