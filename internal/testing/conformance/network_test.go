package conformance

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

func TestWhatNeverLoadsBlocksNoScreenshotOrOutline(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Handle("/half", func(w http.ResponseWriter, request *http.Request) {
		flowtest.WritePage(w, http.StatusOK, "<p>Half</p>"+strings.Repeat(" ", 2048))
		_ = http.NewResponseController(w).Flush()
		<-request.Context().Done()
	})
	r.site.Set("/", r.expand(`<style>@font-face{font-family:f;src:url(/slow?ms=900001)} h1{font-family:f}</style><h1>Report</h1>
		<img src="/slow?ms=900002"><iframe src="/slow?ms=900003"></iframe><iframe src="$OTHER/slow?ms=900004"></iframe><iframe src="$OTHER/half"></iframe>
		<iframe id="late" src="$OTHER/token" onload="src = '$OTHER/slow?ms=900005'"></iframe>`))
	r.Run(`
secrets: {password: {env: PASSWORD}}
steps: [goto: /, screenshot: a.png, screenshot: {path: b.png, full_page: true}]`).Passes()

	session, err := flowtest.Host.NewSession(t.Context(), browser.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if err := session.Navigation.Goto(t.Context(), r.site.URL); err != nil {
		t.Fatal(err)
	}
	if err := session.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	if outline, err := session.Outline.Read(t.Context()); err != nil || !strings.Contains(outline.Text, "Report") {
		t.Errorf("the outline is %v, %v", outline, err)
	}
}

func TestProxyAndSiteEachGetTheirOwnLogin(t *testing.T) {
	t.Parallel()
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	proxy := flowtest.Serve(t, nil)
	proxy.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		atProxy, atSite := r.Header.Get("Proxy-Authorization"), r.Header.Get("Authorization")
		if atProxy == basic("ann:site") || atSite == basic("tom:proxy") {
			t.Errorf("the proxy got %q, and the site %q", atProxy, atSite)
		}
		switch {
		case atProxy != basic("tom:proxy"):
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case atSite != basic("ann:site"):
			w.Header().Set("WWW-Authenticate", `Basic realm="site"`)
			flowtest.WritePage(w, http.StatusUnauthorized, "Who?")
		default:
			flowtest.WritePage(w, http.StatusOK, "Welcome")
		}
	})
	settings := `browser: {proxy: {server: "` + proxy.URL + `", username: tom, password: proxy}`
	newTestCase(t).Run(settings + ", http_credentials: {username: ann, password: site}}\nsteps: [goto: /, assert: page.status == 200]").Passes()
	newTestCase(t).Run(settings + "}\nsteps: [goto: /, assert: page.status == 401]").Passes()
}

func TestRequestAnswersDigestAtTheBaseOriginOnly(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	sum := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	r.site.Handle("/digest", func(w http.ResponseWriter, request *http.Request) {
		got := map[string]string{}
		for _, pair := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(request.Header.Get("Authorization"), -1) {
			got[pair[1]] = pair[2]
		}
		if got["response"] != sum(sum("ann", "site", "pass"), "n1", got["nc"], got["cnonce"], "auth", sum(request.Method, request.RequestURI)) {
			w.Header().Add("WWW-Authenticate", "Negotiate")
			w.Header().Add("WWW-Authenticate", `Digest realm="site", nonce="n1", qop="auth", algorithm=SHA-256`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json; charset=windows-1252")
		fmt.Fprintf(w, "{\"echo\": \"%s \x80\"}", request.PostFormValue("n"))
	})
	r.Run(r.expand(`
browser: {http_credentials: {username: ann, password: pass}}
steps:
  - {request: {method: POST, url: "/digest?q=Jörg's a", form: {n: 5}}, as: own}
  - {request: "/redirect?to=$OTHER/digest", as: other}
  - assert: vars.own.json.echo == "5 €" and vars.other.status == 401`)).Passes()
}

func TestSessionStorageIsCarriedOnce(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Set("/", `<script>hit(sessionStorage.token ?? "none")</script>`)
	r.site.Set("/login", `<script>sessionStorage.token = "t1"</script>`)
	r.Write("login.yaml", "steps: [goto: /login]")
	r.Run(r.expand("session: login.yaml\nsteps: [goto: /, save_state: $DIR/state.json, script: sessionStorage.clear(), reload]")).Passes()
	r.Run("browser: {storage_state: state.json, headers: {X-Token: a}}\nsteps: [goto: /, back, back]").Fails("no earlier page")
	r.Write("old.json", "\ufeff"+`{"cookies": [], "origins": []}`)
	r.Run("browser: {storage_state: old.json}\nsteps: [goto: /]").Passes()
	r.site.ExpectHits(t, "t1", "none", "t1", "none")
}
