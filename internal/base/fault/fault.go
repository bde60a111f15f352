// Package fault is the one error type for users: what went wrong, what was seen, and a hint.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rpa/rpa/pkg/result"
)

// Blame is the kind of cause, which decides the exit code.
type Blame int

const (
	// Flow is a step that did not do what its author expected: exit 1.
	Flow Blame = iota
	// Usage is bad input, found before anything ran: exit 2.
	Usage
	// Environment is the browser, the model's service or the disk: exit 3.
	Environment
)

// Error is never changed once made, so that it can be shared between flows.
type Error struct {
	Blame   Blame
	Message string
	Details []result.Detail
	Hint    string
	// At is the value in a flow that the error belongs to, or nil where it belongs to a whole step.
	At *Position
	// Offset and Width locate a mistake inside an expression or a template, in characters.
	Offset, Width int
	cause         error
}

// Position is a place in a file, with its source line.
type Position struct {
	File, Snippet    string
	Line, Col, Width int
}

// Failed makes an error that blames the flow. As in the other constructors, %w wraps.
func Failed(format string, args ...any) *Error { return blame(Flow, format, args) }

// BadUsage makes an error that blames the command's input.
func BadUsage(format string, args ...any) *Error { return blame(Usage, format, args) }

// Broken makes an error that blames the environment.
func Broken(format string, args ...any) *Error { return blame(Environment, format, args) }

func blame(who Blame, format string, args []any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Blame: who, Message: cause.Error(), At: From(cause).At, cause: cause}
}

// From converts any error. One that does not wrap an Error is of the kind Flow.
func From(err error) *Error {
	shaped := Error{}
	if inner, ok := errors.AsType[*Error](err); ok {
		shaped = *inner
	}
	shaped.Message, shaped.cause = err.Error(), err
	return &shaped
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// With returns a copy that has one more labelled fact.
func (e *Error) With(label, text string) *Error {
	next := *e
	next.Details = append(slices.Clip(e.Details), result.Detail{Label: label, Text: text})
	return &next
}

// WithHint returns a copy that has this hint.
func (e *Error) WithHint(format string, args ...any) *Error {
	next := *e
	next.Hint = fmt.Sprintf(format, args...)
	return &next
}

// WithPosition returns a copy that has this position, which may be nil.
func (e *Error) WithPosition(at *Position) *Error {
	next := *e
	next.At = at
	return &next
}

// Failure is the error as results hold it.
func (e *Error) Failure() *result.Failure {
	at := cmp.Or(e.At, &Position{})
	return &result.Failure{
		Message: e.Message, Details: slices.Clone(e.Details), Hint: e.Hint,
		File: at.File, Line: at.Line, Col: at.Col, Width: at.Width, Snippet: at.Snippet,
	}
}
