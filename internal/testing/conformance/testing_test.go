package conformance

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/pkg/result"
)

func captions(step result.Step) (all []string) {
	for _, picture := range step.Pictures {
		all = append(all, picture.Caption)
	}
	return all
}

func expectStatuses(t *testing.T, steps []result.Step, want string) {
	t.Helper()
	var got []string
	for _, step := range steps {
		if got = append(got, string(step.Status)); step.Error != nil {
			t.Log(step.Line, step.Error.Message, step.Error.Details)
		}
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("the steps ended as %v, want %s", got, want)
	}
}

func TestCompare(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Set("/", `<style>@keyframes spin { to { rotate: 1turn } }</style><main style="width: 300px"><p style="color: #999; font-size: 11px">Total <span id=total></span></p>
		<p class=date></p><p style="animation: spin 1s infinite; width: 20px">+</p><input autofocus></main><footer></footer>
		<script>const given = new URLSearchParams(location.search); total.textContent = given.get("total") ?? "10.00";
		document.querySelector("main").style.width = given.get("width") ?? "300px";
		document.querySelector(".date").textContent = document.querySelector("footer").textContent = Math.random()</script>`)
	const cart = "compare: {name: cart, selector: main, mask: [.date]"
	r.Options.UpdateSnapshots = true
	r.Run("timeout: 30s\nsteps:\n- goto: /\n- " + cart + "}\n- compare: {name: page, mask: [.date, footer]}").Passes()
	committed := r.Read("flow.yaml-snapshots/cart.png")

	r.Options.UpdateSnapshots = false
	r.Write("flow.yaml-snapshots/pointer.png", "version 1")
	const soft = "\n  continue_on_error: true\n  timeout: 10ms\n"
	outcome := r.Run("timeout: 30s\nsteps:\n- goto: /\n- " + cart + "}\n- compare: {name: page, mask: [.date, footer]}\n" +
		"- goto: /?total=18.00\n- " + cart + "}" + soft + "- " + cart + ", max_pixels: 100}\n" +
		"- goto: /?width=301px\n- " + cart + ", max_pixels: 100000}" + soft +
		"- compare: new" + soft + "- compare: pointer" + soft + "- compare: ../flow" + soft)
	expectStatuses(t, outcome.Steps, "passed passed passed passed failed passed passed failed failed failed failed")
	outcome.Fails("differs from the committed one", "--update-snapshots")
	if got := captions(outcome.Steps[4]); !slices.Equal(got[:3], []string{"expected", "actual", "difference"}) {
		t.Errorf("the pictures are %q", got)
	}
	for step, saying := range map[int]string{7: "is 301 by", 8: "no picture to compare with", 9: "not a PNG", 10: "cannot name a picture"} {
		if got := outcome.Steps[step].Error.Message; !strings.Contains(got, saying) {
			t.Errorf("step %d says %q, want %q", step, got, saying)
		}
	}
	if _, err := os.Stat(filepath.Join(r.Dir, "flow.yaml-snapshots/new.png")); err == nil || r.Read("flow.yaml-snapshots/cart.png") != committed {
		t.Error("a picture was written without --update-snapshots")
	}
}

