// Package chattest has strict stand-ins for a Chat Completions server and for Claude's Messages API, for tests only.
// Each refuses what its service is documented to refuse, and otherwise plays a script.
package chattest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the one API key that the stand-ins accept.
const Key = "stand-in-key-77b1e0" //nolint:gosec // It opens nothing but these servers.

// TokensPerCall is what every reply says that it cost.
const TokensPerCall = 100

// Object is a JSON object.
type Object = map[string]any

// Service is the wire format and the rules of one provider.
type Service struct {
	// Model is a name that selects the provider.
	Model string

	variable, basePath, path string
	// read fills in the request from its Raw, or says which rule it breaks.
	read   func(*Request) error
	render func(*Request, Response) Object
}

// Services are all the stand-ins.
var Services = []Service{OpenAI, Anthropic}

// Request is one request, with the parts that both services have.
type Request struct {
	Header http.Header
	Raw    []byte
	// Text is the instructions and the prompt.
	Model, Text string
	PNG         []byte
	// Size is the picture's.
	Size image.Point
	// Schema is the one that the service is to enforce, or nil.
	Schema Object
}

// Response is a model's answer, or with a Status an error.
type Response struct {
	Text string
	// CutOff and Refused end the answer in the service's way for each.
	CutOff, Refused bool
	Status          int
	Header          http.Header
	// Body is sent as it is, where it is set.
	Body string
}

// Reply answers one request.
type Reply func(*Request) Response

// Say answers with a text.
func Say(text string) Reply { return Respond(Response{Text: text}) }

// Respond always gives this response.
func Respond(response Response) Reply { return func(*Request) Response { return response } }

// Server is safe for concurrent use.
type Server struct {
	service  Service
	url      string
	mu       sync.Mutex
	script   []Reply
	requests []*Request
	faults   []string
}

// Start gives these replies in order. The test fails if a request breaks a rule, or comes when the replies have run out.
func (service Service) Start(tb testing.TB, replies ...Reply) *Server {
	tb.Helper()
	s := &Server{service: service, script: replies}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.url = server.URL
	tb.Cleanup(func() {
		server.Close()
		for _, fault := range s.faults {
			tb.Errorf("%s stand-in: %s", service.Model, fault)
		}
	})
	return s
}

// Env is the variables that lead rpa here.
func (s *Server) Env() map[string]string {
	return map[string]string{s.service.variable + "_API_KEY": Key, s.service.variable + "_BASE_URL": s.url + s.service.basePath}
}

// Getenv looks a name up in Env.
func (s *Server) Getenv(name string) string { return s.Env()[name] }

// Script adds replies after those that are left.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests are all that came, the refused ones too.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body) // A body that is cut short fails to parse.
	request := &Request{Header: r.Header, Raw: raw}
	response := s.pick(r, request)(request)
	for name, values := range response.Header {
		w.Header()[name] = values
	}
	w.WriteHeader(max(response.Status, http.StatusOK))
	switch {
	case response.Body != "":
		_, _ = io.WriteString(w, response.Body)
	case response.Status != 0:
		_ = json.NewEncoder(w).Encode(Object{"error": Object{"type": "error", "message": response.Text}})
	default:
		_ = json.NewEncoder(w).Encode(s.service.render(request, response))
	}
}

func (s *Server) pick(r *http.Request, request *Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	// No key at all is how a local server or a gateway is used. Quoting a wrong one shows whether it gets printed.
	if key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != "" && key != Key {
		return Respond(Response{Status: http.StatusUnauthorized, Text: "Incorrect API key: " + key})
	}
	if r.Method != http.MethodPost || r.URL.Path != s.service.path {
		return Respond(Response{Status: http.StatusNotFound, Text: "no such route"})
	}
	err := s.service.read(request)
	if err == nil && len(s.script) == 0 {
		err = fmt.Errorf("no reply is scripted for: %s", request.Text)
	}
	if err != nil {
		s.faults = append(s.faults, fmt.Sprintf("request %d: %v", len(s.requests), err))
		return Respond(Response{Status: http.StatusBadRequest, Text: err.Error()})
	}
	next := s.script[0]
	s.script = s.script[1:]
	return next
}

// decodeStrictly refuses the fields that into does not list, such as temperature, tools and max_tokens.
func decodeStrictly(raw []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (r *Request) setPicture(data []byte) error {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	r.PNG, r.Size = data, image.Pt(config.Width, config.Height)
	return err
}
