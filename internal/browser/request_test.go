package browser

import (
	"net/http"
	"strings"
	"testing"
)

// The first two answers are the examples of RFC 7616, and the third is that of RFC 2069 as corrected.
func TestDigestAnswers(t *testing.T) {
	const modern = `Digest realm="http-auth@example.org", qop="auth, auth-int", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v", algorithm=`
	for _, c := range []struct{ header, password, want string }{
		{modern + "MD5", "Circle of Life", `response="8ca523f5e9506fed4657c9700eebdbec"`},
		{modern + "SHA-256", "Circle of Life", `response="753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"`},
		{`digest realm="testrealm@host.com", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093"`, "CircleOfLife", `response="1949323746fe6a43ef61f9606e7febea"`},
		{`Digest realm="a \"b\", c", nonce=n, opaque=""`, "", `realm="a \"b\", c", nonce="n", uri="/dir/index.html", opaque=""`},
	} {
		request := Request{Method: http.MethodGet, URL: "http://example.org/dir/index.html#top"}
		got := Login{"Mufasa", c.password}.digest(parseChallenges(c.header)[0].params, request, "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s is answered with %s, want %s", c.header, got, c.want)
		}
	}
}

func TestTheBestKnownSchemeIsAnswered(t *testing.T) {
	for header, want := range map[string]string{
		`Negotiate, NTLM, basic realm="Digest"`:                   "Basic",
		`basic realm="x", Digest realm="x", nonce="n"`:            "Digest",
		`Digest nonce="n", algorithm=SHA-999, Basic realm="x"`:    "Basic",
		`Bearer realm="x", error_description="use Basic, or not"`: "",
	} {
		if got, _, _ := strings.Cut(Login{"a", "b"}.authorization(header, Request{}), " "); got != want {
			t.Errorf("%s is answered with %q, want %q", header, got, want)
		}
	}
}

func TestResponseText(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain; charset=windows-1252", "Gr\xf6\xdfe \x80", "Größe €"},
		{`text/csv; Charset="Shift_JIS"`, "\x93\xfa\x96\x7b", "日本"},
		{"text/plain", "Größe", "Größe"},
		{"text/plain; charset=nonsense", "Größe", "Größe"},
		{"text/plain; charset=latin1", "\xff\xfea\x00\xe9\x00", "aé"},
		{"application/json", "\xef\xbb\xbf{}", "{}"},
		{"application/json; charset=iso-8859-1", `"é"`, `"é"`},
		{"application/json; charset=iso-8859-1", "\"\xe9\"", `"é"`},
		{"text/html", "<meta charset=koi8-r>\xc4\xc1", "<meta charset=koi8-r>да"},
		{"text/xml", "<?xml version='1.0' encoding='ISO-8859-1'?>\xe9", "<?xml version='1.0' encoding='ISO-8859-1'?>é"},
	} {
		if got := (Response{Headers: map[string]string{"content-type": c.contentType}, Body: []byte(c.body)}).Text(); got != c.want {
			t.Errorf("%q as %s reads %q, want %q", c.body, c.contentType, got, c.want)
		}
	}
}
