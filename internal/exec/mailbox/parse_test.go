package mailbox

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"
)

func TestMailsAreDecoded(t *testing.T) {
	for name, c := range map[string]struct {
		raw  string
		want *Mail
	}{
		"plain": {"Subject: x\n\nSee (https://a.example/x?y=1).\nOr https://a.example/x?y=1", &Mail{
			Text: "See (https://a.example/x?y=1).\nOr https://a.example/x?y=1", Links: []string{"https://a.example/x?y=1"},
		}},
		"legacy charset": {"Content-Type: text/plain; charset=windows-1252\nContent-Transfer-Encoding: Quoted-Printable\n\n=80 12=\n3 f=FCr", &Mail{Text: "€ 123 für"}},
		"html, with numbers that nobody sees": {`Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

Open this mail as HTML.
--b
Content-Type: text/html

<style>p{color:#333333}</style><div style="display: none">111111</div><!-- 222222 --><p>Code:
<b>123</b><b>456</b></p><table><tr><td>1<td>2</table><a href="https://a.example/?a=1&amp;b=2">Go</a><a href="javascript:x()">No</a>
--b--`, &Mail{Text: "Code: 123456\n1 2\nGoNo", Links: []string{"https://a.example/?a=1&b=2"}}},
		"attachments keep their bytes": {`Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/csv; charset=windows-1252; name="=?ISO-8859-1?Q?M=E4rz.csv?="
Content-Transfer-Encoding: base64

gA
==
--b
Content-Type: image/png
Content-ID: <logo>

x
--b
Content-Type: application/pdf
Content-Disposition: inline; filename*=UTF-8''..%2Fx.pdf

%PDF
--b--`, &Mail{Attachments: []Attachment{{"März.csv", []byte{0x80}}, {"../x.pdf", []byte("%PDF")}}}},
		"cut short": {"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: application/pdf\n\n%PD", nil},
	} {
		got, _ := parse(&imap.Envelope{}, []byte(strings.ReplaceAll(c.raw, "\n", "\r\n")))
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestFiltersDoNotMatchANeighbour(t *testing.T) {
	envelope := &imap.Envelope{
		Subject: "Re: Invoice\u00a017 is ready",
		From:    []imap.Address{{Name: "Acme Billing bank.example", Mailbox: "joann", Host: "mail.acme.example"}},
		Cc:      []imap.Address{{Mailbox: "Robot+17", Host: "example.com"}},
	}
	for filter, passes := range map[Filter]bool{
		{}: true, {Subject: "invoice 17"}: true, {Subject: "Invoice 1"}: false, {Subject: "7 is"}: false, {Subject: "Invoice .*"}: false,
		{From: "joann@mail.acme.example"}: true, {From: "ann@mail.acme.example"}: false, {From: "@mail.acme.example"}: true,
		{From: "acme.example"}: true, {From: "me.example"}: false, {From: "bank.example"}: false, {From: "acme billing"}: true,
		{To: "robot+17@example.com"}: true, {To: "robot+1@example.com"}: false, {To: "robot+1"}: false, {To: "robot+17@"}: true,
	} {
		if reason := filter.rejects(envelope); (reason == "") != passes {
			t.Errorf("%+v: rejected %q", filter, reason)
		}
	}
}

func TestMatchComesFromTextThenSubjectThenLinks(t *testing.T) {
	for pattern, want := range map[string]string{`\d{3}`: "111", `code (\d+)`: "222", `https://\S+`: "https://a.example/333", `\d{4}`: ""} {
		mail := &Mail{Text: "111", Subject: "code 222", Links: []string{"https://a.example/333"}}
		if found := (Filter{Pattern: regexp.MustCompile(pattern)}).findMatch(mail); mail.Match != want || found != (want != "") {
			t.Errorf("%s: got %q", pattern, mail.Match)
		}
	}
}
