package expr

import (
	"context"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/target"
)

// authored reports whether a text was written by the flow's author or given on the command line.
// Any other came from a table or a page, and is never taken for a regular expression.
func (e *Env) authored(text, source string) bool {
	return e.Trusted[text] || strings.Contains(source, text) || strings.Contains(source, strings.Trim(strconv.Quote(text), `"`))
}

// ConfirmAbsent is called before a flow relies on a target having no match. It fails where the target has words such as
// /Error/ that do match as a regular expression. Words that may well be meant literally get a warning instead.
// Source is the target as the flow writes it.
func (e *Env) ConfirmAbsent(ctx context.Context, t target.Target, source string) error {
	for _, guess := range t.Guesses() {
		count, err := e.Page.Elements(ctx, guess.Target)
		switch {
		case err != nil:
			return err
		case count == 0:
		case e.authored(guess.Words, source) && !guess.LikePath():
			return guess.Fault().With("found", "nothing has these very words, but the regular expression matches")
		case e.OnWarning != nil:
			e.OnWarning(guess.Words + " was matched as literal text and not found. If it is a regular expression, " + guess.Fault().Hint)
		}
	}
	return nil
}
