package mcp_test

import (
	"bytes"
	"fmt"
	"image/png"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/mcp"
)

const (
	loginPage = `<h1>Log in</h1><a href="/help">Help</a>
<label>User <input></label><label>Password <input id=pw type=password></label>
<button id=enter onclick="if (pw.value == '` + password + `') location = '/orders'">Log in</button>`
	ordersPage = `<h1>Orders</h1><button onclick="confirm('Sure?')">Purge</button>
<table><tr><td>PO-1<td><button onclick="done(1)">Approve</button><tr><td>PO-2<td><button onclick="done(2)">Approve</button></table>
<p role=status id=note></p><script>function done(n) { hit('approved ' + n); note.textContent = 'Approved PO-' + n }</script>`
)

func TestAnAgentWritesAndMendsAFlow(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/login": loginPage, "/help": "<h1>Help</h1>", "/orders": ordersPage})
	a := connect(t, mcp.Options{Dir: t.TempDir(), Origins: []string{site.URL}, Secrets: []string{"PASSWORD"}}, nil)
	const flow = "flows/approve.yaml"

	a.call("open", args{"url": site.URL + "/login", "flow": flow, "inputs": args{"order": "PO-2"}},
		"${{ secrets.PASSWORD }}", "Step 1 passed: goto: /login", "textbox {label: User}", "{role: button, name: Log in, exact: true}")
	a.step("- click: {role: link, name: Help}\n- back", "Step 3 passed")
	a.step("- click: {role: button, name: Enter}\n  timeout: 200ms\n- reload", "with no effect, and is not kept", "Not tried: the 1 after it")
	a.step("- reload\n- clik: x", "Nothing was done", "did you mean click?")
	a.step(`fill: {label: Password, value: "${{ secrets.PASSWORD }}"}`, "Step 4 passed", "New or changed", `= "***"`, "!label: User")
	a.step("click: '#enter'\nuntil: page.url contains \"/home\"\ntimeout: 2s", "Step 5 acted, but its until failed", "{role: button, name: Approve, exact: true, within: {role: row, has_text: PO-2}}")
	a.step("click: {role: button, name: Purge}", "Step 6 failed after it had acted")
	a.step(`
  - for_each: ["${{ inputs.order }}"]
    as: order
    steps:
      - click: {role: button, name: Approve, within: {role: row, has_text: "${{ vars.order }}"}}
  - extract: {role: status}   # for the log
    as: note
  - assert: vars.note == "Approved " + inputs.order`, "Step 9 passed", `vars.note = "Approved PO-2"`)

	a.call("save", args{"drop": []int{2, 3}}, "nothing was saved", "click: {role: button, name: Purge}", "drop: [2,3,6]")
	a.call("save", args{"drop": []int{2, 3, 5, 6}}, "step 7 was tried at "+site.URL+"/orders, but without the dropped steps it begins at "+site.URL+"/login")
	a.call("save", args{"drop": []int{2, 3, 6}, "name": "Approve an order"}, "Saved "+flow, "!Warning")
	want := `name: Approve an order
base_url: ` + site.URL + `
inputs:
  order: {default: "PO-2"}
secrets:
  PASSWORD: {env: PASSWORD}
steps:
  - goto: /login
  - fill: {label: Password, value: "${{ secrets.PASSWORD }}"}
  - click: '#enter'
    timeout: 2s
  - for_each: ["${{ inputs.order }}"]
    as: order
    steps:
      - click: {role: button, name: Approve, within: {role: row, has_text: "${{ vars.order }}"}}
  - extract: {role: status}   # for the log
    as: note
  - assert: vars.note == "Approved " + inputs.order
`
	if got := a.read(flow); got != want {
		t.Fatalf("got\n%s", got)
	}
	a.call("save", args{"flow": "tidy.yaml", "drop": []int{2, 3, 6}, "finally": []int{7}}, "step 8 follows")
	a.call("save", args{"flow": "tidy.yaml", "drop": []int{2, 3, 6}, "finally": []int{8, 9}}, "15| finally:\n 16|   - extract")
	a.call("save", args{"flow": "tidy.yaml", "lines": "7", "yaml": "goto: /help"}, "7|   - goto: /help", "gone:\n  - goto: /login")
	a.call("close", nil, "Closed p1")

	// The flow has never run, so only the fingerprint from the trial can heal this.
	site.Set("/login", strings.Replace(loginPage, "id=enter", "id=submit", 1))
	a.call("run", args{"flow": flow, "inputs": args{"order": "PO-1"}}, "status is passed", "line 10: healed")
	site.ExpectHits(t, "approved 2", "approved 1")

	site.Set("/login", strings.Replace(loginPage, `<button id=enter`, `<button>Log out</button><button id=go`, 1)+"<script>go.textContent = 'Continue'</script>")
	a.call("run", args{"flow": flow, "picture": true}, "status is failed", flow+":10:", "The page when line 10 failed", "{role: button, name: Continue, exact: true}")
	if len(a.last.Content) != 2 || a.last.IsError {
		t.Errorf("a failed run gave %+v", a.last)
	}
	a.call("open", args{"flow": flow}, " 10|   - click: '#enter'", "Stopped at line 10")
	a.step("click: {role: button, name: Continue}", "Step 1 passed")
	a.call("save", nil, "give lines")
	a.call("save", args{"lines": "10"}, "Saved")
	if got := a.read(flow); got != strings.Replace(want, "'#enter'\n    timeout: 2s", "{role: button, name: Continue}", 1) {
		t.Fatalf("got\n%s", got)
	}
	a.call("run", args{"flow": "flows"}, "status is passed", "!healed")

	// Playing has no journal, so it sends nothing that is marked once.
	approved := site.Hits()
	a.call("open", args{"flow": flow, "stop_at": 14}, "Stopped before line 13.", `heading "Orders"`)
	a.call("save", args{"flow": "once.yaml", "yaml": "steps:\n  - goto: " + site.URL + "/orders\n  - click: {text: Approve, nth: 0}\n    once: true"}, "Saved")
	a.call("open", args{"flow": "once.yaml"}, "Stopped before line 3, which has a step that is marked once")
	site.ExpectHits(t, approved...)
}

