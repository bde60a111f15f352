// Package demo is a small supplier portal to run flows against. It keeps its state in memory and uses no network.
package demo

import (
	"crypto/rand"
	"net/http"
	"sync"
)

// Port is where `rpa demo --serve` listens, and where flows/rpa.yaml looks.
const Port = 8787

// The accounts, which the login page prints. TOTPUser has the same password, and is then asked for a code.
const (
	User       = "buyer"
	Password   = "orange-crate-42"
	TOTPUser   = "auditor"
	TOTPSecret = "NBQXEYTPOVZC243VOBYGY6JNMRSW23ZB"
)

// Look is a design of the site. All looks share their addresses and state.
type Look string

const (
	// Old is the look that flows are written against.
	Old Look = "old"
	// Redesigned has other ids, classes and layout. Its words are the same,
	// except that the link "New order" has become "Start a purchase".
	Redesigned Look = "redesigned"
	// Removed is Redesigned with "Delete account" where the settings' Save button was.
	Removed Look = "removed"
)

// Site is the portal. It is an http.Handler, and safe for concurrent use.
type Site struct {
	routes *http.ServeMux
	// ticket is the session cookie's value, and codeTicket that of a login that still lacks its code.
	ticket, codeTicket string

	mu    sync.Mutex
	look  Look
	state State
}

// New makes a site in the Old look.
func New() *Site {
	s := &Site{routes: http.NewServeMux(), ticket: rand.Text(), codeTicket: rand.Text(), look: Old, state: firstState()}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /static/":     http.FileServerFS(files).ServeHTTP,
		"GET /{$}":         redirectTo("/orders"),
		"GET /purchase":    redirectTo("/orders/new"),
		"GET /login":       s.showLogin,
		"POST /login":      s.logIn,
		"GET /login/code":  s.showCode,
		"POST /login/code": s.checkCode,
		"GET /logout":      s.logOut,

		"GET /demo":        s.showControls,
		"GET /demo/state":  s.showState,
		"POST /demo/look":  s.changeLook,
		"POST /demo/reset": s.resetState,

		"GET /orders":                  s.private(s.listOrders),
		"GET /orders/new":              s.private(s.showOrderForm),
		"POST /orders":                 s.private(s.placeOrder),
		"GET /orders/{number}":         s.private(s.showOrder),
		"POST /orders/{number}/cancel": s.private(s.cancelOrder),
		"GET /invoices":                s.private(s.listInvoices),
		"GET /invoices/{file}":         s.private(s.downloadInvoice),
		"GET /settings":                s.private(s.showSettings),
		"POST /settings":               s.private(s.saveSettings),
		"POST /settings/alerts":        s.private(s.toggleAlerts),
		"POST /settings/colour":        s.private(s.chooseColour),
		"POST /settings/delete":        s.private(s.deleteAccount),
	} {
		s.routes.HandleFunc(pattern, handler)
	}
	return s
}

const largestRequest = 10 << 20

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestRequest)
	s.routes.ServeHTTP(w, r)
}

// SetLook changes the design from the next page on.
func (s *Site) SetLook(look Look) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.look = look
}

func (s *Site) currentLook() Look {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.look
}

// State is a copy of what the site holds now.
func (s *Site) State() State { return read(s, State.clone) }

// Reset puts the state back as New made it. The look stays, and so do logins.
func (s *Site) Reset() { s.change(func(state *State) { *state = firstState() }) }

func (s *Site) change(do func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do(&s.state)
}

func read[T any](s *Site, get func(State) T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return get(s.state)
}

func redirectTo(path string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, path, http.StatusSeeOther) }
}
