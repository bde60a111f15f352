package debug_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/debug"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
)

// person sits at the prompt of a run.
type person struct {
	t       *testing.T
	site    *flowtest.Site
	project *flowtest.Project
	out     strings.Builder
	paused  runner.Paused
}

func newPerson(t *testing.T, html string, files map[string]string) *person {
	t.Parallel()
	p := &person{t: t, site: flowtest.Serve(t, flowtest.Pages{"/": html})}
	p.project = flowtest.NewProject(t, p.site)
	for name, content := range files {
		p.project.Write(name, content)
	}
	return p
}

// edits is a deed that replaces text in a file.
func (p *person) edits(name, old, edited string) func() {
	return func() {
		content := p.project.Read(name)
		if !strings.Contains(content, old) {
			p.t.Errorf("%s has no %q", name, old)
		}
		p.project.Write(name, strings.Replace(content, old, edited, 1))
	}
}

// says is a deed that checks what has been printed since the last such check.
func (p *person) says(text string) func() {
	return func() {
		if !strings.Contains(p.out.String(), text) {
			p.t.Errorf("the prompt did not say %q:\n%s", text, p.out.String())
		}
		p.out.Reset()
	}
}

// clicks is a deed for the prompt of pick.
type clicks struct{ x, y float64 }

// runs the project. Each deed is a line to type, a func() or clicks.
func (p *person) runs(deeds ...any) []result.Flow {
	prompt := debug.New(func(ctx context.Context, prompt string) (string, bool) {
		p.out.WriteString(prompt)
		for len(deeds) > 0 {
			deed := deeds[0]
			switch deeds = deeds[1:]; deed := deed.(type) {
			case string:
				return deed, true
			case func():
				deed()
			case clicks:
				// The call that looks for the pick may end ctx before the click has returned.
				_ = wiring.SessionOf(p.paused.Page).Input.ClickAt(context.WithoutCancel(ctx), browser.Point{X: deed.x, Y: deed.y}, "left", 1)
				<-ctx.Done()
				return "", false
			}
		}
		p.t.Errorf("an unexpected prompt:\n%s", p.out.String())
		return "", false
	}, &p.out, report.Style{}, func() func() { return func() {} })
	run, err := flowtest.NewRunner(p.t).Run(p.t.Context(), runner.Request{
		Paths: []string{p.project.Dir}, Out: p.t.TempDir(), BaseURL: p.site.URL, Workers: 1,
		OnFailure: func(ctx context.Context, paused runner.Paused) runner.Decision {
			p.paused = paused
			return prompt.Ask(ctx, paused)
		},
	})
	if err != nil || len(deeds) > 0 {
		p.t.Fatalf("%v, with %v left to do:\n%s", err, deeds, p.out.String())
	}
	return run.Flows
}

func (p *person) expect(flows []result.Flow, want string) {
	var got []string
	for _, flow := range flows {
		got = append(got, fmt.Sprint(filepath.Base(flow.File), " ", flow.Status, map[bool]string{true: " flaky"}[flow.Flaky]))
	}
	if strings.Join(got, ", ") != want {
		p.t.Errorf("got %q, want %s\n%+v", got, want, flows)
	}
}

func TestReloadInALoopInAUsedFlow(t *testing.T) {
	p := newPerson(t, "", map[string]string{
		"rows.csv": "row\n1\n2\n",
		"a.yaml": `data: rows.csv
inputs: {row: {}}
steps:
  - goto: /
  - for_each: [x, y]
    as: item
    steps:
      - use: part.yaml
        with: {item: "${{ vars.item }}"}
  - script: hit("old end")
`,
		"part.yaml": `inputs: {item: {}}
steps:
  - script: {run: hit, args: "${{ inputs.item }}"}
  - if: inputs.item == "x"
    steps: [{log: x}]
    else:
      - fail: broken
      - script: hit("after")
`})
	refused := func(name, old, edited, says string) []any {
		return []any{p.edits(name, old, edited), "reload", p.says(says), p.edits(name, edited, old)}
	}
	var deeds []any
	for _, some := range [][]any{
		refused("part.yaml", "fail: broken", "clik: a", "part.yaml:7:9"),
		refused("part.yaml", "  - if:", "  - log: new\n  - if:", "part.yaml:4:5, which this run has passed"),
		refused("part.yaml", "  - script: {run: hit", "  #- script: {run: hit", "which this run has passed"),
		refused("a.yaml", "[x, y]", "[x, y, z]", "which this run has passed"),
		refused("a.yaml", "goto: /", "goto: /other", "a.yaml:4:5, which this run has passed"),
		refused("a.yaml", "steps:", "timeout: 9s\nsteps:", "changes timeout"),
		refused("part.yaml", "fail: broken", "{log: a, once: true}", "marked once"),
		{
			p.edits("part.yaml", "fail: broken", "for_each: [1]\n        steps: [{script: hit('inserted')}]\n      - fail: still broken"),
			p.edits("a.yaml", "old end", "new end"), p.edits("a.yaml", "steps:", "# A comment moves every line.\nfinally: [{script: hit('finally')}]\nsteps:"),
			"reload", p.says("part.yaml:9:9: still broken"),
			p.edits("part.yaml", "      - fail: still broken\n", ""), "reload",
		},
	} {
		deeds = append(deeds, some...)
	}
	// The second row gets the edited flow, and passes with no help.
	p.expect(p.runs(deeds...), "a.yaml passed flaky, a.yaml passed")
	row := []string{"x", "y", "inserted", "after", "new end", "finally"}
	p.site.ExpectHits(t, append(row, row...)...)
}