func TestEveryTargetOfTheOutlineFindsItsOwnControl(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	const report = `<script>addEventListener('mouseover', e => { const n = e.composedPath().find(at => at.dataset?.n)?.dataset.n; if (n) hit(n) })</script>`
	var rows strings.Builder
	for i := range 300 {
		fmt.Fprintf(&rows, "<tr><td>Order %d.<td>%s<td><button>Open</button>", i, strings.Repeat("words ", 5))
	}
	site := flowtest.Serve(t, flowtest.Pages{
		"/": report + `<nav>Home</nav><button data-n=2>Save</button><button data-n=3>Save draft</button><button data-n=4>Sure? {a, b}: "c" #1</button>
<button data-n=5>${{ secrets.PASSWORD }}</button><a data-n=6 href=/x>/^a/</a><button data-n=7>true</button>
<button data-n=8><i class=icon-trash>&nbsp;</i></button><span data-n=9 style="cursor: pointer">Today</span>
<table><tr><td>Ann<td><button data-n=10>Edit</button><tr><td>Anna<td><button data-n=11>Edit</button></table>
<ul><li>Twin <input data-n=12 type=checkbox><li>Twin <input data-n=13 type=checkbox></ul>
<select data-n=14 aria-label=Country><option>Norway<option>Peru</select>
<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = '<button data-n=15>In shadow</button>'</script>
<label data-n=16><input type=checkbox style="width: 0; height: 0; margin: 0; opacity: 0"><b>Styled</b></label>
<section id=frames><iframe src="/frame?17"></iframe><iframe src="/frame?18"></iframe></section>
<div role=dialog aria-label=Draft><button data-n=1>Save</button></div>`,
		"/report": `<nav>Home</nav><ul class=messages><li>It was <b>saved</b>.</ul>
<table class=live><tr><td class="col code">200<td class=col>Real</table><table><tr><td class="col code">200<td class=col>Documented</table>
<table><tr><td>Al<td class=mail>al@example.com<tr><td>Bo<td class=mail>bo@example.com</table><select><option>Closed</select>
<label for=rights>Available rights Choose some by selecting them, and then press the arrow button.</label>
<select id=rights multiple><option>Users | add user<option>Users | view user</select>`,
		"/frame": report + `<button>Save</button><script>document.querySelector('button').dataset.n = location.search.slice(1)</script>`,
		"/long":  "<p style='font: 60px sans-serif; margin: 0; position: fixed; top: 0; left: 0'>" + password + "</p><table>" + rows.String() + "</table>" + strings.Repeat("<p>"+strings.Repeat("prose ", 100), 300),
	})
	a := connect(t, mcp.Options{Dir: t.TempDir(), Origins: []string{site.URL}, Secrets: []string{"PASSWORD"}}, nil)
	a.call("open", args{"url": "/"})
	outline := a.call("observe", nil, `options: "Norway", "Peru"`, `row "Anna"`, "!no target")
	var steps, want []string
	for i, found := range regexp.MustCompile(`(?m)\{(?:role|selector|label|text): .*\}`).FindAllString(outline, -1) {
		steps, want = append(steps, "- hover: "+found), append(want, fmt.Sprint(i+1))
	}
	a.step(strings.Join(steps, "\n"), "Step 19 passed")
	site.ExpectHits(t, want...)
	a.call("observe", args{"scope": "{role: dialog}"}, "within: {role: dialog, name: Draft}", "!Edit")
	if text := a.call("observe", args{"scope": "#frames"}, "!Edit"); strings.Count(text, "frame:") != 2 {
		t.Errorf("the scope lacks its frames:\n%s", text)
	}
	a.call("observe", args{"scope": "button"}, "matches")
	a.call("observe", args{"expression": `texts("td")`}, `["Ann","Edit","Anna","Edit"]`)

	a.step("goto: /report", "[as on the page before]", "!Home")
	a.call("observe", args{"search": "saved"}, `text "It was saved." {selector: ul.messages li}`)
	a.call("observe", args{"scope": ".live"}, `cell "200" {selector: table.live td.code}`)
	a.call("observe", args{"search": "bo@"}, `{selector: td.mail, within: {role: row, has_text: Bo}}`)
	a.call("observe", args{"search": "view user"}, `{role: listbox, name: Available rights}`, `options: "Users | view user" and 1 more`)
	a.call("observe", args{"expression": `texts("option")`}, `["Users | add user","Users | view user"]`)

	if text := a.step("goto: /long", "292 more rows", "(cut:"); len(text) > 7500 {
		t.Errorf("a step's answer has %d bytes", len(text))
	}
	a.call("observe", args{"search": "order 177."}, "{role: button, name: Open, exact: true, within: {role: row, has_text: Order 177.}}", `| words words words words words" {role: row, has_text: Order 177.}`, "!Order 176")
	a.call("observe", args{"search": password[:9]}, "Nothing that is shown")
	a.call("observe", args{"from": 300}, "prose", "!Order")
	a.call("observe", args{"expression": `text("body")`, "picture": true}, "*** Order 0.", "(cut)")
	picture, err := png.Decode(bytes.NewReader(a.last.Content[1].(*sdk.ImageContent).Data))
	if err != nil {
		t.Fatal(err)
	}
	for x := 5; x < 400; x++ {
		if r, _, _, _ := picture.At(x, 40).RGBA(); r>>8 != 0x33 {
			t.Fatalf("the secret is not painted over at %d", x)
		}
	}
}

