package mailbox

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/rpa/rpa/internal/base/lazy"
)

// The limits of one mail's structure.
const (
	maxDepth = 20
	maxParts = 500
)

// Mail is a decoded mail.
type Mail struct {
	Subject, From, Text string
	// Links are the web addresses in the mail, in order and each once.
	Links []string
	// Match is the first group of the filter's pattern, or its whole match.
	Match       string
	Attachments []Attachment
}

// Attachment is a file in a mail. Its name is the sender's, and is not safe to use as a path.
type Attachment struct {
	Name    string
	Content []byte
}

func wordDecoder() *mime.WordDecoder { return &mime.WordDecoder{CharsetReader: charset.NewReaderLabel} }

// parts collects the content of a mail.
type parts struct {
	plain, html []string
	attachments []Attachment
	count       int
}

func parse(envelope *imap.Envelope, raw []byte) (_ *Mail, wellFormed bool) {
	message, err := mail.ReadMessage(bytes.NewReader(raw))
	var p parts
	if err != nil || p.read(textproto.MIMEHeader(message.Header), message.Body, 0) != nil {
		return nil, false
	}
	shown, links := readHTML(strings.Join(p.html, "\n"))
	plain := strings.TrimSpace(strings.ReplaceAll(strings.Join(p.plain, "\n"), "\r\n", "\n"))
	// Where a mail has both, people see the HTML, and the plain text may only say so.
	parsed := &Mail{Subject: envelope.Subject, Text: cmp.Or(shown, plain), Attachments: p.attachments}
	if len(envelope.From) > 0 {
		parsed.From = envelope.From[0].Addr()
	}
	seen := map[string]bool{}
	for _, link := range slices.Concat(links, linksIn(shown), linksIn(plain)) {
		if !seen[link] {
			seen[link], parsed.Links = true, append(parsed.Links, link)
		}
	}
	return parsed, true
}

func (p *parts) read(header textproto.MIMEHeader, body io.Reader, depth int) error {
	if p.count++; depth > maxDepth || p.count > maxParts {
		return errors.New("too many parts")
	}
	kind, options, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(kind, "multipart/") {
		return p.readEach(multipart.NewReader(body, options["boundary"]), depth+1)
	}
	switch strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding"))) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	content, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	disposition, file, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	name := cmp.Or(file["filename"], options["name"])
	if decoded, err := wordDecoder().DecodeHeader(name); err == nil {
		name = decoded
	}
	switch isBody := disposition != "attachment" && name == ""; {
	case isBody && (kind == "text/plain" || kind == ""):
		p.plain = append(p.plain, decodeText(content, options["charset"]))
	case isBody && kind == "text/html":
		p.html = append(p.html, decodeText(content, options["charset"]))
	case disposition != "attachment" && strings.HasPrefix(kind, "image/") && header.Get("Content-Id") != "":
		// A picture inside the text, such as a logo.
	default:
		p.attachments = append(p.attachments, Attachment{cmp.Or(name, "attachment"), content})
	}
	return nil
}

func (p *parts) readEach(members *multipart.Reader, depth int) error {
	for {
		part, err := members.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = p.read(part.Header, part, depth)
		}
		if err != nil {
			return err
		}
	}
}

func decodeText(content []byte, label string) string {
	// Mail that says it is ASCII and is not, is mostly UTF-8.
	if encoding, _ := charset.Lookup(label); encoding != nil && !strings.EqualFold(label, "us-ascii") {
		content, _ = encoding.NewDecoder().Bytes(content)
	}
	return strings.ToValidUTF8(string(content), "\ufffd")
}

var (
	webAddress  = lazy.Regexp(`(?i)https?://[^\s<>"]+`)
	hiddenStyle = lazy.Regexp(`(?i)(^|;)\s*display\s*:\s*none`)
)

// linksIn finds addresses in plain text, without the punctuation of the sentence around them.
func linksIn(text string) []string {
	links := webAddress().FindAllString(text, -1)
	for i, link := range links {
		punctuation := ".,;:!?'"
		if !strings.ContainsAny(link, "([") {
			punctuation += ")]"
		}
		links[i] = strings.TrimRight(link, punctuation)
	}
	return links
}

// readHTML gives the text that a reader sees, a line for each block, and the targets of its links.
func readHTML(source string) (text string, links []string) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", nil
	}
	var out strings.Builder
	var visit func(*html.Node)
	visit = func(node *html.Node) {
		if node.Type == html.TextNode {
			out.WriteString(strings.ReplaceAll(node.Data, "\n", " "))
			return
		}
		for _, attribute := range node.Attr {
			if attribute.Key == "hidden" || attribute.Key == "style" && hiddenStyle().MatchString(attribute.Val) {
				return
			}
		}
		gap := "\n"
		switch node.Data {
		case "head", "style", "script":
			return
		case "td", "th":
			gap = " "
		case "a", "b", "code", "em", "font", "i", "img", "small", "span", "strong", "sub", "sup", "u", "wbr":
			gap = ""
		}
		if node.Type != html.ElementNode {
			gap = ""
		}
		for _, attribute := range node.Attr {
			if link := strings.TrimSpace(attribute.Val); node.Data == "a" && attribute.Key == "href" && strings.HasPrefix(strings.ToLower(link), "http") {
				links = append(links, link)
			}
		}
		out.WriteString(gap)
		for child := range node.ChildNodes() {
			visit(child)
		}
		out.WriteString(gap)
	}
	visit(root)
	var lines []string
	for line := range strings.Lines(out.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n"), links
}
