package secret

import (
	"encoding/base64"
	"strings"
)

const (
	// A shorter piece of base64 would match by chance.
	minFragment = 6
	// So would a shorter secret in another letter case, or a shorter beginning of one.
	minRecased, minBeginning = 8, 4
	// In data, a beginning counts from this length on, or where it is more than half of the secret.
	minBeginningInData = 12
)

// cutMarks end a text that was shortened. The last is the browser's, in a script's error.
var cutMarks = []string{"…", "...", `"...`}

// pattern is one spelling of a secret, with its white space normalised as in a decoded text.
type pattern struct {
	text string
	// of is the secret.
	of string
}

func patternsOf(value string) []pattern {
	spellings := []string{value, base64.StdEncoding.EncodeToString([]byte(value))}
	// A style sheet can show text in capitals, and an address has its host in small letters.
	if len(value) >= minRecased {
		spellings = append(spellings, strings.ToUpper(value), strings.ToLower(value))
	}
	// Inside a longer text, such as "user:password", base64 depends on where the secret starts.
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		own := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]
		if len(own) >= minFragment {
			spellings = append(spellings, own, strings.NewReplacer("+", "-", "/", "_").Replace(own))
		}
	}
	seen := map[string]bool{"": true}
	var patterns []pattern
	for _, spelling := range spellings {
		if folded := undecoded(spelling).folded().text; !seen[folded] {
			seen[folded] = true
			patterns = append(patterns, pattern{text: folded, of: value})
		}
	}
	return patterns
}

func (p pattern) appendSpans(spans []Span, in decoding, offset int, forData bool) []Span {
	shortest := minBeginning
	if forData {
		shortest = max(shortest, min(len(p.text)/2+1, minBeginningInData))
	}
	for _, mark := range cutMarks {
		spans = p.appendCutOff(spans, in, offset, mark, shortest)
	}
	for from := 0; ; from++ {
		next := strings.Index(in.text[from:], p.text)
		if next < 0 {
			return spans
		}
		from += next
		spans = append(spans, Span{From: offset + in.source(from), To: offset + in.source(from+len(p.text))})
	}
}

// appendCutOff finds the beginning of a secret where a page or a message has shortened it.
func (p pattern) appendCutOff(spans []Span, in decoding, offset int, mark string, shortest int) []Span {
	for end := 0; ; end += len(mark) {
		next := strings.Index(in.text[end:], mark)
		if next < 0 {
			return spans
		}
		end += next
		for length := min(len(p.text)-1, end); length >= shortest; length-- {
			if in.text[end-length:end] == p.text[:length] {
				spans = append(spans, Span{From: offset + in.source(end-length), To: offset + in.source(end)})
				break
			}
		}
	}
}
