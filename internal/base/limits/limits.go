// Package limits says what steps may reach when a coding agent wrote them: origins, files, secrets and scripts.
package limits

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
)

// Limits do not change once they are in use. A nil Limits allows everything.
type Limits struct {
	// Dir is the folder that files must stay in, with its links resolved.
	Dir string
	// Private are files in Dir that hold secrets, with their links resolved.
	Private []string
	// Origins come from ParseOrigin.
	Origins []string
	Secrets []Secret
	Script  bool
}

// Secret is one that steps may use. It comes from Env or from File.
type Secret struct {
	Name, Env, File, Value string
	// Origins are where it may be typed, if not on every allowed origin. No flow can add to them.
	Origins []string
}

// Ask begins the hint of every refusal, since the agent cannot change the limits itself.
const Ask = "ask the person who set up rpa mcp to add "

const anyOrigin = "*"

// ParseOrigin reads an origin, one whose host starts with *., or a * for every http(s) origin.
func ParseOrigin(text string) (string, error) {
	if text = strings.TrimSpace(text); text == anyOrigin {
		return text, nil
	}
	own := serverOf(text)
	if own == "" || strings.Contains(strings.Replace(own, "://*.", "", 1), "*") {
		return "", fault.BadUsage("%q is not an origin", text).WithHint("write it as http://localhost:3000, https://*.example.com or imaps://mail.example.com")
	}
	return own, nil
}

// serverOf is an address's origin, also for the schemes of mail servers and proxies.
func serverOf(address string) string {
	parsed, err := url.Parse(address)
	if err == nil && parsed.Host != "" && slices.Contains([]string{"imap", "imaps", "socks5"}, parsed.Scheme) {
		return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
	}
	return origin.Of(address)
}

// Allows reports whether a request may go to an address.
func (l *Limits) Allows(address string) bool {
	own := serverOf(address)
	return l == nil || own != "" && slices.ContainsFunc(l.Origins, func(allowed string) bool {
		start, end, wild := strings.Cut(allowed, "*")
		if allowed == anyOrigin {
			start = "http"
		}
		return own == allowed || wild && strings.HasPrefix(own, start) && strings.HasSuffix(own, end)
	})
}

// CheckAddress refuses an address that is not on an allowed origin.
func (l *Limits) CheckAddress(address string) error {
	switch own := serverOf(address); {
	case l.Allows(address) || address == "about:blank":
		return nil
	case strings.HasPrefix(address, "data:"):
		return l.CheckScript("a data: page")
	case own == "":
		return fault.Failed("only http and https addresses are allowed, and %q is none", address)
	default:
		return fault.Failed("%s is not an allowed origin", own).With("allowed", cmp.Or(strings.Join(l.Origins, ", "), "none")).
			WithHint("nothing was sent there. If it is needed, "+Ask+"--allow-origin %s", own)
	}
}

// CheckScript refuses something by which steps would run JavaScript of their own.
func (l *Limits) CheckScript(what string) error {
	if l == nil || l.Script {
		return nil
	}
	return fault.Failed("%s can run JavaScript, which is not allowed", what).WithHint("use other steps, or " + Ask + "--allow-script")
}

// SecretFrom gives the allowed secret that has this source. A name would prove nothing, as a flow chooses its own.
func (l *Limits) SecretFrom(env, file string) (Secret, bool) {
	i := slices.IndexFunc(l.Secrets, func(own Secret) bool {
		return file == "" && env != "" && own.Env == env || file != "" && own.File != "" && resolve(own.File) == resolve(file)
	})
	if i < 0 {
		return Secret{}, false
	}
	return l.Secrets[i], true
}
