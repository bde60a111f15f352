//go:build system && unix

package cli

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/testing/mailtest"
)

// invoicePortal is the site of examples/nightly. A session ends when it asks for a fourth invoice.
type invoicePortal struct {
	*httptest.Server
	mu             sync.Mutex
	code, ticket   string
	views          int
	logins, expiry int
	// bookings has the totals that were booked for each invoice.
	bookings map[string][]string
	// closedAccount is refused. afterBooking is called before a booking is answered.
	closedAccount string
	afterBooking  func()
	alerts        []string
}

func totalOf(invoice string) string { return "1" + invoice + ".50" }

func newInvoicePortal(t *testing.T, mail *mailtest.Server) *invoicePortal {
	p, mux := &invoicePortal{bookings: map[string][]string{}}, http.NewServeMux()
	page := func(w http.ResponseWriter, format string, args ...any) {
		_, _ = fmt.Fprintf(w, "<!doctype html>"+format, args...)
	}
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		page(w, `<form method=post><label>Password <input type=password name=password></label><button>Send me a code</button></form>`)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") != "portal-canary" {
			page(w, "Wrong password")
			return
		}
		p.logins++
		p.code = fmt.Sprint(731_000 + p.logins)
		if err := mail.Deliver("robot", "From: portal@example.com\nSubject: Your code\n\nIt is "+p.code+".\n"); err != nil {
			t.Error(err)
		}
		page(w, `<form method=post action=/login/code><label>Code <input name=code></label><button>Log in</button></form>`)
	})
	mux.HandleFunc("POST /login/code", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("code") == p.code {
			p.ticket, p.views = rand.Text(), 0
			http.SetCookie(w, &http.Cookie{Name: "ticket", Value: p.ticket, Path: "/"})
			page(w, "<title>Invoices</title>")
		}
	})
	mux.HandleFunc("GET /invoices/{id}", func(w http.ResponseWriter, r *http.Request) {
		if p.views++; p.views > 3 {
			p.ticket, p.expiry = "", p.expiry+1
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		page(w, `<a href="/invoices/%s/pdf">PDF</a><form method=post><label>Account <input name=account></label>
			<label>Total <input name=total></label><button>Book</button></form>`, r.PathValue("id"))
	})
	mux.HandleFunc("GET /invoices/{id}/pdf", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.PathValue("id")+".pdf")
		_, _ = w.Write(onePagePDF("Total " + totalOf(r.PathValue("id"))))
	})
	mux.HandleFunc("POST /invoices/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("account") == p.closedAccount {
			page(w, "<p class=rejected>The account is closed</p>")
			return
		}
		p.bookings[r.PathValue("id")] = append(p.bookings[r.PathValue("id")], r.FormValue("total"))
		if p.afterBooking != nil {
			p.afterBooking()
		}
		page(w, "<p class=booked>Booked as B-%s</p>", r.PathValue("id"))
	})
	mux.HandleFunc("POST /alerts", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.alerts = append(p.alerts, string(body))
	})
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if cookie, err := r.Cookie("ticket"); strings.HasPrefix(r.URL.Path, "/invoices") && (err != nil || cookie.Value != p.ticket) {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *invoicePortal) with(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *invoicePortal) booked() (bookings map[string][]string) {
	p.with(func() { bookings = maps.Clone(p.bookings) })
	return bookings
}

func onePagePDF(text string) []byte {
	content := "BT /F 12 Tf 20 100 Td (" + text + ") Tj ET"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
	}
	file, index := []byte("%PDF-1.4\n"), "xref\n0 5\n0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", index, len(file))
}
