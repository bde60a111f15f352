// Package web is the page of rpa serve. It holds no data: its script asks the API.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"net/http"
	"strings"

	"github.com/rpa/rpa/internal/report"
)

//go:embed page
var files embed.FS

// scriptOrder ends with the script that starts the page.
var scriptOrder = []string{"types", "api", "patch", "words", "controls", "flows", "form", "history", "approvals", "settle", "progress", "run", "todo", "heals", "app"}

// Handler answers every request with the page, which has its script and its style inside it.
func Handler() http.Handler {
	script := `"use strict";` + "\n" + report.SharedScript
	for _, name := range scriptOrder {
		script += read(name + ".js")
	}
	page := newDocument("app.html", script)
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { page.write(w, http.StatusOK) })
}

// SignIn answers 401 with a form that posts the field token to the same address. Refused says that a wrong one was given.
func SignIn(w http.ResponseWriter, refused bool) {
	page := newDocument("signin.html", "")
	if refused {
		page.markup = strings.Replace(page.markup, `role="alert" hidden`, `role="alert"`, 1)
	}
	page.write(w, http.StatusUnauthorized)
}

func read(name string) string {
	content, _ := files.ReadFile("page/" + name) // It is embedded.
	return string(content)
}

type document struct{ markup, policy string }

func newDocument(name, script string) document {
	style := report.SharedStyle + read("page.css")
	return document{
		markup: strings.NewReplacer("{{style}}", style, "{{script}}", script).Replace(read(name)),
		policy: "default-src 'none'; script-src " + hash(script) + "; style-src " + hash(style) + "; img-src 'self' data:; connect-src 'self'; " +
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	}
}

// hash names an inline text in a policy. A browser hashes it with Unix line ends, whatever git has made of them.
func hash(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (d document) write(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", d.policy)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, d.markup)
}
