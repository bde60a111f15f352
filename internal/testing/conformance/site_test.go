package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// otherSite is the same server under a name that the browser takes for another site, and gives a process of its own.
func otherSite(site *flowtest.Site) string {
	return strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
}

func newSite(t *testing.T) *flowtest.Site {
	t.Helper()
	site := flowtest.Serve(t, nil)
	for path, handler := range map[string]http.HandlerFunc{
		"/status": serveStatus, "/redirect": serveRedirect, "/slow": serveSlowly, "/echo": serveEcho,
		"/token": serveToken, "/file": serveFile, "/strict": serveStrict, "/private": servePrivate,
	} {
		site.Handle(path, handler)
	}
	var visits atomic.Int32
	site.Handle("/count", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, visits.Add(1)) })
	return site
}

func number(r *http.Request, name string) int {
	value, _ := strconv.Atoi(r.URL.Query().Get(name))
	return value
}

func serveStatus(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(number(r, "code"))
	fmt.Fprint(w, html.EscapeString(r.FormValue("body")))
}

func serveRedirect(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, r.URL.Query().Get("to"), cmp.Or(number(r, "code"), http.StatusFound))
}

func serveSlowly(w http.ResponseWriter, r *http.Request) {
	select {
	case <-time.After(time.Duration(number(r, "ms")) * time.Millisecond):
		flowtest.WritePage(w, http.StatusOK, "<title>Slow</title><h1>Slow</h1>")
	case <-r.Context().Done():
	}
}

func serveEcho(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Reply", "yes")
	_ = json.NewEncoder(w).Encode(map[string]string{
		"method": r.Method, "body": string(body), "type": r.Header.Get("Content-Type"),
		"cookie": r.Header.Get("Cookie"), "token": r.Header.Get("X-Token"), "language": r.Header.Get("Accept-Language"),
	})
}

// serveToken shows the request's header X-Token, and can embed another page.
func serveToken(w http.ResponseWriter, r *http.Request) {
	page := "<h1>" + html.EscapeString(cmp.Or(r.Header.Get("X-Token"), "none")) + "</h1>"
	if inner := r.FormValue("frame"); inner != "" {
		page += `<iframe src="` + html.EscapeString(inner) + `"></iframe>`
	}
	flowtest.WritePage(w, http.StatusOK, page)
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": r.FormValue("name")}))
	if r.FormValue("cut") != "" {
		w.Header().Set("Content-Length", "100000")
	}
	fmt.Fprint(w, r.Method)
}

func serveStrict(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
	flowtest.WritePage(w, http.StatusOK, `<form action="/echo" method="post"><label>Name <input name="name"></label>
		<label><input type="checkbox" name="agree"> Agree</label><button>Send</button></form>`)
}

func servePrivate(w http.ResponseWriter, r *http.Request) {
	if user, given, _ := r.BasicAuth(); user != "tom" || given != password {
		w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
		flowtest.WritePage(w, http.StatusUnauthorized, "<h1>Who?</h1>")
		return
	}
	flowtest.WritePage(w, http.StatusOK, "<h1>Welcome</h1>")
}
