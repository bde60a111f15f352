package mailbox

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"golang.org/x/text/unicode/norm"
)

// Filter says which mail a flow waits for. An empty field lets any mail pass.
type Filter struct {
	Subject, From, To string
	Pattern           *regexp.Regexp
}

// rejects gives the reason why a mail's headers do not pass, or "".
func (f Filter) rejects(envelope *imap.Envelope) string {
	switch {
	case !containsWords(envelope.Subject, f.Subject):
		return "with another subject"
	case !hasAddress(envelope.From, f.From):
		return "from another sender"
	case !hasAddress(slices.Concat(envelope.To, envelope.Cc), f.To):
		return "to another address"
	}
	return ""
}

// findMatch sets the mail's Match from its text, else its subject, else a link. It is false where the pattern is in none.
func (f Filter) findMatch(mail *Mail) bool {
	if f.Pattern == nil {
		return true
	}
	for _, text := range slices.Concat([]string{mail.Text, mail.Subject}, mail.Links) {
		if groups := f.Pattern.FindStringSubmatch(text); groups != nil {
			mail.Match = groups[min(1, len(groups)-1)]
			return true
		}
	}
	return false
}

func fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(text)), " "))
}

// containsWords ignores letter case and spacing. A number counts only whole, so that "Invoice 1" is not in "Invoice 17".
func containsWords(text, words string) bool {
	if words = fold(words); words == "" {
		return true
	}
	pattern := regexp.QuoteMeta(words)
	if isDigit(words[0]) {
		pattern = `(^|\D)` + pattern
	}
	if isDigit(words[len(words)-1]) {
		pattern += `($|\D)`
	}
	return regexp.MustCompile(pattern).MatchString(fold(text))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// hasAddress compares whole what stands on either side of an @, so that ann@example.com is not joann@example.com.
// A domain alone also matches its subdomains. Other words may be any part of the name or the address.
func hasAddress(addresses []imap.Address, wanted string) bool {
	wanted = fold(wanted)
	user, host, isAddress := strings.Cut(wanted, "@")
	return wanted == "" || slices.ContainsFunc(addresses, func(a imap.Address) bool {
		switch {
		case isAddress:
			return (user == "" || user == fold(a.Mailbox)) && (host == "" || host == fold(a.Host))
		case strings.Contains(wanted, ".") && !strings.Contains(wanted, " "):
			return strings.HasSuffix("."+fold(a.Host), "."+wanted) || wanted == fold(a.Mailbox)
		}
		return containsWords(a.Name+" "+a.Addr(), wanted)
	})
}
