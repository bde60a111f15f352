package stepenv

import (
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// Args are fields with their ${{ }} filled in and their types checked. A getter gives the zero value for an absent one.
type Args map[string]any

// Named is one member of a map of objects, which keeps its order.
type Named struct {
	Name string
	Args Args
}

// Get is a field of any type.
func Get[T any](args Args, name string) T {
	value, _ := args[name].(T)
	return value
}

// Has reports whether the field was given or has a default.
func (a Args) Has(name string) bool { _, given := a[name]; return given }

// Text is a text, code or condition field.
func (a Args) Text(name string) string { return Get[string](a, name) }

// Texts is a list of texts.
func (a Args) Texts(name string) []string { return Get[[]string](a, name) }

// Int is a whole number.
func (a Args) Int(name string) int { return Get[int](a, name) }

// Bool is a boolean.
func (a Args) Bool(name string) bool { return Get[bool](a, name) }

// Duration is a duration.
func (a Args) Duration(name string) time.Duration { return Get[time.Duration](a, name) }

// Object is a nested map of fields, or nil.
func (a Args) Object(name string) Args { return Get[Args](a, name) }

// Target is a target.
func (a Args) Target(name string) expr.Resolved { return Get[expr.Resolved](a, name) }

// At gives an error the position of the value that caused it.
func At(pos spec.Pos, err error) error {
	return fault.From(err).WithPosition(&fault.Position{File: pos.File, Line: pos.Line, Col: pos.Col, Width: pos.Width, Snippet: pos.Snippet()})
}

// place is At for an error that may be nil, or may have a more exact position already.
func place(value *spec.Value, err error) error {
	if err == nil || fault.From(err).At != nil {
		return err
	}
	return At(value.Pos, err)
}