func TestReloadTakesNewHandlersAndWorksInFinally(t *testing.T) {
	p := newPerson(t, `<button id="save" onclick="hit(id)">Save</button><button id="banner" onclick="hit(id); remove()">Close</button>`,
		map[string]string{"a.yaml": "steps:\n  - goto: /\n  - fail: one\nfinally:\n  - fail: two\n"})
	p.expect(p.runs(
		p.edits("a.yaml", "  - fail: one\n", ""), "reload", p.says("no step stands where"),
		p.edits("a.yaml", "finally:", "  - click: '#save'\nhandlers: [{when: '#banner', steps: [{fail: three}, {click: '#banner'}]}]\nfinally:"),
		"reload", p.says("three"), "reload", p.says("handlers runs"), "skip", p.says("two"),
		p.edits("a.yaml", "'#save'", "'#other'"), "reload", p.says("which this run has passed"),
		p.edits("a.yaml", "'#other'", "'#save'"), p.edits("a.yaml", "fail: two", "script: hit('finally')"), "reload",
	), "a.yaml passed flaky")
	p.site.ExpectHits(t, "banner", "save", "finally")
}

const payment = `steps:
  - goto: /
  - click: "#pay"
    once: true
    until: page.title == "Settled"
    timeout: 2s
  - script: hit("end")
`

const payButton = `<button id="pay" onclick="hit(id); document.title = 'Paid'">Pay</button>`

func TestAOnceStepIsNeverRepeatedOrSkippedUnasked(t *testing.T) {
	p := newPerson(t, payButton, map[string]string{"a.yaml": payment})
	p.expect(p.runs(
		"retry", p.says("Send it again? [y/N]"), "",
		p.edits("a.yaml", "  - click", "  - log: new\n  - click"), "reload", p.says("may have had its effect"),
		"skip", p.says("it has not run"),
		p.edits("a.yaml", "  - log: new\n", ""), p.edits("a.yaml", "Settled", "Paid"), p.edits("a.yaml", `"end"`, `"new end"`), "reload", p.says("skip goes on after it"),
		"skip", p.says("counts as sent"), "y",
	), "a.yaml passed flaky")
	p.site.ExpectHits(t, "pay", "new end")
}

func TestAnActionTypedByHandLeavesAOnceFlowInDoubt(t *testing.T) {
	p := newPerson(t, payButton, map[string]string{"a.yaml": strings.NewReplacer("#pay", "#gone", "2s", "100ms").Replace(payment)})
	p.expect(p.runs(`step click: "#pay"`, "retry", p.says("Send it again?"), "n", "quit"), "a.yaml in_doubt")
	p.site.ExpectHits(t, "pay")
}

func TestContinueAndNextGoOnWithTheSuite(t *testing.T) {
	const flow = "steps:\n  - goto: /\n  - use: part.yaml\n  - script: hit('%s')\nfinally: [{script: hit('finally')}]"
	files := map[string]string{"part.yaml": "steps: [{fail: one}, {fail: two}]"}
	for _, name := range []string{"a", "b", "c", "d"} {
		files[name+".yaml"] = fmt.Sprintf(flow, name)
	}
	p := newPerson(t, "", files)
	p.expect(p.runs("continue", "continue", "next", "continue", "quit"), "a.yaml failed, b.yaml failed, c.yaml failed, d.yaml skipped")
	p.site.ExpectHits(t, "a", "finally", "finally", "finally")
}

func TestPickGivesATargetAndThePageSeesNoClick(t *testing.T) {
	p := newPerson(t, `<style>body > * { position: absolute; left: 0; width: 200px; height: 40px; border: 0 }</style>
		<script>for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "focusin"]) addEventListener(type, () => hit(type), true)</script>
		<a href="/gone" style="top: 0"><b>Leave</b></a><button style="top: 50px" disabled>Save</button>
		<iframe name="inner" style="top: 100px" srcdoc="<label><input type=checkbox onclick=parent.hit('ticked')> Terms</label>"></iframe>`,
		map[string]string{"a.yaml": "steps: [{goto: /}, {fail: look}]"})
	p.runs(
		"pick", clicks{10, 10}, p.says("{role: link, name: Leave, exact: true}\n"),
		"pick", clicks{10, 60}, p.says("{role: button, name: Save, exact: true}\n"),
		"pick", clicks{50, 118}, p.says(`{label: Terms, frame: 'iframe[name="inner"]'}`),
		"pick", "", p.says("nothing was picked"),
		func() { p.site.ExpectHits(t) },
		`step check: {label: Terms, frame: 'iframe[name="inner"]'}`, p.says("passed"), "quit",
	)
	p.site.ExpectHits(t, "ticked")
}
