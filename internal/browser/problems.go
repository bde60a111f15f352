package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
)

const (
	listedProblems = 5
	// Other sites are mostly trackers and advertisements, but may be the page's API.
	listedOfOtherSites = 2
	longestProblem     = 200
)

// credentialInAddress finds a password before the host, and query values that are credentials by their name and length.
var credentialInAddress = lazy.Regexp(`(?i)(://[^/:@]*:)[^/@]+(@)|([?&#][\w.-]*(?:token|key|secret|pass|pwd|auth|sig|session|sid|code|jwt|credential)[\w.-]*=)[^&#]{5,}`)

// Problems lists the requests that failed and the script errors since a moment, as details for a failure.
func (s *Session) Problems(since time.Time) (details []result.Detail) {
	shown, requested := s.URL(), read(s, func() string { return s.Tabs.current.requested })
	var requests, thrown problemLines
	for _, e := range read(s, func() []Exchange { return slices.Clone(s.Traffic.failed) }) {
		// The failure names the page and its status already, or the address that could not be opened.
		isPage := e.Kind == "document" && e.Method == http.MethodGet && (e.URL == shown || e.URL == requested && e.Status == 0)
		if e.at.After(since) && !isPage {
			requests.add(s.Traffic.Describe(e), sameSite(e.URL, shown))
		}
	}
	for _, failure := range read(s, func() []scriptFailure { return slices.Clone(s.PageLog.errors) }) {
		// Browsers report this one for a layout that takes two passes, which is harmless.
		if failure.at.After(since) && !strings.Contains(failure.text, "ResizeObserver loop") {
			thrown.add(s.describeThrown(failure), failure.url == "" || sameSite(failure.url, shown))
		}
	}
	details = append(requests.details("failed request"), thrown.details("script error")...)
	for _, route := range latestDistinct(s.Routes.Unused(), listedProblems) {
		details = append(details, result.Detail{Label: "unused route", Text: route})
	}
	return details
}

func (s *Session) describeThrown(failure scriptFailure) string {
	text := shorten(strings.Join(strings.Fields(s.settings.Redactor.Text(failure.text)), " "))
	if address, _, _ := strings.Cut(failure.url, "?"); address != "" {
		text += fmt.Sprintf(" (%s:%d)", s.showAddress(address), failure.line)
	}
	return text
}

// showAddress redacts before it shortens, so that no part of a secret is left.
func (s *Session) showAddress(address string) string {
	return shorten(credentialInAddress().ReplaceAllString(s.settings.Redactor.Text(address), "${1}${3}"+secret.Mask+"${2}"))
}

func shorten(text string) string {
	if letters := []rune(text); len(letters) > longestProblem {
		return string(letters[:longestProblem]) + "…"
	}
	return text
}

// problemLines keeps the page's own site apart, so that other sites cannot crowd it out.
type problemLines struct{ own, others []string }

func (p *problemLines) add(line string, own bool) {
	if own {
		p.own = append(p.own, line)
	} else {
		p.others = append(p.others, line)
	}
}

func (p *problemLines) details(label string) (details []result.Detail) {
	for _, line := range append(latestDistinct(p.own, listedProblems), latestDistinct(p.others, listedOfOtherSites)...) {
		details = append(details, result.Detail{Label: label, Text: line})
	}
	return details
}

// latestDistinct gives the last few different lines in their order, each with its count where it was repeated.
func latestDistinct(lines []string, limit int) (latest []string) {
	counts := map[string]int{}
	for _, line := range slices.Backward(lines) {
		if counts[line]++; counts[line] == 1 && len(latest) < limit {
			latest = append(latest, line)
		}
	}
	slices.Reverse(latest)
	for i, line := range latest {
		if counts[line] > 1 {
			latest[i] = fmt.Sprintf("%s, %d times", line, counts[line])
		}
	}
	return latest
}

// IsOfSite reports whether the request went to the same registrable domain as this address.
func (e Exchange) IsOfSite(address string) bool { return sameSite(e.URL, address) }

func sameSite(one, other string) bool {
	site := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		if domain, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
			return domain
		}
		return parsed.Hostname()
	}
	return site(one) == site(other)
}
