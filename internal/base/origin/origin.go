// Package origin compares addresses the way browsers do.
package origin

import (
	"net/url"
	"slices"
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

// OfEach gives the origins of these addresses, sorted and each once. Those that have none are left out.
func OfEach(addresses []string) []string {
	var origins []string
	for _, address := range addresses {
		if own := Of(address); own != "" {
			origins = append(origins, own)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}
