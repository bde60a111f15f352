package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mxschmitt/playwright-go"
)

// run evaluates an expression over arg and rpa. Values cross as JSON, which spares them playwright-go's own conversions.
func (f Frame) run(ctx context.Context, body string, arg, out any) error {
	encoded, err := json.Marshal(arg)
	if err != nil {
		return fmt.Errorf("a value cannot be handed to the page: %w", err)
	}
	s, frame := f.session, f.frame
	function := `async (json) => { const rpa = window[Symbol.for("rpa")]; if (!rpa) return null; const arg = rpa.parse(json); return rpa.stringify(await (` + body + "\n)); }"
	evaluate := func() (any, error) { return frame.Evaluate(function, string(encoded)) }
	answer, err := call(ctx, s, evaluate)
	if err == nil && answer == nil {
		// A frame's first, empty document may not have been given the script.
		answer, err = call(ctx, s, func() (any, error) {
			if _, err := frame.Evaluate(s.process.pageScript); err != nil {
				return nil, err
			}
			return evaluate()
		})
	}
	text, answered := answer.(string)
	switch {
	case err != nil:
		return err
	case !answered:
		return ErrPageChanged
	case out == nil:
		return nil
	}
	return json.Unmarshal([]byte(text), out)
}

// Frame is one document of the current tab.
type Frame struct {
	session *Session
	frame   playwright.Frame
}

// Evaluate calls a JavaScript function as function(arg, rpa), where rpa is what page/main.js publishes,
// and decodes its awaited result into out, which may be nil.
func (f Frame) Evaluate(ctx context.Context, function string, arg, out any) error {
	return f.run(ctx, "("+function+"\n)(arg, rpa)", arg, out)
}

// Script runs a flow's own JavaScript, an expression or a function, and gives its result as JSON would.
func (s *Session) Script(ctx context.Context, source string, args any) (any, error) {
	tab, err := s.activeTab()
	if err != nil {
		return nil, err
	}
	// Passing the source as a value leaves it a program of its own. The driver is exempt from the page's rules on eval.
	const body = `(async (value) => typeof value === "function" ? value(arg.args) : value)(
		(0, eval)(/^\s*(async\s+)?function\b/.test(arg.source) ? "(" + arg.source.replace(/;\s*$/, "") + "\n)" : arg.source))`
	var value any
	mark := s.navigationMark(tab)
	err = s.send(ctx, func() error {
		return s.mainFrame(tab).run(ctx, body, map[string]any{"source": source, "args": args}, &value)
	})
	if err != nil && !errors.Is(err, ErrPageChanged) {
		return nil, err
	}
	if followErr := s.followInput(ctx, tab, mark); followErr != nil || err == nil {
		return value, followErr
	}
	return nil, ErrScriptCutOff
}

// ErrScriptCutOff means that a script was started and gave no result.
var ErrScriptCutOff = errors.New("the page went away before the script ended, so there is no result")
