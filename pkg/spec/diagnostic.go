package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Diagnostic is one mistake: its place, what is wrong, and the hint.
type Diagnostic struct {
	File string `json:"file"`
	// Line and Col count from 1. They are 0 where the file could not be read at all.
	Line int `json:"line"`
	Col  int `json:"col"`
	// Width is how many characters of Snippet, from Col on, are at fault.
	Width   int    `json:"width"`
	Message string `json:"message"`
	// Snippet is the source line.
	Snippet string `json:"snippet,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// Error is "file:line:col: message".
func (d Diagnostic) Error() string {
	if d.Line == 0 {
		return d.File + ": " + d.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Col, d.Message)
}

// Diagnostics is the error of a load that failed: every mistake, in the order of the text.
type Diagnostics []Diagnostic

// Error has one line for each mistake.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

func diagnose(at Pos, message, hint string) Diagnostic {
	d := Diagnostic{File: at.File, Line: at.Line, Col: at.Col, Width: at.Width, Message: message, Hint: hint}
	if snippet := at.Snippet(); len(snippet) <= maxSnippetBytes {
		d.Snippet = snippet
	}
	return d
}

// sorted orders the mistakes by file, starting with first, and then by position. It drops duplicates,
// which an anchor that is used many times would cause.
func (ds Diagnostics) sorted(first string) Diagnostics {
	order := map[string]int{first: 0}
	seen := map[Diagnostic]bool{}
	var kept Diagnostics
	for _, d := range ds {
		if _, known := order[d.File]; !known {
			order[d.File] = len(order)
		}
		key := d
		if strings.HasPrefix(d.Hint, "did you mean") {
			key.Message = "" // One typo is one mistake, whichever verbs it reaches.
		}
		if !seen[key] {
			kept, seen[key] = append(kept, d), true
		}
	}
	slices.SortStableFunc(kept, func(a, b Diagnostic) int {
		return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line, a.Col-b.Col)
	})
	return kept
}
