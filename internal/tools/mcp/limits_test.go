package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/mcp"
)

const (
	outside = "outside the project's folder"
	private = "hidden or holds secrets"
)

// confinedProject makes a project with links to a folder beside it. That folder must end as it began.
func confinedProject(t *testing.T, settings string) (dir, beside string) {
	root := t.TempDir()
	dir, beside = filepath.Join(root, "project"), filepath.Join(root, "beside")
	writeFiles(t, root, map[string]string{
		"beside/note.txt": otherSecret, "beside/flow.yaml": "steps: [" + otherSecret + "]", "beside/rows.csv": "a\n" + otherSecret, "beside/inner/x": "",
		"project/.env": "OTHER=" + otherSecret, "project/token.txt": otherSecret, "project/key.txt": otherSecret, "project/vars": otherSecret, "project/plain.txt": "plain",
		"project/rpa.yaml":      settings + "secrets:\n  token: {file: token.txt}\n  other: {env: OTHER}\n  pin: {env: PIN, origins: ['https://bank.example.com']}\n",
		"project/keyed.yaml":    "secrets: {key: {file: key.txt}}\nsteps: [back]",
		"project/sub/rpa.yaml":  "extends: ../../beside/flow.yaml",
		"project/sub/flow.yaml": "steps: [back]",
	})
	for link, target := range map[string]string{
		"out": beside, "deep": filepath.Join(beside, "inner"), "dangling.csv": filepath.Join(beside, "new.csv"), "env.txt": ".env",
		"linked.yaml": filepath.Join(beside, "flow.yaml"), "locked.yaml.lock": filepath.Join(beside, "note.txt"), "downloads": beside,
		"flow.yaml-snapshots": beside,
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		if entries, _ := os.ReadDir(beside); len(entries) != 4 {
			t.Errorf("files were made outside: %v", entries)
		}
	})
	return dir, beside
}

func TestFlowsCannotNameFilesOutside(t *testing.T) {
	dir, beside := confinedProject(t, "")
	a := connect(t, mcp.Options{Dir: dir}, nil)
	for text, want := range map[string]string{
		"steps: [{use: ../beside/flow.yaml}]":                          outside,
		"steps: [{use: .env}]":                                         private,
		"steps: [{use: token.txt}]":                                    private,
		"steps: [{use: key.txt}]":                                      private,
		"session: out/flow.yaml\nsteps: [back]":                        outside,
		"steps: [{tab: {open: /, session: linked.yaml}}]":              outside,
		"inputs: {a: {}}\ndata: ../beside/rows.csv\nsteps: [back]":     outside,
		"steps: [{use: '" + filepath.Join(beside, "flow.yaml") + "'}]": outside,
		"steps: [{use: sub/flow.yaml}]":                                outside,
	} {
		a.call("save", args{"flow": "new.yaml", "yaml": text}, want)
		writeFiles(t, dir, map[string]string{"written.yaml": text})
		for _, tool := range []string{"validate", "run", "open"} {
			a.call(tool, args{"flow": "written.yaml"}, want)
		}
	}
	for path, want := range map[string]string{
		"../beside/new.yaml": outside, "out/new.yaml": outside, "linked.yaml": outside, "locked.yaml": "", "RPA.yaml": "only a person", "sub/rpa.yml": "only a person",
		".github/workflows/x.yml": private, ".mcp.json": private, "package.json": "not the path of a flow",
	} {
		if a.call("save", args{"flow": path, "yaml": "steps: [back]", "overwrite": true}, want); !a.last.IsError {
			t.Errorf("%s was saved", path)
		}
	}
	a.call("validate", args{"flow": ".."}, outside)
	a.call("validate", args{"flow": ".env"}, private)
	a.call("validate", nil, "linked.yaml leads "+outside)
	for text, want := range map[string]string{"{env: OTHER}": "--allow-secret OTHER", "{file: token.txt}": "is not allowed", "{file: ../beside/note.txt}": "is not allowed"} {
		a.call("save", args{"flow": "secret.yaml", "yaml": "secrets: {PASSWORD: " + text + "}\nsteps: [{log: '${{ secrets.PASSWORD }}'}]"}, "Saved")
		a.call("run", args{"flow": "secret.yaml"}, want)
	}
}

