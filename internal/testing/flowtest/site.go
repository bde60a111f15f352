package flowtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// hitScript gives every page hit(name). The request blocks, so the site knows of it before the step ends.
const hitScript = `<script>function hit(name) {
  const request = new XMLHttpRequest();
  request.open("POST", "/hit?name=" + encodeURIComponent(name), false);
  request.send();
}</script>`

// Pages are HTML by path.
type Pages map[string]string

// Site is a server on loopback that records what its pages saw.
type Site struct {
	URL string

	mutex    sync.Mutex
	handlers map[string]http.HandlerFunc
	hits     []string
}

// Serve starts a site that lasts as long as the test.
func Serve(t testing.TB, pages Pages) *Site {
	site, stop := NewSite()
	t.Cleanup(stop)
	for path, html := range pages {
		site.Set(path, html)
	}
	return site
}

// NewSite starts an empty site.
func NewSite() (site *Site, stop func()) {
	site = &Site{handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(site.serve))
	site.URL = server.URL
	return site, func() {
		server.CloseClientConnections()
		server.Close()
	}
}

// Set puts a page at a path.
func (s *Site) Set(path, html string) {
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) { WritePage(w, http.StatusOK, html) })
}

// WritePage answers with HTML that can call hit(name).
func WritePage(w http.ResponseWriter, status int, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprint(w, "<!doctype html>", hitScript, html)
}

// Handle serves a path with a function. The path "*" gets all that no other does.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.handlers[path] = handler
}

// Hits are the names that pages have passed to hit, in order.
func (s *Site) Hits() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.hits)
}

// ExpectHits fails the test unless the pages saw exactly these.
func (s *Site) ExpectHits(t testing.TB, want ...string) {
	t.Helper()
	if got := s.Hits(); !slices.Equal(got, want) {
		t.Errorf("the page saw %q, want %q", got, want)
	}
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	handler, fallback := s.handlers[r.URL.Path], s.handlers["*"]
	if r.URL.Path == "/hit" {
		s.hits = append(s.hits, r.URL.Query().Get("name"))
		handler = func(http.ResponseWriter, *http.Request) {}
	}
	s.mutex.Unlock()
	switch {
	case handler != nil:
		handler(w, r)
	case fallback != nil:
		fallback(w, r)
	default:
		WritePage(w, http.StatusNotFound, "<h1>Not found</h1>")
	}
}
