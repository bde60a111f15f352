package browser

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

// URLPattern picks addresses by a glob: ** is any text, * any text without a slash, and {a,b} either.
// A backslash makes the next character plain. A glob with no question mark takes any query.
type URLPattern struct {
	glob   string
	regexp *regexp.Regexp
}

// QuoteGlob gives the glob that matches only this text.
var QuoteGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `{`, `\{`, `}`, `\}`, `,`, `\,`).Replace

var globToken = lazy.Regexp(`(?s)\\.|/\*\*+/|\*\*+|.`)

// ParseURLPattern reads a glob for whole, absolute addresses.
func ParseURLPattern(glob string) (URLPattern, error) {
	inBraces, balanced := false, true
	source := globToken().ReplaceAllStringFunc(glob, func(token string) string {
		switch {
		case token == "{" || token == "}":
			balanced, inBraces = balanced && inBraces == (token == "}"), token == "{"
			return map[string]string{"{": "(?:", "}": ")"}[token]
		case token == "," && inBraces:
			return "|"
		case token == "*":
			return "[^/]*"
		case strings.HasPrefix(token, "**"):
			return ".*"
		case strings.HasPrefix(token, "/**"):
			return "/(?:.*/)?"
		case len(token) > 1:
			token = strings.TrimPrefix(token, `\`)
		}
		return regexp.QuoteMeta(token)
	})
	compiled, err := regexp.Compile("^" + source + "$")
	if err != nil || inBraces || !balanced {
		return URLPattern{}, fault.Failed("the braces in %q do not pair up", glob).WithHint(`write alternatives as {png,jpg}, and a plain brace as \{`)
	}
	return URLPattern{glob, compiled}, nil
}

// Matches takes the address as it is sent or as a person would write it, without percent escapes.
func (p URLPattern) Matches(address string) bool {
	forms := []string{address}
	if path, _, hasQuery := strings.Cut(address, "?"); hasQuery && !strings.Contains(p.glob, "?") {
		forms = append(forms, path)
	}
	return slices.ContainsFunc(forms, func(form string) bool {
		plain, err := url.PathUnescape(form)
		return p.regexp.MatchString(form) || err == nil && p.regexp.MatchString(plain)
	})
}

func (p URLPattern) String() string { return p.glob }

// RequestFilter picks requests. An empty method is any.
type RequestFilter struct {
	URL    URLPattern
	Method string
}

func (f RequestFilter) matches(method, address string) bool {
	return (f.Method == "" || f.Method == method) && f.URL.Matches(address)
}

func (f RequestFilter) String() string { return strings.TrimSpace(f.Method + " " + f.URL.glob) }
