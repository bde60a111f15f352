package limits_test

import (
	"testing"

	"github.com/rpa/rpa/internal/base/limits"
)

func TestAllows(t *testing.T) {
	for _, c := range []struct {
		allowed, address string
		want             bool
	}{
		{"HTTPS://Example.com:443/login", "https://example.com/a", true},
		{"https://example.com", "http://example.com", false},
		{"https://example.com", "https://example.com:8443", false},
		{"https://example.com", "https://example.com@other.test/", false},
		{"https://example.com", `https://other.test\@example.com/`, false},
		{"https://*.example.com", "https://a.b.example.com", true},
		{"https://*.example.com", "https://badexample.com", false},
		{"https://*.example.com", "https://a.example.com.other.test", false},
		{"https://*.example.com", "https://other.test/.example.com", false},
		{"*", "http://localhost:3000", true},
		{"*", "file:///notes.txt", false},
		{"*", "imaps://mail.example.com", false},
		{"imaps://mail.example.com", "imaps://mail.example.com/Codes", true},
	} {
		allowed, err := limits.ParseOrigin(c.allowed)
		if got := (&limits.Limits{Origins: []string{allowed}}).Allows(c.address); err != nil || got != c.want {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
	for _, text := range []string{"", "example.com", "localhost:3000", "https://*example.com", "https://a.*.com", "file:///"} {
		if _, err := limits.ParseOrigin(text); err == nil {
			t.Errorf("%q was taken as an origin", text)
		}
	}
}