func TestA11y(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'none'")
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<!doctype html><html lang=en><title>Shop</title><main><h1>Shop</h1><p id=fine>Fine</p><p id=pale style="color: #ccc">Pale</p>
			<iframe title=Pay src="%s/inner"></iframe></main>`, otherSite(r.site))
	})
	r.site.Set("/inner", `<html lang=en><title>Pay</title><button id=nameless></button>`)
	const soft = "\n  continue_on_error: true\n  timeout: 10ms\n"
	outcome := r.Run("timeout: 30s\nsteps:\n- goto: /\n- a11y:" + soft + "- a11y: '#fine'\n- a11y: {ignore: [color-contrast, button-name]}\n" +
		"- a11y: {exclude: ['#pale', iframe], tags: wcag2aa}\n- a11y: {selector: main, ignore: color-contrast}" + soft + "- a11y: {tags: wcag2}" + soft)
	expectStatuses(t, outcome.Steps, "passed failed passed passed passed failed failed")
	outcome.Fails("breaks 2 of axe-core's rules", "color-contrast", "#pale", "button-name", "iframe >> #nameless")
	if got := outcome.Steps[6].Error.Message; !strings.Contains(got, `no tag "wcag2"`) {
		t.Error(got)
	}
}

func TestAFailureListsWhatWentWrongBeforeIt(t *testing.T) {
	t.Parallel()
	r := newTestCase(t)
	r.site.Set("/", `<img src="/missing.png"><input><button onclick="save()">Save</button><p></p><script>
async function save() {
  const typed = document.querySelector("input").value, cancelled = new AbortController();
  fetch("/slow?ms=5000", {signal: cancelled.signal}).catch(() => {}); cancelled.abort();
  await fetch("/ads/1").catch(() => {});
  await fetch("/echo");
  for (let i = 0; i < 3; i++) await fetch("/status?code=500", {method: "POST"});
  await fetch("/orders?q=" + encodeURIComponent(typed) + "&access_token=t0ps3cret");
  await fetch("/stub");
  setTimeout(() => document.querySelector("p").textContent = "over");
  throw new TypeError("no order for " + typed);
}</script>`)
	outcome := r.Run(`timeout: 30s
secrets: {password: {env: PASSWORD}}
steps:
- route: {url: /ads/*, abort: true}
- route: {url: /stub, status: 503}
- route: {url: /misspelt, json: 1}
- goto: /
- fill: {selector: input, value: "${{ secrets.password }}"}
- click: button
  until: text("p") == "over" and len(page.errors) == 1
- wait: {text: Saved}
  timeout: 10ms`).Fails()
	var got []string
	for _, detail := range outcome.Error.Details {
		if slices.Contains([]string{"failed request", "script error", "unused route"}, detail.Label) {
			got = append(got, detail.Label+": "+strings.ReplaceAll(detail.Text, r.site.URL, ""))
		}
	}
	want := []string{
		"failed request: POST /status?code=500 (status 500), 3 times",
		"failed request: GET /orders?q=***&access_token=*** (status 404)",
		"failed request: GET /stub (status 503, from a route)",
		"script error: TypeError: no order for *** (/:15)",
		"unused route: /misspelt",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestRoutesHoldBesideTheOriginGuard(t *testing.T) {
	t.Parallel()
	flowtest.NeedsBrowser(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	site, ctx := newSite(t), t.Context()
	site.Set("/", "<script>console.log('hello')</script>")
	session, err := flowtest.Host.NewSession(ctx, browser.Settings{})
	must(err)
	defer session.Close()
	guard, err := session.GuardOrigins(ctx, []string{site.URL})
	must(err)
	defer guard.Close()
	everything, _ := browser.ParseURLPattern("**")
	stub, _ := browser.ParseURLPattern("**/stub")
	must(session.Routes.Add(ctx, browser.Route{RequestFilter: browser.RequestFilter{URL: everything}}))
	must(session.Routes.Add(ctx, browser.Route{RequestFilter: browser.RequestFilter{URL: stub}, Reply: &browser.Response{Status: http.StatusOK, Body: []byte("stubbed")}}))
	must(session.Navigation.Goto(ctx, site.URL))
	if got, err := session.Script(ctx, `fetch("/stub").then((reply) => reply.text())`, nil); got != "stubbed" {
		t.Errorf("the page got %v, %v", got, err)
	}
	// A session that does not listen to the console asks the driver for it.
	if messages, err := session.PageLog.Console(ctx); len(messages) == 0 || messages[0].Text != "hello" {
		t.Errorf("the console holds %v, %v", messages, err)
	}
	if err := session.Navigation.Goto(ctx, otherSite(site)+"/hit?name=left"); err == nil || guard.Stopped() == "" {
		t.Error("a route let the tab leave its origins")
	}
	site.ExpectHits(t)
}

func TestClientCertificate(t *testing.T) {
	t.Parallel()
	project := flowtest.NewProject(t, nil)
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "robot"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	project.Write("robot.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	project.Write("robot.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	serve := func() string {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name := "nobody"
			if len(r.TLS.PeerCertificates) > 0 {
				name = r.TLS.PeerCertificates[0].Subject.CommonName
			}
			flowtest.WritePage(w, http.StatusOK, "<h1>"+name+"</h1>")
		}))
		server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
		server.StartTLS()
		t.Cleanup(server.Close)
		return server.URL
	}
	project.Options.BaseURL = serve()
	project.Run(`timeout: 30s
browser: {ignore_https_errors: true, client_certificate: {cert: robot.pem, key: robot.key}}
steps:
- goto: /
- request: /
  as: reply
- assert: text("h1") == "robot" and vars.reply.body contains "robot"
- request: ` + serve() + `
  as: other
- assert: vars.other.body contains "nobody"`).Passes()
}
