package secret

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"regexp"
	"strconv"
	"strings"
)

// Encoders disagree on which characters they escape, so the text is decoded rather than the secret encoded.

// An address inside an address inside JSON is three layers.
const maxLayers = 3

// decoding is a text after some decoding. Starts holds, for each of its bytes and for its end,
// the place in the original; nil means that nothing has moved.
type decoding struct {
	text   string
	starts []int32
}

func undecoded(text string) decoding { return decoding{text: text} }

func (r decoding) source(at int) int {
	if r.starts == nil {
		return at
	}
	return int(r.starts[at])
}

type encoding struct {
	mark   string
	escape *regexp.Regexp
	decode func(escape string) string
}

var encodings = []encoding{
	{"%", regexp.MustCompile(`%[0-9a-fA-F]{2}`), func(escape string) string {
		decoded, _ := hex.DecodeString(escape[1:])
		return string(decoded)
	}},
	{`\`, regexp.MustCompile(`\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\x[0-9a-fA-F]{2}|\\[^uUx]`), decodeBackslash},
	{"&", regexp.MustCompile(`&#?[0-9a-zA-Z]{1,32};`), html.UnescapeString},
}

func decodeBackslash(escape string) string {
	var decoded string
	if json.Unmarshal([]byte(`"`+escape+`"`), &decoded) == nil {
		return decoded
	}
	if decoded, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return decoded
	}
	return escape[1:]
}

// decodingsOf gives the text as it is and under each order of decodings that changes it, all folded.
func decodingsOf(text string) []decoding {
	all := []decoding{undecoded(text)}
	seen := map[string]bool{text: true}
	for layer, from := 0, 0; layer < maxLayers; layer++ {
		newest := all[from:]
		from = len(all)
		for _, outer := range newest {
			for _, encoding := range encodings {
				if !strings.Contains(outer.text, encoding.mark) {
					continue
				}
				if inner := outer.replace(encoding.escape, encoding.decode); !seen[inner.text] {
					seen[inner.text] = true
					all = append(all, inner)
				}
			}
		}
	}
	for i := range all {
		all[i] = all[i].folded()
	}
	return all
}

var looseSpace = regexp.MustCompile(`[\s+\x{a0}]{2,}|[\t\n\f\r+\x{a0}]`)

// folded reads a plus as a space, as forms write it, and a run of white space as one, as pages show it.
func (r decoding) folded() decoding {
	if !strings.ContainsAny(r.text, "+\t\n\f\r\u00a0") && !strings.Contains(r.text, "  ") {
		return r
	}
	return r.replace(looseSpace, func(string) string { return " " })
}

func (r decoding) replace(pattern *regexp.Regexp, with func(string) string) decoding {
	matches := pattern.FindAllStringIndex(r.text, -1)
	if matches == nil {
		return r
	}
	text := make([]byte, 0, len(r.text))
	starts := make([]int32, 0, len(r.text)+1)
	done := 0
	keep := func(until int) {
		text = append(text, r.text[done:until]...)
		for ; done < until; done++ {
			starts = append(starts, int32(r.source(done)))
		}
	}
	for _, match := range matches {
		keep(match[0])
		escape := r.text[match[0]:match[1]]
		if decoded := with(escape); decoded != escape {
			text = append(text, decoded...)
			for range len(decoded) {
				starts = append(starts, int32(r.source(match[0])))
			}
			done = match[1]
		}
	}
	keep(len(r.text))
	return decoding{text: string(text), starts: append(starts, int32(r.source(len(r.text))))}
}