func TestReferenceAndToolsNeedNoBrowser(t *testing.T) {
	a := connect(t, mcp.Options{Dir: t.TempDir()}, nil)
	tools, err := a.session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != "close observe open reference run save step validate" {
		t.Error(got)
	}
	a.call("reference", nil, "- fill: {label:", "- use:", "expressions")
	a.call("reference", args{"topic": "Select"}, "`option`", "!### press")
	a.call("reference", args{"topic": "targets"}, "`within`", "exactly one visible match")
	a.call("reference", args{"topic": "until"}, "| `until`")
	a.call("reference", args{"topic": "elements()"}, "`elements(t)`")
	a.call("reference", args{"topic": "clik"}, "did you mean click?")
	a.step("back", "call open first")
	a.call("open", args{"url": "http://127.0.0.1:1/"}, "allowed: none", "--allow-origin http://127.0.0.1:1")

	writeFiles(t, a.dir, map[string]string{"compose.yaml": "services: {}\n", "old.yaml": "steps: [back]\n"})
	a.call("save", args{"flow": "new.yaml", "yaml": "steps: [bak]"}, "Nothing was saved", "new.yaml:1:9")
	a.call("save", args{"flow": "compose.yaml", "yaml": "steps: [back]", "overwrite": true}, "is not a flow")
	a.call("save", args{"flow": "old.yaml", "yaml": "steps: [reload]"}, "exists already")
	a.call("validate", args{"flow": "old.yaml"}, "1| steps: [back]", "valid: old.yaml")
	a.call("save", args{"flow": "old.yaml", "yaml": "steps: [reload]", "overwrite": true}, "Saved")
	a.call("validate", nil, "valid: old.yaml", "!new.yaml", "!compose")
	a.call("save", args{"flow": "old.yaml", "yaml": "steps:\n  - assert: 1 < 2"}, "!Warning")
	a.call("save", args{"flow": "old.yaml", "lines": "2", "yaml": "assert: 2 < 3"}, "Saved", "!Warning")
	a.call("save", args{"flow": "old.yaml", "lines": "2", "yaml": "log: fine"}, "lost 1 of its checks")
}

func TestATargetOfTheOutlineDoesNotFollowItsControlIntoAnother(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	const controls = `<button onclick="hit(innerText)">Run%[1]s</button> <a href=# onclick="hit(innerText)">Delete%[1]s</a> <a href=#>Inbox</a>`
	site := flowtest.Serve(t, flowtest.Pages{"/": fmt.Sprintf(controls, "")})
	a := connect(t, mcp.Options{Dir: t.TempDir(), Origins: []string{site.URL}}, nil)
	targets := regexp.MustCompile(`\{role: .*\}`).FindAllString(a.call("open", args{"url": "/"}, "{role: link, name: Inbox}"), -1)
	site.Set("/", fmt.Sprintf(controls, " payroll"))
	a.step("reload")
	for _, target := range targets[:2] {
		a.step("click: "+target+"\ntimeout: 200ms", "Failed, with no effect")
	}
	site.ExpectHits(t)
}

func TestAStepShowsADialogThatOpensLate(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<button onclick="setTimeout(() => late.show(), 250)">Rename</button><dialog id=late><label>New name <input></label></dialog>`})
	a := connect(t, mcp.Options{Dir: t.TempDir(), Origins: []string{site.URL}}, nil)
	a.call("open", args{"url": "/"})
	a.step("click: button", "{label: New name}")
}
