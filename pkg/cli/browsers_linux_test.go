//go:build system

package cli

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestSystemNextBrowserIsTriedWhereOneDoesNotStart(t *testing.T) {
	w, have := bareProject(t)
	for name, script := range map[string]string{
		"bin/chromium":      "echo broken >&2; exit 1",
		"bin/google-chrome": fmt.Sprintf("PATH=%q exec %q \"$@\"", os.Getenv("PATH"), have.browser),
	} {
		w.write(name, "#!/bin/sh\n"+script+"\n")
		if err := os.Chmod(w.path(name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	w.rpa("install").exits(0, "bin/chromium did not start", "at "+w.path("bin/google-chrome"))
	w.rpa("install", "--browser-path", w.path("bin/chromium")).exits(3, "the browser did not start", "broken")
}

func TestSystemConnectToAHostedDevToolsAddress(t *testing.T) {
	w, have := bareProject(t)
	w.write("a.yaml", "steps:\n  - goto: /\n  - "+clickLogout+"\n")
	w.env = append(w.env, "PATH="+os.Getenv("PATH"), "TMPDIR="+t.TempDir())
	chrome := w.start(have.browser, "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--no-first-run",
		"--remote-debugging-port=0", "--user-data-dir="+t.TempDir(), "about:blank")
	endpoint := regexp.MustCompile(`ws(://127\.0\.0\.1:\d+\S*)\n`)
	chrome.waitFor("its address", func() bool { return endpoint.MatchString(chrome.output.String()) })
	chrome.findDescendants()
	defer chrome.signalDescendants(syscall.SIGKILL, func(string) bool { return true })
	devtools, err := url.Parse("http" + endpoint.FindStringSubmatch(chrome.output.String())[1])
	if err != nil {
		t.Fatal(err)
	}
	gateway := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = devtools, devtools.Host }}
	w.site.Handle("/hosted", gateway.ServeHTTP)
	w.rpa("run", "a.yaml", "--connect", strings.Replace(w.site.URL, "http", "ws", 1)+"/hosted?token=1").exits(0)
	w.site.ExpectHits(t, "logout")
}

func TestSystemFullBrowserDownloadsPDFs(t *testing.T) {
	names := []string{"google-chrome", "chromium"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Fatal("this test needs google-chrome or chromium on PATH")
	}
	const pdf = "%PDF-1.1\ntrailer<<>>"
	w := newTestProject(t, nil, nil)
	w.site.Handle("/pdf", func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("Content-Type", "application/pdf")
		reply.Header().Set("Content-Disposition", `inline; filename="`+r.Method+`.pdf"`)
		fmt.Fprint(reply, pdf)
	})
	w.site.Set("/", `<a href="/pdf" target="_blank">Tab</a><form method="post" action="/pdf"><button>Post</button></form>`)
	w.write("a.yaml", `
steps:
  - goto: /
  - download: {text: Tab}
  - download: {text: Post}
  - assert: page.tabs == 1
  - goto: /pdf
`)
	w.rpa("run", "a.yaml", "--browser-path", names[at]).exits(0)
	for _, name := range []string{"GET.pdf", "POST.pdf"} {
		if got, err := os.ReadFile(w.path("downloads/" + name)); string(got) != pdf {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}
