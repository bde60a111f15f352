// Package expr evaluates a flow's expressions and ${{ }} templates, and checks them before a run.
//
// Values are nil, string, int, float64, bool, []any and map[string]any. Errors are of type *fault.Error, except
// that those of the Page and the context come back as they are.
package expr

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/lang/target"
)

// Page is what expressions can read of the browser. No method waits: the caller retries the whole expression.
type Page interface {
	URL(ctx context.Context) (string, error)
	Title(ctx context.Context) (string, error)
	Status(ctx context.Context) (int, error)
	Dialog(ctx context.Context) (string, error)
	Tabs(ctx context.Context) (int, error)
	// Errors are texts, and Console records.
	Errors(ctx context.Context) ([]any, error)
	Console(ctx context.Context) ([]any, error)

	// These need exactly one match.
	Text(ctx context.Context, t target.Target) (string, error)
	Value(ctx context.Context, t target.Target) (string, error)
	// Attr gives nil where the element lacks the attribute.
	Attr(ctx context.Context, t target.Target, name string) (*string, error)
	Selected(ctx context.Context, t target.Target) (string, error)
	Enabled(ctx context.Context, t target.Target) (bool, error)
	Checked(ctx context.Context, t target.Target) (bool, error)

	// These are about the visible matches, however many. visible(t) is Elements(t) > 0.
	Texts(ctx context.Context, t target.Target) ([]string, error)
	Elements(ctx context.Context, t target.Target) (int, error)
}

// Env is all that an expression can see. It belongs to one flow, and is not safe for concurrent use.
type Env struct {
	Inputs  map[string]any
	Secrets map[string]string
	Vars    map[string]any
	// Loop is the innermost loop, or nil outside any.
	Loop *Loop
	// Outcome is set while finally runs.
	Outcome *Outcome
	// Page is nil where there is no page yet, as in the browser's own settings.
	Page Page
	// Locale is how number() reads text. Empty means en-US.
	Locale string
	// Trusted are the texts that the flow's author or the command line gave, and not a table or a page.
	Trusted map[string]bool
	// OnSecret is told of each key and code of totp() before anything else sees it. A key's expiry is zero. It may be nil.
	OnSecret func(value string, expires time.Time)
	// HoldsSecret, where it is set, keeps expressions from computing with the values for which it is true.
	HoldsSecret func(value any) bool
	// OnWarning may be nil.
	OnWarning func(message string)

	// codes has the end of the period of this flow's latest code for each account.
	codes map[accountID]int64
	lists []*growingList
}

// Loop is the state of a running loop.
type Loop struct {
	Index int
}

// Verdict is a condition's result.
type Verdict struct {
	Holds bool
	// Operands are the values that decided it, in the order in which they were read. Constants are left out.
	Operands []Operand
}

// Operand is a part of an expression, and the value that it had.
type Operand struct {
	Source string
	Value  any
}

// Part is a piece of a template: literal text, or one ${{ }}.
type Part struct {
	// Expr is the expression without its braces and outer spaces. It is empty in literal text.
	Expr string
	// Text is the literal text, or once rendered, the expression's value as text.
	Text string
	// Offset is where Expr, or the literal text, starts in the template, in characters.
	Offset int
}

// Resolved is a target with its values filled in.
type Resolved struct {
	// Target is what to look for on the page.
	Target target.Target
	// Template still has ${{ }} in its texts. Its Nth and Exact are those of this run.
	Template target.Target
	// Values are the parts that were interpolated into texts, each with its text before any escaping.
	Values []Part
	// ComputedNth is true where an nth came from ${{ }}, so that Template holds for this run only.
	ComputedNth bool
}
