package spec

import (
	"fmt"
	"strings"
)

// Diagnostic is one mistake: its place, what is wrong, and the cure.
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
