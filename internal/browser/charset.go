package browser

import (
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// declaredInBody finds the charset of an HTML meta element or an XML declaration.
var declaredInBody = regexp.MustCompile(`(?i)(?:<meta\s[^>]*charset|<\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)`)

// Text decodes the body by its byte order mark, else by the charset that the header or the markup declares, else as UTF-8.
func (r Response) Text() string {
	kind, params, _ := mime.ParseMediaType(r.Headers["content-type"])
	label := params["charset"]
	if !utf8.Valid(r.Body) {
		if declared := declaredInBody.FindSubmatch(r.Body[:min(len(r.Body), 1024)]); label == "" && declared != nil {
			label = string(declared[1])
		}
	} else if strings.HasSuffix(kind, "json") && !strings.HasPrefix(strings.ToLower(label), "utf-16") {
		// Pages read JSON as UTF-8, so a server's wrong label goes unnoticed.
		label = ""
	}
	charset, err := htmlindex.Get(label)
	if err != nil {
		charset = encoding.Nop
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), r.Body) // Decoders replace what they cannot read.
	return string(text)
}
