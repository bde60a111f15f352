package stepenv

import (
	"context"
	"errors"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/expr"
)

const longestOperand = 500

// Expect waits for a condition, if it reads the page. One that stays false gives an error that shows what it saw.
func (s *Step) Expect(ctx context.Context, source string) error {
	var verdict expr.Verdict
	var unreadable error
	check := func() (holds bool, err error) {
		verdict, err = s.Eval.Condition(ctx, source)
		// A page that is still loading may not be readable yet, such as "Loading" where a number will be.
		if unreadable = err; err != nil && mayPass(ctx, err) {
			return false, nil
		}
		return verdict.Holds, err
	}
	var err error
	waited := ""
	if expr.ReadsPage(source) {
		waited = " in " + s.Timeout.String()
		_, err = s.Await(ctx, check)
	} else {
		_, err = check()
	}
	if err == nil {
		err = unreadable
	}
	if err != nil || verdict.Holds {
		return s.Run.ExplainMiss(ctx, err)
	}
	failure := fault.Failed("%s did not hold%s", strings.Join(strings.Fields(source), " "), waited)
	for _, operand := range verdict.Operands {
		failure = failure.With("saw", operand.Source+" = "+s.Run.Show(operand.Value))
	}
	return failure
}

// Holds checks a condition once. An empty one does not hold, nor does one that cannot be read from the page yet.
func (s *Step) Holds(ctx context.Context, source string) (bool, error) {
	if source == "" {
		return false, nil
	}
	verdict, err := s.Eval.Condition(ctx, source)
	if err != nil && expr.ReadsPage(source) && mayPass(ctx, err) {
		return false, nil
	}
	return verdict.Holds, err
}

func mayPass(ctx context.Context, err error) bool {
	return ctx.Err() == nil && fault.From(err).Blame == fault.Flow && !errors.Is(err, browser.ErrUnresponsive)
}

// Show is a value for a message. It is redacted before it is cut, so that half a secret cannot be left.
func (r *Run) Show(value any) string {
	shown := []rune(r.Redactor.Text(expr.Show(value)))
	if len(shown) > longestOperand {
		return string(shown[:longestOperand]) + "…"
	}
	return string(shown)
}

// ExplainMiss adds the page's nearest elements to an expression's error, where a target in it matched nothing.
func (r *Run) ExplainMiss(ctx context.Context, err error) error {
	if miss, missed := errors.AsType[*noMatch](err); missed {
		return r.Page.Suggestions.Explain(ctx, fault.Failed("%s", err.Error()), miss.target, miss.matches)
	}
	return err
}
