package browser

import (
	"regexp"
	"testing"

	"github.com/rpa/rpa/internal/base/limits"
)

func TestSocketsAndRequestsHaveTheSameOrigins(t *testing.T) {
	for _, origins := range [][]string{nil, {"*"}, {"https://*.example.com", "http://localhost:3000", "http://[::1]:3000", "imaps://example.com"}} {
		pattern, allowed := regexp.MustCompile(originPattern(origins)), limits.Limits{Origins: origins}
		for _, address := range []string{
			"https://a.b.example.com", "https://example.com", "http://a.example.com", "https://a.example.com:8443", "https://a-example.com",
			"https://a.example.com.test", "http://localhost:3000", "https://localhost:3000", "http://localhost:30001", "http://[::1]:3000",
		} {
			if got := pattern.MatchString(address); got != allowed.Allows(address) {
				t.Errorf("with %q, a socket to %s is allowed: %t", origins, address, got)
			}
		}
	}
}
