package serve

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/web"
)

// guard lets a request through only if it names this server, comes from no other site, and has the token.
func (s *Server) guard(next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	_ = crossOrigin.AddTrustedOrigin(s.URL) // It was checked at the start.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"X-Content-Type-Options": "nosniff", "X-Frame-Options": "SAMEORIGIN", "Cross-Origin-Resource-Policy": "same-origin",
			"Cross-Origin-Opener-Policy": "same-origin", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxSendTime)) // Our own server's connections can.
		}
		site := r.Header.Get("Sec-Fetch-Site")
		switch {
		case !s.isOwnHost(r.Host):
			s.fail(w, r, api.Refuse(http.StatusForbidden, "this server does not answer to the name %.200q", r.Host).WithHint("if that is its address, start it with --url"))
		// Another site may link to the page, and do nothing else.
		case crossOrigin.Check(r) != nil, (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document":
			s.fail(w, r, api.Refuse(http.StatusForbidden, "a request from another site is refused"))
		case r.URL.Path == "/" && (r.Method == http.MethodPost || r.URL.Query().Has("token")):
			s.signIn(w, r)
		case r.URL.Path == "/healthz" || s.hasToken(r):
			next.ServeHTTP(w, r)
		case r.URL.Path == "/":
			web.SignIn(w, false)
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			s.fail(w, r, api.Refuse(http.StatusUnauthorized, "the token is missing or wrong").WithHint("send it as Authorization: Bearer TOKEN"))
		}
	})
}

// isOwnHost stops DNS rebinding, in which another site's name comes to mean this machine. An address cannot be rebound.
func (s *Server) isOwnHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return err == nil || host != "" && slices.ContainsFunc(append(slices.Clip(s.hosts), "localhost"), func(own string) bool { return strings.EqualFold(own, host) })
}

func (s *Server) hasToken(r *http.Request) bool {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && s.isToken(token) {
		return true
	}
	own := s.cookie()
	sent, err := r.Cookie(own.Name)
	return err == nil && hmac.Equal([]byte(sent.Value), []byte(own.Value))
}

func (s *Server) isToken(text string) bool {
	sent, own := sha256.Sum256([]byte(strings.TrimSpace(text))), sha256.Sum256([]byte(s.Token))
	return hmac.Equal(sent[:], own[:])
}

// cookie stands for the token in a browser. Its name differs between servers, as all ports of a host share their cookies.
func (s *Server) cookie() *http.Cookie {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(s.Token))
		mac.Write([]byte(purpose))
		return hex.EncodeToString(mac.Sum(nil))
	}
	return &http.Cookie{
		Name: "rpa-" + derive("name")[:8], Value: derive("cookie"), Path: "/", MaxAge: 30 * 24 * 60 * 60,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.URL, "https:"),
	}
}

// signIn takes the token from the link or the form. The redirect takes it out of the address bar.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	if !s.isToken(r.FormValue("token")) {
		s.log.Warn("wrong token", "by", caller(r))
		web.SignIn(w, true)
		return
	}
	http.SetCookie(w, s.cookie())
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// caller is who made a request, for the log. The user is a reverse proxy's word.
func caller(r *http.Request) string {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	if user := cmp.Or(r.Header.Get("X-Forwarded-Email"), r.Header.Get("X-Forwarded-User")); user != "" {
		return fmt.Sprintf("%.200s (%s)", user, address)
	}
	return address
}
