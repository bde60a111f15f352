package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

// A pass is one run of all the flows.
type pass string

const (
	record  pass = "record"  // The old page, where the selector matches.
	heal    pass = "heal"    // The new page.
	removed pass = "removed" // The new page without the right element.
)

// A report is what a page told of one case in one pass.
type report struct {
	Sighting fingerprint.Sighting  `json:"sighting"`
	Controls []fingerprint.Control `json:"controls"`
	Right    []bool                `json:"right"`
	Acted    outcome               `json:"acted"`
}

// The pages refer to other hosts. This stops every such request inside the browser.
const ownOriginOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'"

// site serves each case's page for the current pass, with the probe in it.
type site struct {
	roots []fs.FS
	cases map[string]testCase
	probe string

	mu      sync.Mutex
	pass    pass
	reports map[string]*report
}

func newSite(packages string, cases []testCase) (*site, error) {
	own, err := fs.Sub(files, "sites")
	if err != nil {
		return nil, err
	}
	s := &site{roots: []fs.FS{own, os.DirFS(packages)}, cases: map[string]testCase{}}
	for _, c := range cases {
		s.cases[c.ID] = c
	}
	for _, name := range []string{"select", "mutations", "probe"} {
		source, err := files.ReadFile("page/" + name + ".js")
		if err != nil {
			return nil, err
		}
		s.probe += string(source)
	}
	return s, nil
}

// begin starts a pass. The reports that it returns are whole once the pass's flows have ended.
func (s *site) begin(next pass) map[string]*report {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pass, s.reports = next, map[string]*report{}
	for id := range s.cases {
		s.reports[id] = &report{Acted: refused}
	}
	return s.reports
}

func (s *site) current() pass {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pass
}

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /case/{id}", s.redirect)
	mux.HandleFunc("POST /case/{id}", s.receive)
	mux.HandleFunc("GET /case/{id}/probe.js", s.serveProbe)
	mux.HandleFunc("GET /", s.serveFile)
	return mux
}

func (s *site) redirect(w http.ResponseWriter, r *http.Request) {
	c := s.cases[r.PathValue("id")]
	page := c.PageNew
	if s.current() == record {
		page = c.PageOld
	}
	path, query, _ := strings.Cut(page, "?")
	http.Redirect(w, r, "/"+path+"?case="+c.ID+"&"+query, http.StatusFound)
}

func (s *site) receive(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known, ok := s.reports[r.PathValue("id")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	wasWrong := known.Acted == wrong
	if err := json.NewDecoder(r.Body).Decode(known); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	if wasWrong {
		known.Acted = wrong
	}
}

func (s *site) serveProbe(w http.ResponseWriter, r *http.Request) {
	c, now := s.cases[r.PathValue("id")], s.current()
	right := append([]string{}, c.New...)
	if now == record {
		right = []string{c.Old}
	}
	trial, err := json.Marshal(map[string]any{"report": "/case/" + c.ID, "pass": now, "right": right, "mutation": c.mutation})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	_, _ = fmt.Fprintf(w, "window.staged = (() => {\n%s\nreturn probe(%s, %s, %s);\n})();",
		s.probe, trial, fingerprint.DescribeScript, fingerprint.ListScript)
}

func (s *site) serveFile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", ownOriginOnly)
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	name := strings.TrimPrefix(r.URL.Path, "/")
	for _, root := range s.roots {
		content, err := fs.ReadFile(root, name)
		if err != nil {
			continue
		}
		if c, ok := s.cases[r.URL.Query().Get("case")]; ok {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprintf(w, `%s<script src="/case/%s/probe.js"></script>`, content, url.PathEscape(c.ID))
		} else {
			http.ServeFileFS(w, r, root, name)
		}
		return
	}
	http.NotFound(w, r)
}
