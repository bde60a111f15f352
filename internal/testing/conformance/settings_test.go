package conformance

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func TestProxyCarriesPages(t *testing.T) {
	t.Parallel()
	proxy := flowtest.Serve(t, nil)
	proxy.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("tom:"+password)) {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		flowtest.WritePage(w, http.StatusOK, "<h1>By proxy: "+r.URL.Path+"</h1>")
	})
	newTestCase(t).Run(`
secrets: {password: {env: PASSWORD}}
browser: {proxy: {server: "` + proxy.URL + `", username: tom, password: "${{ secrets.password }}"}}
steps:
  - goto: /count
  - assert: text("h1") endsWith "/count"
`).Passes()
}

func TestCertificateIsCheckedUnlessIgnored(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(http.HandlerFunc(serveToken))
	defer server.Close()
	flow := "steps: [{goto: '" + server.URL + "'}, {request: '" + server.URL + "'}, {assert: page.status == 200}]\n"
	flowtest.Run(t, nil, flow).Fails("browser.ignore_https_errors")
	flowtest.Run(t, nil, flow+"browser: {ignore_https_errors: true}").Passes()
}

func TestFlagBeatsFlowBeatsProject(t *testing.T) {
	t.Parallel()
	project, flow, flag := newSite(t), newSite(t), newSite(t)
	p := flowtest.NewProject(t, nil)
	p.Write("rpa.yaml", "base_url: "+project.URL+"\ntimeout: 110ms\nbrowser: {locale: fr-FR, timezone: Asia/Tokyo}")
	const steps = `
steps:
  - {goto: /token, timeout: 30s}
  - {script: "hit([navigator.language, new Date(0).getHours()])", timeout: 30s}
  - wait: "#absent"`
	own := "base_url: " + flow.URL + "\ntimeout: 120ms\nbrowser: {locale: de-DE}" + steps

	p.Run(steps).Fails("in 110ms")
	p.Run(own).Fails("in 120ms")
	p.Options.BaseURL, p.Options.Timeout = flag.URL, 130*time.Millisecond
	p.Run(own).Fails("in 130ms")
	project.ExpectHits(t, "fr-FR,9")
	flow.ExpectHits(t, "de-DE,9")
	flag.ExpectHits(t, "de-DE,9")
}

func TestFinallyRunsAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.Options.OnEvent = func(event result.Event) {
		if event.Type == result.StepStarted && event.Step.Verb == "wait" {
			cancel()
		}
	}
	r.RunContext(ctx, "steps: [{goto: /token}, {wait: 5m}]\nfinally: [{script: hit('finally')}]").Ends(result.Interrupted)
	r.site.ExpectHits(t, "finally")
}

// The other tests start only after this one has put the working directory back.
func TestMadeFilesAreRelativeToTheWorkingDirectory(t *testing.T) {
	work := t.TempDir()
	t.Chdir(work)
	r := newTestCase(t)
	r.site.Set("/", `<a href="/file?name=a.txt" onclick="document.cookie = 'id=7'; localStorage.name = 'Tom'">File</a>`)
	r.Run(`
timeout: 30s
steps:
  - goto: /
  - download: a
  - pdf: page.pdf
  - {pdf: page.pdf, as: second}
  - assert: vars.second endsWith "page-2.pdf"
  - write: {path: out/t.csv, rows: [{n: 1}]}
  - save_state: state.json
`).Passes()
	for name, start := range map[string]string{"downloads/a.txt": "GET", "page.pdf": "%PDF", "page-2.pdf": "%PDF", "out/t.csv": "n\n1"} {
		if content, err := os.ReadFile(name); !strings.HasPrefix(string(content), start) {
			t.Errorf("%s does not start with %q: %v", name, start, err)
		}
	}
	if info, err := os.Stat("state.json"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the saved state is not private: %v, %v", info, err)
	}

	const read = "\nsteps: [{goto: /}, {script: 'hit([document.cookie, localStorage.name])'}]"
	r.Run("browser: {storage_state: state.json}"+read).Fails("could not be read", "relative to this file")
	r.Run("browser: {storage_state: '" + filepath.Join(work, "state.json") + "'}" + read).Passes()
	r.Run(read).Passes()
	r.site.ExpectHits(t, "id=7,Tom", ",")
}
