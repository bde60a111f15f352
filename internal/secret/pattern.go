package secret

import (
	"encoding/base64"
	"strings"
)

// A shorter piece of base64 would match by chance.
const minFragment = 6

// pattern is one spelling of a secret, folded as readings are.
type pattern string

func patternsOf(value string) []pattern {
	spellings := []string{value, base64.StdEncoding.EncodeToString([]byte(value))}
	// Inside a longer text, such as "user:password", base64 depends on where the secret starts.
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		own := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]
		if len(own) >= minFragment {
			spellings = append(spellings, own, strings.NewReplacer("+", "-", "/", "_").Replace(own))
		}
	}
	seen := map[pattern]bool{"": true}
	var patterns []pattern
	for _, spelling := range spellings {
		if folded := pattern(plainReading(spelling).folded().text); !seen[folded] {
			seen[folded] = true
			patterns = append(patterns, folded)
		}
	}
	return patterns
}

func (p pattern) appendSpans(spans []Span, in reading) []Span {
	for from := 0; ; from++ {
		next := strings.Index(in.text[from:], string(p))
		if next < 0 {
			return spans
		}
		from += next
		spans = append(spans, Span{From: in.source(from), To: in.source(from + len(p))})
	}
}
