package main

import (
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
)

// The pages refer to other hosts. This stops every such request inside the browser.
const ownOriginOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'"

// site serves the pages with the probe in them, and collects what the probes report.
type site struct {
	roots []fs.FS
	pairs map[string]pagePair
	probe string

	mutex sync.Mutex
	acted map[string]outcome
}

func newSite(packages string, pairs []pagePair) (*site, error) {
	own, err := fs.Sub(files, "sites")
	if err != nil {
		return nil, err
	}
	s := &site{roots: []fs.FS{own, os.DirFS(packages)}, pairs: map[string]pagePair{}, acted: map[string]outcome{}}
	for _, p := range pairs {
		s.pairs[p.name] = p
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

// takeOutcomes returns which element got the input in each case since the last call.
func (s *site) takeOutcomes() map[string]outcome {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	acted := s.acted
	s.acted = map[string]outcome{}
	return acted
}

func (p pagePair) address(now pass) string { return "/pair/" + p.name + "/" + string(now) }

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /pair/{name}/{pass}", s.redirect)
	mux.HandleFunc("GET /pair/{name}/{pass}/probe.js", s.serveProbe)
	mux.HandleFunc("POST /acted", s.receive)
	mux.HandleFunc("GET /", s.serveFile)
	return mux
}

func (s *site) redirect(w http.ResponseWriter, r *http.Request) {
	p, now := s.pairs[r.PathValue("name")], pass(r.PathValue("pass"))
	page := p.New
	if now == learn {
		page = p.Old
	}
	path, query, _ := strings.Cut(page, "?")
	http.Redirect(w, r, "/"+path+"?probe="+url.QueryEscape(p.address(now))+"&"+query, http.StatusFound)
}

func (s *site) receive(w http.ResponseWriter, r *http.Request) {
	var report struct {
		Case  string
		Acted outcome
	}
	if err := json.NewDecoder(r.Body).Decode(&report); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.acted[report.Case] != wrong {
		s.acted[report.Case] = report.Acted
	}
}

func (s *site) serveProbe(w http.ResponseWriter, r *http.Request) {
	p, now := s.pairs[r.PathValue("name")], pass(r.PathValue("pass"))
	selectors := map[string][]string{}
	for _, c := range p.Cases {
		selectors[c.ID] = append([]string{}, c.New...)
		if now == learn {
			selectors[c.ID] = []string{c.Old}
		}
	}
	trial, err := json.Marshal(map[string]any{"report": "/acted", "pass": now, "cases": selectors, "mutation": p.mutation})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	_, _ = fmt.Fprintf(w, "window.prepare = (() => {\n%s\nreturn probe(%s);\n})();", s.probe, trial)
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
		if probe := r.URL.Query().Get("probe"); probe != "" {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprintf(w, `%s<script src="%s/probe.js"></script>`, content, html.EscapeString(probe))
		} else {
			http.ServeFileFS(w, r, root, name)
		}
		return
	}
	http.NotFound(w, r)
}
