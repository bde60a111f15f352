package conformance

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/spec"
	"github.com/rpa/rpa/pkg/steps"
)

func expectOutputs(t *testing.T, outcome flowtest.Outcome, want string) {
	t.Helper()
	if got := jsonvalue.JSON(outcome.Outputs); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAPrintedInvoiceGoesIntoAWorkbook(t *testing.T) {
	t.Parallel()
	p := flowtest.NewProject(t, flowtest.Serve(t, flowtest.Pages{"/": `<h1>Rechnung für Ölçer, Счёт 007</h1>
<table width=500><tr><td>Blue widget<td>2<td>10.00</table><p style="break-before: page">Total: 1,020.50 €</p><i>../secret.txt</i>`}))
	p.Options.Dir = p.Dir
	outcome := p.Run(`
steps:
  - goto: /
  - pdf: invoice.pdf
  - read: invoice.pdf
    as: invoice
  - set: {row: {id: '${{ match(vars.invoice.text, "Счёт ([0-9]+)") }}', total: '${{ number(match(vars.invoice.pages[1], "Total: (.*)")) }}'}}
  - write: {path: paid.xlsx, rows: "${{ [vars.row] }}", append: true}
  - write: {path: paid.xlsx, rows: [{id: =A1, total: 2}], append: true}
  - read: paid.xlsx
    as: paid
  - read: ${{ text("i") }}
outputs: {page: "${{ vars.invoice.pages[0] }}", rows: "${{ vars.paid.rows }}"}`).Fails("would leave the folder")
	expectOutputs(t, outcome, `{"page":"Rechnung für Ölçer, Счёт 007\nBlue widget 2 10.00","rows":[{"id":"007","total":"1020.5"},{"id":"=A1","total":"2"}]}`)
}

func TestAPauseGoesOnOnlyWithApproval(t *testing.T) {
	t.Parallel()
	p := flowtest.NewProject(t, flowtest.Serve(t, flowtest.Pages{"/": `<p id=captcha>Prove it</p>`}))
	p.Env["PASSWORD"] = password
	p.Run(`steps: [goto: /, pause: {message: Solve it, until: 'visible("#captcha")'}, pause: {message: Solve it, until: 'visible("#done")'}]`).
		Fails("nobody is there")

	asked := make(chan result.Pause, 10)
	p.Options.OnPause = func(ctx context.Context, pause result.Pause) (bool, error) {
		asked <- pause
		switch pause.Message {
		case "late":
			<-ctx.Done()
		case "stuck":
			<-t.Context().Done()
		}
		return pause.Message != "no", nil
	}
	outcome := p.Run(`
secrets: {password: {env: PASSWORD}}
steps:
  - goto: /
  - pause: Use ${{ secrets.password }}?
  - {pause: "no", continue_on_error: true}
  - {pause: {message: late, timeout: 50ms}, continue_on_error: true}
  - {pause: stuck, timeout: 50ms, continue_on_error: true}
  - {pause: {message: approved too soon, timeout: 1m, until: 'visible("#done")'}, timeout: 1s, continue_on_error: true}
  - script: "() => { setTimeout(() => captcha.remove(), 1000) }"
  - {pause: stuck, until: 'not visible("#captcha")'}`).Fails("declined")
	var ends []string
	for _, step := range outcome.Steps {
		if step.Error != nil {
			ends = append(ends, strings.TrimPrefix(step.Error.Message, "pause failed: "))
		} else {
			ends = append(ends, string(step.Status))
		}
	}
	const silence = "nobody answered in 50ms"
	if got, want := strings.Join(ends, "|"), "passed|passed|it was declined|"+silence+"|"+silence+`|visible("#done") did not hold in 1s|passed|passed`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	first := <-asked
	if _, err := os.Stat(filepath.Join(outcome.Out, first.Screenshot)); err != nil || !strings.HasSuffix(first.Screenshot, ".png") || first.Message != "Use ***?" {
		t.Errorf("%+v, %v", first, err)
	}
}

func TestAProgramKeepsItsOwnVerbsAndAFlowItsNames(t *testing.T) {
	t.Parallel()
	p := flowtest.NewProject(t, nil)
	own := func(context.Context, steps.Env) (any, error) { return "own", nil }
	p.Options.Verbs = []steps.Verb{
		{Def: spec.VerbDef{Name: "mail", Result: "a word"}, Run: own},
		{Def: spec.VerbDef{Name: "read", Result: "a word", Fields: []spec.Field{{Name: "pause", Place: spec.Beside}}}, Run: own},
	}
	expectOutputs(t, p.Run(`
inputs: {mailbox: {default: a}, notify: {default: b}}
steps:
  - {mail: , as: mail, id: mail}
  - {read: , as: read, pause: short}
  - set: {pause: c}
outputs: {notify: "${{ [vars.mail, vars.read, vars.pause, inputs.mailbox, inputs.notify] }}"}`).Passes(), `{"notify":["own","own","c","a","b"]}`)
}

func TestARunNotifiesOfItsPauseItsEndAndItsRefusal(t *testing.T) {
	t.Parallel()
	site, messages := flowtest.Serve(t, nil), make(chan string, 10)
	site.Handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		messages <- string(body)
	})
	site.Handle("/gone", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	expect := func(want string) {
		if got := <-messages; !strings.Contains(got, want) || strings.Contains(got, password) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	p := flowtest.NewProject(t, site)
	p.Env = map[string]string{"HOOK": site.URL + "/hook", "GONE": site.URL + "/gone", "PASSWORD": password}
	p.Write("rpa.yaml", "notify: [{on: [failure, pause], slack: {env: HOOK}}, {on: always, teams: {env: GONE}}]")
	p.Write("rows.csv", "id\na\nb\nc\n")
	p.Options.OnPause = func(context.Context, result.Pause) (bool, error) {
		expect("flow, row 1 (a), paused: Go?")
		return true, nil
	}
	p.Run(`
inputs: {id: {}}
data: {file: rows.csv, key: id}
secrets: {password: {env: PASSWORD}}
steps: [{pause: "Go?", if: inputs.id == "a"}, {fail: "no ${{ secrets.password }}", if: inputs.id != "a"}]`).Passes()
	expect(`flow: 2 failed, 1 passed\nflow, row 2 (b), failed: no ***`)

	delete(p.Env, "PASSWORD")
	request := runner.Request{Dir: p.Dir, Paths: []string{"flow.yaml"}, Getenv: func(name string) string { return p.Env[name] }}
	if _, err := flowtest.NewRunner(t).Run(t.Context(), request); err == nil {
		t.Fatal("it ran without its secret")
	}
	if expect("nothing ran"); len(messages) > 0 {
		t.Error("one more message:", <-messages)
	}
}
