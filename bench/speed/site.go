package main

import (
	"fmt"
	"html"
	"net/http"
	"sync"
)

const (
	frame = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title>
<style>body{font:16px sans-serif;margin:2rem}label{display:block;margin:.6rem 0}button{padding:.4rem 1rem;transition:background .15s}
button:hover{background:#cde}td{padding:.2rem 1rem}</style>
<nav><a href="/home">Home</a> <a href="/order">New order</a> <a href="/login">Log out</a></nav><main>%s</main>`

	loginPage = `<h1>Sign in</h1><form method="post" action="/login">
<label>Username <input name="user"></label><label>Password <input name="password" type="password"></label><button>Log in</button></form>`

	// The order is sent by script, and the page says so only once the site has answered.
	orderPage = `<h1>New order</h1><form>
<label>Reference <input name="reference"></label>
<label>Item <select name="item"><option>Bolts<option>Nuts<option>Washers</select></label>
<label><input type="checkbox" name="express"> Express</label>
<button id="%s">Place order</button></form><p id="status"></p>
<script>document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  const reply = await fetch("/order", {method: "POST", body: new URLSearchParams(new FormData(event.target))});
  document.querySelector("#status").textContent = await reply.text();
};</script>`
)

// site records the work that was really done, so that neither tool can win by skipping some.
type site struct {
	mutex sync.Mutex
	done  []string
	// renamed gives the order button another id, which breaks a selector that uses the old one.
	renamed bool
}

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	page := func(w http.ResponseWriter, body string) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, frame, body)
	}
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { page(w, loginPage) })
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		s.record(loginRecord(r.FormValue("user"), r.FormValue("password")))
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user")})
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /home", func(w http.ResponseWriter, r *http.Request) {
		if user, err := r.Cookie("user"); err == nil {
			page(w, "<h1>Welcome, "+html.EscapeString(user.Value)+"</h1>")
		}
	})
	mux.HandleFunc("GET /order", func(w http.ResponseWriter, _ *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		page(w, fmt.Sprintf(orderPage, map[bool]string{false: "place", true: "submit-order"}[s.renamed]))
	})
	mux.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		s.record(orderRecord(r.FormValue("reference"), r.FormValue("item"), r.FormValue("express") != ""))
		fmt.Fprint(w, "Placed ", html.EscapeString(r.FormValue("reference")))
	})
	return mux
}

func loginRecord(user, password string) string { return "login " + user + " " + password }

func orderRecord(reference, item string, express bool) string {
	return fmt.Sprint("order ", reference, " ", item, " ", express)
}

func (s *site) record(work string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done = append(s.done, work)
}

// reset gives what was done since the last call.
func (s *site) reset(renamed bool) (done []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	done, s.done, s.renamed = s.done, nil, renamed
	return done
}
