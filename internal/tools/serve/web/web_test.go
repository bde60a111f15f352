package web_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/serve"
	"github.com/rpa/rpa/internal/tools/serve/web"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/steps"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

const token = "the-token-of-this-test"

const copyLink = `<p><a href=/ download=march.html>Copy</a>`

// office is a real server over testdata/flows, the site that those flows work on, and a person's browser.
type office struct {
	*testing.T
	options serve.Options
	site    *flowtest.Site
	page    *runner.Page
	url     string
	stop    func()

	mutex sync.Mutex
	paid  []string
}

func newOffice(t *testing.T, device string) *office {
	o := &office{T: t, site: flowtest.Serve(t, flowtest.Pages{
		"/":          `<form method=post action=/pay><label>Invoice <input name=invoice></label><button>Pay</button></form>`,
		"/statement": `<h1>Statements</h1><button id=show>Show the statement</button>` + copyLink,
	})}
	o.site.Handle("/pay", func(w http.ResponseWriter, r *http.Request) {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		invoice, answer := r.FormValue("invoice"), "Paid"
		if strings.HasPrefix(invoice, "slow") && !slices.Contains(o.paid, invoice) {
			answer = "Gateway timeout"
		}
		o.paid = append(o.paid, invoice)
		flowtest.WritePage(w, http.StatusOK, "<h1>"+answer+"</h1>")
	})
	o.options = serve.Options{
		Dir: t.TempDir(), Data: t.TempDir(), Listen: "127.0.0.1:0", Token: token, Workers: 2, MaxQueued: 100, Log: io.Discard,
		Runner: flowtest.NewRunner(t), Verbs: steps.Defs(steps.Builtins()),
		Request: runner.Request{BaseURL: o.site.URL, Getenv: func(string) string { return "" }},
	}
	if err := os.CopyFS(o.options.Dir, os.DirFS("testdata/flows")); err != nil {
		t.Fatal(err)
	}
	o.start()
	var err error
	if o.page, err = flowtest.NewRunner(t).Open(t.Context(), runner.Request{Dir: t.TempDir(), BaseURL: o.url, Device: device, Timeout: time.Minute, Fallback: "off"}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { o.page.Close() })
	return o
}

// start takes the same port again after stop.
func (o *office) start() {
	server, err := serve.Open(o.options)
	if err != nil {
		o.Fatal(err)
	}
	ctx, cancel := context.WithCancel(o.Context())
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(ctx) }()
	o.url, o.options.Listen = server.URL, strings.TrimPrefix(server.URL, "http://")
	o.stop = sync.OnceFunc(func() {
		if cancel(); <-ended != nil {
			o.Error("the server broke down")
		}
	})
	o.Cleanup(o.stop)
}

// do runs a list of steps in the person's browser.
func (o *office) do(list string) {
	o.Helper()
	var nodes []yaml.Node
	if err := yaml.Unmarshal([]byte(list), &nodes); err != nil {
		o.Fatal(err)
	}
	for _, node := range nodes {
		step, _ := yaml.Marshal(&node)
		if err := o.page.Step(o.Context(), string(step)); err != nil {
			shown, _ := o.page.Eval(o.Context(), `text("main")`)
			o.Fatalf("%s%v\nThe page shows %s", step, err, shown)
		}
	}
}

// looksRight checks the screen that is shown.
func (o *office) looksRight() {
	o.Helper()
	o.do(`
- a11y:
- script: document.documentElement.scrollWidth - document.documentElement.clientWidth
  as: overflow
- assert: vars.overflow == 0 and len(page.errors) == 0 and not visible("main img[src=x]")`)
}

func (o *office) expectPaid(want ...string) {
	o.Helper()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !slices.Equal(o.paid, want) {
		o.Fatalf("the site got %q, want %q", o.paid, want)
	}
}

func (o *office) write(name, content string) string {
	path := filepath.Join(o.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		o.Fatal(err)
	}
	return path
}

// startRun is another caller's doing.
func (o *office) startRun(flow, inputs string) {
	o.Helper()
	o.do(fmt.Sprintf(`- request: {method: POST, url: /api/v1/runs, json: {flow: %s, inputs: %s}}`, flow, inputs))
}

