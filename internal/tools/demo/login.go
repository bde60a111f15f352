package demo

import (
	"net/http"

	"github.com/pquerna/otp/totp"
)

func (s *Site) private(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if cookie(r, "session") != s.ticket {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		handler(w, r)
	}
}

func loginPage(template, title, problem string) page {
	printed := map[string]string{"User": User, "Password": Password, "TOTPUser": TOTPUser, "TOTPSecret": TOTPSecret}
	return page{template: template, Title: title, Problem: problem, Data: printed}
}

func (s *Site) showLogin(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, loginPage("login", "Welcome", ""))
}

func (s *Site) logIn(w http.ResponseWriter, r *http.Request) {
	switch user := r.FormValue("username"); {
	case r.FormValue("password") != Password || user != User && user != TOTPUser:
		s.render(w, r, loginPage("login", "Welcome", "Wrong username or password."))
	case user == TOTPUser:
		setCookie(w, "session", s.codeTicket)
		proceed(w, r, "/login/code", "")
	default:
		s.admit(w, r, user)
	}
}

func (s *Site) showCode(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, loginPage("code", "One more step", ""))
}

func (s *Site) checkCode(w http.ResponseWriter, r *http.Request) {
	switch {
	case cookie(r, "session") != s.codeTicket:
		proceed(w, r, "/login", "")
	case !totp.Validate(r.FormValue("code"), TOTPSecret):
		s.render(w, r, loginPage("code", "One more step", "That code is wrong or has expired."))
	default:
		s.admit(w, r, TOTPUser)
	}
}

func (s *Site) admit(w http.ResponseWriter, r *http.Request, user string) {
	s.change(func(state *State) { state.Logins++ })
	setCookie(w, "session", s.ticket)
	proceed(w, r, "/orders", "Welcome back, "+user+".")
}

func (s *Site) logOut(w http.ResponseWriter, r *http.Request) {
	setCookie(w, "session", "")
	proceed(w, r, "/login", "You have been logged out.")
}
