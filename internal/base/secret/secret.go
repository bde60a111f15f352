// Package secret holds the one redactor that every output passes.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Mask stands where a secret was.
const Mask = "***"

// A text has dozens of decodings, so a long one, such as a body in a HAR file, is searched a window at a time.
// Windows overlap by what a secret can grow to when each of its bytes is escaped in every layer.
const (
	window       = 64 << 10
	widestEscape = 6 * 6 * 6
)

// Redactor knows the secrets of a run. It is safe for concurrent use, and its zero value knows none.
type Redactor struct {
	mutex sync.RWMutex
	// known has each value's expiry, which is zero for a value that stays secret.
	known    map[string]time.Time
	patterns []pattern
	// forData is set in the copy that ForData makes.
	forData bool
}

// Span is the bytes of a text from From up to To.
type Span struct{ From, To int }

// Add makes a value secret from now on. One that is only white space hides nothing.
func (r *Redactor) Add(value string) { r.AddUntil(value, time.Time{}) }

// AddUntil is Add for a one-time code, which ForData leaves out once it has expired. A zero time never expires.
func (r *Redactor) AddUntil(value string, expires time.Time) {
	value = strings.TrimSpace(value)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	before, known := r.known[value]
	if value == "" || known && before.IsZero() {
		return
	}
	if r.known == nil {
		r.known = map[string]time.Time{}
	}
	r.known[value] = expires
	if !known {
		r.patterns = append(r.patterns, patternsOf(value)...)
	}
}

// ForData is a copy for the data that a flow produces, where a false match costs more than in a log.
// It ignores expired codes, and a text before an ellipsis that is only the first few characters of a secret.
func (r *Redactor) ForData() *Redactor {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	data, now := &Redactor{forData: true}, time.Now()
	for _, p := range r.patterns {
		if expires := r.known[p.of]; expires.IsZero() || expires.After(now) {
			data.patterns = append(data.patterns, p)
		}
	}
	return data
}

// Empty reports whether there is nothing to hide.
func (r *Redactor) Empty() bool {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return len(r.patterns) == 0
}

// Spans finds every secret in the text, in any of its encodings. They come in order, and never touch.
func (r *Redactor) Spans(text string) []Span {
	r.mutex.RLock()
	patterns := r.patterns
	r.mutex.RUnlock()
	if len(patterns) == 0 {
		return nil
	}
	var spans []Span
	longest := slices.MaxFunc(patterns, func(a, b pattern) int { return cmp.Compare(len(a.text), len(b.text)) })
	overlap := len(longest.text) * widestEscape
	stride := max(window, 4*overlap)
	for start := 0; start < len(text); start += stride {
		for _, text := range decodingsOf(text[start:min(start+stride+overlap, len(text))]) {
			for _, pattern := range patterns {
				spans = pattern.appendSpans(spans, text, start, r.forData)
			}
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.From <= merged[last].To {
			merged[last].To = max(merged[last].To, span.To)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Text replaces every secret in the text by Mask.
func (r *Redactor) Text(text string) string {
	spans := r.Spans(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.From])
		out.WriteString(Mask)
		done = span.To
	}
	out.WriteString(text[done:])
	return out.String()
}

// Contains reports whether the text shows this one value, in any of its encodings.
func Contains(text, value string) bool {
	var only Redactor
	only.Add(value)
	return len(only.Spans(text)) > 0
}