func TestAPaymentIsStartedOnceAndApprovedOnAPhone(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "iPhone 12")
	o.do(`
- goto: "/#/flows/pay.yaml"
- fill: {label: Token, value: wrong}
- press: Enter
- wait: {text: That token is not right}`)
	o.looksRight()
	o.do(`
- fill: {label: Token, value: ` + token + `}
- press: Enter
- fill: {label: Invoice number, value: "<img src=x>"}
- fill: {label: Amount, value: 12 euros}
- click: {role: button, name: Start}
- assert: 'text("form [role=alert]") contains ''Amount: "12 euros" is not a number'''`)
	o.looksRight()
	// The server takes the first request, and its answer is lost.
	o.do(`
- fill: {label: Amount, value: "12.5"}
- fill: {label: Copy to, value: "ann\n\n bob "}
- fill: {label: Pin, value: pin-4711}
- script: "() => { const real = fetch; window.fetch = (url, how) => how.method !== 'POST' ? real(url, how) : (window.fetch = real, real(url, how).then(() => Promise.reject(new TypeError()))) }"
- click: {role: button, name: Start}
- wait: {text: The server did not answer}
- click: {role: button, name: Start, count: 2}
- assert: text(".question") == 'Pay 12.5 for <img src=x>, with copies to ann and bob?'
- wait: {text: Filling in “Invoice”}
- script: document.querySelector(".picture img").decode()
- assert: not (text("main") contains "pin-4711")`)
	o.looksRight()

	o.stop()
	o.do(`- wait: {text: The server does not answer}`)
	o.start()
	o.do(`
- assert: text("main [role=status]") == "Cut off" and not visible("#outage .note") and text("nav .count") == "1"
- fill: {label: Pin, value: pin-4711}
- click: {role: button, name: Resume}
- wait: .question
- click: {role: link, name: To do}
- wait: {role: heading, name: To do}
- assert: enabled("button.main")
- focus: button.main`)
	o.expectPaid()
	o.looksRight()
	// The list changes while the button has the focus.
	o.startRun("ask.yaml", "{}")
	o.do(`
- assert: elements(".question") == 2 and elements("button[aria-disabled=true]") == 0
- press: Enter
- assert: texts(".question") == ["Go on?"]
- click: {role: button, name: Decline}
- wait: {text: Nothing needs you now}
- click: {role: link, name: History}
- assert: texts("main .tone") == ["Failed", "Passed"]
- click: {role: link, name: Pay an invoice}
- assert: text("main") contains "9007199254740993" and text("main") contains "Approved by"
- click: {role: link, name: Start a new run}
- fill: {label: Invoice number, value: "<img src=x>"}
- fill: {label: Amount, value: "12.5"}
- fill: {label: Copy to, value: '["ann", "bob"]'}
- click: {role: button, name: Start}
- assert: text("main [role=status]") == "Skipped" and text("main") contains "Nothing was sent"`)
	o.expectPaid("<img src=x>")
}

