package demo

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"sync"
)

//go:embed pages static story
var files embed.FS

// Pages are parsed on first use, so that no other command pays for them.
var (
	oldPages        = pagesOf("pages/old.html")
	redesignedPages = pagesOf("pages/redesigned.html")
)

func pagesOf(file string) func() *template.Template {
	return sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "pages/shared.html", file)) })
}

// page is what a template is given.
type page struct {
	template string
	status   int

	Title string
	// Section is the menu's current entry, and empty before the login.
	Section string
	Problem string
	Data    any

	Flash  string
	Look   Look
	Banner bool
}

func (s *Site) render(w http.ResponseWriter, r *http.Request, p page) {
	p.Look, p.Flash, p.Banner = s.currentLook(), cookie(r, "flash"), wantsBanner(w, r)
	if p.Flash != "" {
		setCookie(w, "flash", "")
	}
	pages := redesignedPages
	if p.Look == Old {
		pages = oldPages
	}
	var body bytes.Buffer
	if err := pages().ExecuteTemplate(&body, p.template, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(max(p.status, http.StatusOK))
	_, _ = body.WriteTo(w)
}

// wantsBanner holds from a visit with ?banner until the banner is answered.
func wantsBanner(w http.ResponseWriter, r *http.Request) bool {
	if r.URL.Query().Has("banner") {
		setCookie(w, "banner", "due")
		return true
	}
	return cookie(r, "banner") != ""
}

// proceed sends the browser to a page that shows this message once.
func proceed(w http.ResponseWriter, r *http.Request, path, message string) {
	setCookie(w, "flash", message)
	http.Redirect(w, r, path, http.StatusSeeOther)
}

func cookie(r *http.Request, name string) string {
	found, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(found.Value)
	return value
}

// setCookie removes the cookie where the value is empty.
func setCookie(w http.ResponseWriter, name, value string) {
	baked := &http.Cookie{Name: name, Value: url.QueryEscape(value), Path: "/", SameSite: http.SameSiteLaxMode}
	if value == "" {
		baked.MaxAge = -1
	}
	http.SetCookie(w, baked)
}
