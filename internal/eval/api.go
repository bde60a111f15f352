package eval

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/target"
)

// Eval gives a bare expression's value. One ${{ }} around the whole of it is allowed.
func (e *Env) Eval(ctx context.Context, source string) (any, error) {
	return nil, errors.ErrUnsupported
}

// Condition evaluates a bare expression that must give a boolean.
func (e *Env) Condition(ctx context.Context, source string) (Verdict, error) {
	return Verdict{}, errors.ErrUnsupported
}

// ReadsPage reports whether a bare expression may give another value when the page changes.
func ReadsPage(source string) bool { return false }

// Render fills in a template. One that is exactly one ${{ }} keeps its value's type; any other gives a string.
func (e *Env) Render(ctx context.Context, template string) (any, error) {
	return nil, errors.ErrUnsupported
}

// RenderText fills in a template where text is expected.
func (e *Env) RenderText(ctx context.Context, template string) (string, error) {
	return "", errors.ErrUnsupported
}

// RenderParts fills in a template, and keeps the author's text apart from the values.
func (e *Env) RenderParts(ctx context.Context, template string) ([]Part, error) {
	return nil, errors.ErrUnsupported
}

// Scan splits a template into its parts, and evaluates nothing.
func Scan(template string) ([]Part, error) { return nil, errors.ErrUnsupported }

// ResolveTarget fills in a target as a flow writes it: a string or a map, as spec.Value.Spelled gives them.
func (e *Env) ResolveTarget(ctx context.Context, written any) (Resolved, error) {
	return Resolved{}, errors.ErrUnsupported
}

// RenderTarget fills in a target's texts. A value inside a selector or a frame is escaped for its place.
func (e *Env) RenderTarget(ctx context.Context, template target.Target) (Resolved, error) {
	return Resolved{}, errors.ErrUnsupported
}

// Format is a value as it is interpolated: numbers without an exponent, lists and records as JSON, null as nothing.
func Format(value any) string { return "" }

// Show is a value as a message shows it: text in quotes, and null by name.
func Show(value any) string { return "" }

// Normalize gives a value from JSON or a script the forms that expressions work with. Whole numbers become int.
func Normalize(value any) any { return value }

// ReadNumber reads a number as a page in this locale writes it, and gives an int or a float64.
// It drops currency signs, and refuses what it cannot read with certainty.
func ReadNumber(text, locale string) (any, error) { return nil, errors.ErrUnsupported }