func TestATablesRowsInDoubtAreSettled(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "")
	o.do(fmt.Sprintf(`
- goto: "/?token=%s#/flows/orders.yaml"
- assert: text("form") contains "reads the columns Order. Download"
- upload: {label: Table, files: %q}
- click: {role: button, name: Start}
- assert: text("form [role=alert]") contains "is also that of row 1"
- upload: {label: Table, files: %q}
- click: {role: button, name: Start}
- wait: {text: "4 rows: 3 in doubt, 1 passed"}
- check: {label: It went through, within: {role: group, name: slow-1}}
- check: {label: It did not go through, within: {role: group, name: slow-2}}`,
		token, o.write("twice.csv", "Order\nA\nA\n"), o.write("week 12.csv", "\ufeffOrder\r\nA\r\nslow-1\r\nslow-2\r\nslow-3\r\n")))
	o.looksRight()
	// The choices outlast a redraw, which the new count on the tab shows to have happened.
	o.startRun("ask.yaml", "{}")
	o.do(`
- assert: text("nav .count") == "2"
- click: {role: button, name: Save and resume, count: 2}
- assert: text("main") contains "attempt 2" and texts("legend") == ["Row 4 (slow-3)"]
- assert: 'checked({label: "I do not know yet"})'
- download: {role: link, name: Download the rows}
  as: rows
- read: ${{ vars.rows.path }}
  as: table
- assert: len(vars.table.rows) == 4
- click: {role: link, name: To do}
- assert: texts("h2") == ["Waiting for approval", "In doubt"]
- click: {role: link, name: Ask}
- dialog: accept
- click: {role: button, name: Cancel the run}
- assert: text("main [role=status]") == "Cancelled"`)
	o.expectPaid("A", "slow-1", "slow-2", "slow-3", "slow-2")

	// With no key, a row's number is not the one that a spreadsheet shows.
	keyed, _ := os.ReadFile(filepath.Join(o.options.Dir, "orders.yaml"))
	if err := os.WriteFile(filepath.Join(o.options.Dir, "keyless.yaml"), []byte(strings.Replace(string(keyed), ", key: Order", "", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	o.do(fmt.Sprintf(`
- goto: "/#/flows/keyless.yaml"
- upload: {label: Table, files: %q}
- click: {role: button, name: Start}
- assert: text("fieldset") contains "row 1 (line 3)" and texts("fieldset dd") == ["slow-4"]`, o.write("titled.csv", "\nOrder\nslow-4\n")))
}

func TestFlowsHealsAndHistory(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "")
	o.do(`
- goto: /?token=` + token + `
- assert: text("main") contains "0 6 29 2 * (Europe/Berlin time)" and text("main") contains "Next run"
- assert: 'text(".note") contains "clik" and not visible({role: "link", name: "Run broken"})'`)
	o.looksRight()
	o.do(`
- assert: elements("main .note") == 1
- click: {role: link, name: See 2 more mistakes}
- assert: elements("main .note") == 3
- back
- click: {role: link, name: Run Statement}
- click: {role: button, name: Start}
- assert: text("main [role=status]") == "Passed" and text("dd a") == "downloads/march.html"`)
	o.site.Set("/statement", `<h1>Statements</h1><button id=open>Show the statement</button>`+copyLink)
	o.do(`
- click: {role: link, name: Start a new run}
- click: {role: button, name: Start}
- click: {role: link, name: Review the heals}
- wait: {role: button, name: Accept 1 heal}`)
	o.looksRight()
	o.do(`
- click: {role: button, name: Accept 1 heal}
- wait: {text: There is nothing to review}`)
	if flow, _ := os.ReadFile(filepath.Join(o.options.Dir, "statement.yaml")); strings.Contains(string(flow), "#show") {
		t.Errorf("the heal is not in the flow:\n%s", flow)
	}

	// These end at once for want of a secret, and so fill the history without a page each.
	for n := range 25 {
		o.startRun("secret.yaml", fmt.Sprintf("{reference: ref-%02d}", n))
	}
	o.do(`
- click: {role: link, name: History}
- assert: elements("main li") == 25 and elements("main .tone.error") == 25
- click: {role: link, name: Older runs}
- assert: texts("main .title") == ["Statement", "Statement"]
- type: {role: searchbox, value: ref-}
- assert: elements("main li") == 25
- press: "0"
- press: "7"
- assert: elements("main li") == 1 and text("main li") contains "ref-07"`)
	o.looksRight()
	o.do(`
- reload
- assert: value("input") == "ref-07" and elements("main li") == 1
- select: {label: Status, option: Passed}
- wait: {text: No run matches}
- goto: "/#/runs/gone%"
- wait: {role: heading, name: This cannot be shown}
- script: {run: "crons => crons.map((cron) => scheduleText({ cron, timezone: 'UTC' }))", args: ["*/5 * * * *", "0 6 * * 1-5", "30 6,18 * * SAT,0", "0 0 1 * *", "0 0 13 * 5", "@daily"]}
  as: words
- assert: vars.words == ["Every 5 minutes", "Monday to Friday at 06:00 (UTC time)", "Saturday, Sunday at 06:30, 18:30 (UTC time)", "On day 1 of each month at 00:00 (UTC time)", "On the schedule 0 0 13 * 5 (UTC time)", "Daily (UTC time)"]`)

	o.stop()
	o.options.Token = "another-token"
	o.start()
	o.do(`- wait: {role: heading, name: Sign in}`)
}

func TestARejectedHealIsNotMadeAgain(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "")
	const runIt = `
- goto: "/#/flows/statement.yaml"
- click: {role: button, name: Start}
- assert: text("main [role=status]") == `
	o.do(`- goto: /?token=` + token + runIt + `"Passed"`)
	o.site.Set("/statement", `<h1>Statements</h1><button id=open onclick="hit('opened')">Show the statement</button>`+copyLink)
	o.do(runIt + `"Passed"
- click: {role: link, name: Review the heals}
- assert: text("nav .count") == "1" and elements("button[aria-disabled=true]") == 0
- click: {role: button, name: Reject}
- wait: {text: rpa will not make this heal again}
- assert: text("main") contains "There is nothing to review" and not visible("nav .count")` + runIt + `"Failed"
- click: summary
- assert: text("details") contains "this heal was rejected"`)
	o.site.ExpectHits(t, "opened")
	if flow, _ := os.ReadFile(filepath.Join(o.options.Dir, "statement.yaml")); !strings.Contains(string(flow), "#show") {
		t.Errorf("the flow has changed:\n%s", flow)
	}
}

func TestThePageHasEveryScriptAndAllowsNoOther(t *testing.T) {
	answer := httptest.NewRecorder()
	web.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
	scripts, _ := filepath.Glob("page/*.js")
	for _, name := range scripts {
		if source, err := os.ReadFile(name); err != nil || !strings.Contains(answer.Body.String(), string(source)) {
			t.Errorf("%s is not in the page: add it to scriptOrder", name)
		}
	}
	policy := answer.Header().Get("Content-Security-Policy")
	if len(scripts) == 0 || !strings.HasPrefix(policy, "default-src 'none'; script-src 'sha256-") || strings.Contains(policy, "unsafe") || strings.Contains(policy, "http") {
		t.Errorf("%d scripts have the policy %s", len(scripts), policy)
	}
}
