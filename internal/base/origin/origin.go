// Package origin compares addresses the way browsers do.
package origin

import (
	"net/url"
	"strings"
)

// Of gives an address's scheme, host and port as a browser writes them, or nothing where it is not http(s).
func Of(address string) string {
	// What follows the host may hold escapes that browsers take and Go does not.
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort)
}