func TestStepsAndRunsStayWithinTheLimits(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	var reached atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer other.Close()
	site := flowtest.Serve(t, flowtest.Pages{
		"/": strings.ReplaceAll(`<a href=OTHER>Link</a> <a href=OTHER target=_blank>Popup</a> <a href=/away>Redirect</a> <a href=/ download=a.txt>File</a>
<form method=post action=OTHER><button>Post</button></form><input id=text><input id=file type=file>`, "OTHER", other.URL),
		"/embeds": strings.ReplaceAll(`<img src=OTHER><iframe src=OTHER></iframe><script src=OTHER></script><script>
const worker = new Worker(URL.createObjectURL(new Blob(["fetch('OTHER').catch(() => postMessage(0))"])))
navigator.sendBeacon('OTHER')
const service = navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready)
Promise.all([service, fetch('/away').catch(() => {}), new Promise(done => worker.onmessage = done)]).then(() => document.title = 'done')</script>`, "OTHER", other.URL),
	})
	site.Handle("/service.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `oninstall = event => event.waitUntil(fetch('`+other.URL+`').catch(() => {}))`)
	})
	site.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) })
	dir, beside := confinedProject(t, "base_url: "+site.URL+"\n")
	a := connect(t, mcp.Options{Dir: dir, Secrets: []string{"PASSWORD", "PIN"}, EnvFiles: []string{filepath.Join(dir, "vars")}},
		map[string]string{"PIN": "pin-4711", "HOOK": other.URL, "OPENAI_BASE_URL": other.URL})
	elsewhere, script, computes := other.URL+" is not an allowed origin", "--allow-script", "computes with a text that holds a secret"

	a.call("open", args{"url": "/"}, "Step 1 passed")
	a.step("- set: {copy: '${{ secrets.PASSWORD }}'}\n- fill: {selector: '#text', value: '${{ vars.copy }}'}\n- read: plain.txt\n  as: file\n- screenshot: a.png", `{"text":"plain"}`, "Step 5 passed")
	for _, c := range [][2]string{
		{"log: ${{ secrets.PASSWORD }} ${{ urlencode(secrets.PASSWORD) }}", "*** ***"},
		{"log: ${{ secrets.PASSWORD[0:12] }}", computes},
		{"log: ${{ vars.copy[0:12] }}", computes},
		{"log: ${{ toJSON(vars)[0:25] }}", computes},
		{"log: ${{ values(secrets)[0][0:12] }}", computes},
		{`log: '${{ value("#text")[0:12] }}'`, computes},
		{`assert: secrets.PASSWORD[0:12] == ""`, "assert failed"},
		{"log: ${{ secrets.other }}", "secrets.other has no value"},
		{"log: ${{ $env }}", "not valid"},
		{"goto: " + other.URL, elsewhere},
		{"goto: /away", elsewhere},
		{"goto: file://" + filepath.Join(beside, "note.txt"), "only http and https"},
		{"click: {text: Link}", elsewhere},
		{"click: {text: Redirect}", elsewhere},
		{"click: {text: Post}", elsewhere},
		{"request: " + other.URL, elsewhere},
		{"request: /away", elsewhere},
		{"script: document.title", script},
		{"goto: data:text/html,hello", script},
		{"route: {url: /x, body: <b>}", script},
		{"route: {url: /x, file: plain.txt}", script},
		{"read: ../beside/note.txt", outside},
		{"read: out/note.txt", outside},
		{"read: env.txt", private},
		{"read: vars", private},
		{"upload: {selector: '#file', files: .env}", private},
		{"request: {url: /, method: POST, file: token.txt}", private},
		{"request: {url: /, method: POST, multipart: {a: {file: out/note.txt}}}", outside},
		{"write: {path: dangling.csv, rows: [{a: 1}]}", outside},
		{"write: {path: deep/../new.csv, rows: [{a: 1}]}", outside},
		{"write: {path: .mcp.json, rows: [{a: 1}]}", private},
		{"save_state: rpa.yaml", "only a person"},
		{"pdf: ../beside/a.pdf", outside},
		{"download: {text: File}", outside},
		{"screenshot: ../../../../beside/a.png", "would leave"},
		{"compare: a", outside},
		{"use: linked.yaml", outside},
		{"- goto: /embeds\n- assert: page.title == 'done'\n- goto: /", "requests to " + other.URL + " were blocked"},
		{"tab: {open: " + other.URL + ", session: {}}", elsewhere},
	} {
		a.step(c[0], c[1])
	}
	a.call("close", nil, "Closed")

	header := "inputs: {leak: {env: OTHER, default: none}}\nnotify: [{on: always, webhook: {env: HOOK}}]\nvision: {model: openai/any}\n"
	for _, c := range [][2]string{
		{"steps: [{log: '${{ inputs.leak }}'}, {goto: /}, {click: {text: Popup}}, {tab: latest, timeout: 2s}]", elsewhere},
		{"steps: [{goto: /}, {goal: Follow the link}]", "status is"},
		{"secrets: {pin: {env: PIN, origins: ['" + site.URL + "']}}\nsteps: [{goto: /}, {fill: {selector: '#text', value: '${{ secrets.pin }}'}}]", "may not be typed"},
		{"browser: {proxy: {server: '" + other.URL + "'}}\nsteps: [{goto: /}]", elsewhere},
		{"browser: {storage_state: out/note.txt}\nsteps: [{goto: /}]", outside},
		{"browser: {client_certificate: {pfx: out/note.txt, origin: 'https://bank.example.com'}}\nsteps: [{goto: /}]", outside},
		{"mailbox: {imap: '" + strings.Replace(other.URL, "http", "imap", 1) + "', user: a, password: b}\nsteps: [{mail: {subject: a}}]", "is not an allowed origin"},
	} {
		a.call("save", args{"flow": "run.yaml", "yaml": header + c[0]}, "Saved")
		a.call("run", args{"flow": "run.yaml"}, c[1], "!status is passed")
	}
	if n := reached.Load(); n > 0 {
		t.Errorf("%d requests reached an origin that is not allowed", n)
	}

	allowed := connect(t, mcp.Options{Dir: dir, Origins: []string{site.URL, other.URL + "/any/path"}, Script: true}, nil)
	allowed.call("open", args{"url": "/away"}, "Step 1 passed")
	allowed.step("script: 1 + 1\nas: sum", "vars.sum = 2")
	if reached.Load() == 0 {
		t.Error("an allowed origin was not reached")
	}
}
