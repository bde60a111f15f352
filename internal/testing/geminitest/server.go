// Package geminitest is a strict stand-in for the Gemini service, for tests only. The real SDK reaches
// it over HTTP. It refuses what the service is known to refuse, and otherwise plays a script.
package geminitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the one API key that the stand-in accepts.
const Key = "stand-in-key-5f3a9c" //nolint:gosec // It opens nothing but this server.

// TokensPerCall is what every reply says that it cost.
const TokensPerCall = 100

// Server is safe for concurrent use.
type Server struct {
	URL string

	http     *httptest.Server
	mu       sync.Mutex
	script   []Reply
	fallback Reply
	requests []*Request
	faults   []string
	// signatures holds the thought signature of each call that was given one, by the call's id.
	signatures map[string][]byte
	lastID     int
}

// New starts a stand-in that gives these replies in order. The test fails if a
// request breaks one of the service's rules, or comes when the replies have run out.
func New(tb testing.TB, replies ...Reply) *Server {
	tb.Helper()
	server := Start(replies...)
	tb.Cleanup(func() {
		server.Close()
		for _, fault := range server.Faults() {
			tb.Errorf("Gemini stand-in: %s", fault)
		}
	})
	return server
}

// Start is New for callers that close the server and look at its faults themselves.
func Start(replies ...Reply) *Server {
	server := &Server{script: replies, signatures: map[string][]byte{}}
	server.http = httptest.NewServer(http.HandlerFunc(server.serve))
	server.URL = server.http.URL
	return server
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Script adds replies after those that are left.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Always gives this reply whenever the script has run out.
func (s *Server) Always(reply Reply) *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallback = reply
	return s
}

// Env is the variables that lead the SDK here.
func (s *Server) Env() map[string]string {
	return map[string]string{"GEMINI_API_KEY": Key, "GOOGLE_GEMINI_BASE_URL": s.URL}
}

// Getenv looks a name up in Env.
func (s *Server) Getenv(name string) string { return s.Env()[name] }

// Requests are all that came, the refused ones too.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Faults are the broken rules and unscripted requests so far.
func (s *Server) Faults() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.faults)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r)
	response := s.pick(request, err)(request)
	if response.hangUp {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(max(response.status, http.StatusOK))
	_ = json.NewEncoder(w).Encode(s.render(request, response)) // The client may have gone.
}

func (s *Server) pick(request *Request, unreadable error) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if refusal := checkAccess(request); refusal != nil {
		return refusal
	}
	problem := unreadable
	if problem == nil {
		problem = checkRules(request, s.signatures)
	}
	switch {
	case problem != nil:
		return s.refuse(problem.Error())
	case len(s.script) > 0:
		next := s.script[0]
		s.script = s.script[1:]
		return next
	case s.fallback != nil:
		return s.fallback
	}
	return s.refuse("no reply is scripted for this " + request.Kind() + " request: " + request.Newest())
}

func (s *Server) refuse(reason string) Reply {
	s.faults = append(s.faults, fmt.Sprintf("request %d: %s", len(s.requests), reason))
	return failure(http.StatusBadRequest, "INVALID_ARGUMENT", reason)
}

// render gives each call an id, and the first of a reply a thought signature, as the service does.
func (s *Server) render(request *Request, response Response) any {
	if response.body != nil {
		return response.body
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var parts []part
	if response.text != "" {
		parts = append(parts, part{Text: response.text})
	}
	for i, call := range response.calls {
		s.lastID++
		call.ID = fmt.Sprintf("call-%d", s.lastID)
		next := part{FunctionCall: &call}
		if i == 0 {
			next.ThoughtSignature = []byte("signature of " + call.ID)
			s.signatures[call.ID] = next.ThoughtSignature
		}
		parts = append(parts, next)
	}
	return Args{
		"candidates":    []Args{{"content": content{Role: "model", Parts: parts}, "finishReason": response.finish}},
		"usageMetadata": Args{"totalTokenCount": TokensPerCall},
		"modelVersion":  request.Model,
	}
}
