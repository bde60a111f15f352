package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser/page"
)

// How long a checkbox may take to show a click: some wait for their server.
const checkLimit = 2 * time.Second

// dispatch sends an action's input.
func (e *Element) dispatch(ctx context.Context, tab *tab, aim prepared, action Action) error {
	s, mouse := e.Frame.session, tab.page.Mouse()
	switch {
	case aim.Input == "":
		return e.assign(ctx, action)
	case action.Kind == Hover:
		return s.do(ctx, func() error { return mouse.Move(aim.Point.X, aim.Point.Y) })
	case action.Kind == Press:
		return s.Input.press(ctx, tab, action.Text)
	}
	return s.do(ctx, func() error { return click(tab.page, aim.Point, action) })
}

func click(page playwright.Page, at Point, action Action) (err error) {
	for _, key := range action.Modifiers {
		if err := page.Keyboard().Down(key); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, page.Keyboard().Up(key)) }()
	}
	options := playwright.MouseClickOptions{ClickCount: new(max(action.Count, 1))}
	if action.Button != "" {
		options.Button = new(playwright.MouseButton(action.Button))
	}
	return page.Mouse().Click(at.X, at.Y, options)
}

func (in *Input) press(ctx context.Context, tab *tab, key string) error {
	err := in.session.do(ctx, func() error { return tab.page.Keyboard().Press(key) })
	if _, refused := errors.AsType[*driverError](err); refused {
		return fault.Failed("there is no key %q", key).WithHint("use a name such as Enter, Escape, ArrowDown or Control+A; for text, use type")
	}
	return err
}

// PressKey presses a key or a chord wherever the focus is.
func (in *Input) PressKey(ctx context.Context, key string) error {
	fields := &in.session.Fields
	press := func(tab *tab) error { return in.press(ctx, tab, key) }
	frame, watching := fields.latestFrame()
	if !watching {
		return in.untargeted(ctx, press)
	}
	if err := fields.review(ctx, frame, false); err != nil {
		return err
	}
	aim, err := fields.untilUnchanged(ctx, func(aim *prepared) error {
		return frame.Call(ctx, page.Core("prepareKey"), aim, fields.refsIn(frame), key)
	})
	if errors.Is(err, ErrPageChanged) {
		return in.untargeted(ctx, press)
	} else if err != nil {
		return err
	}
	document := Element{Frame: frame}
	err = document.send(ctx, aim, Action{Kind: Press}, press, func(outcome) error { return nil })
	if errors.Is(err, errFieldRetyped) {
		return in.PressKey(ctx, key)
	}
	return err
}

// untargeted sends input that is meant for no element in particular, and that may send the page's fields.
func (in *Input) untargeted(ctx context.Context, input func(*tab) error) error {
	if err := in.session.Fields.beforeSending(ctx); err != nil {
		return err
	}
	return in.unguarded(ctx, input)
}

// unguarded sends input with no check, and waits for a navigation that it starts.
func (in *Input) unguarded(ctx context.Context, input func(*tab) error) error {
	tab, err := in.session.Tabs.active()
	if err != nil {
		return err
	}
	mark := in.session.Navigation.count(tab)
	if err := in.session.Effects.Send(ctx, func() error { return input(tab) }); err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	return in.session.Navigation.followInput(ctx, tab, mark)
}

// assign sets a select's options or a picker's value.
func (e *Element) assign(ctx context.Context, action Action) error {
	var refusal string
	wanted := map[string]any{"value": action.Text, "options": action.Options}
	if err := e.Frame.Call(ctx, page.Core("assign"), &refusal, e.ID, wanted); err != nil {
		return err
	}
	if kind, malformed := strings.CutPrefix(refusal, "malformed:"); malformed {
		return fault.Failed("%s is a %s field, and does not take that value", e, kind).WithHint("write it as in %s", pickerExamples[kind])
	}
	if refusal != "" {
		return e.explainObstacle(obstacle{Obstacle: refusal}, action)
	}
	return nil
}

var pickerExamples = map[string]string{
	"date": "2026-01-31", "datetime-local": "2026-01-31T14:30", "month": "2026-01", "week": "2026-W05",
	"time": "14:30", "color": `"#ff8800"`, "range": "50, within its limits and on one of its steps",
}

// confirm fails an action whose input was sent and did not do its job.
func (e *Element) confirm(ctx context.Context, action Action, ended outcome) error {
	switch action.Kind {
	case Check, Uncheck:
		return e.confirmCheck(ctx, action.Kind == Check, ended)
	case Hover:
		// A disabled control gets no events.
		return nil
	}
	if ended.Verdict != "landed" {
		return fault.Failed("the input was sent, but %s never received it", e).WithHint("something came over it at that moment; wait for the page to be ready first")
	}
	return nil
}

func (e *Element) confirmCheck(ctx context.Context, wanted bool, ended outcome) error {
	state := ended.Checked
	if state != nil && *state == wanted {
		return nil
	}
	changed, err := Poll(ctx, checkLimit, func() (bool, error) {
		err := e.Call(ctx, page.Core("checkedState"), &state)
		// A page that redraws its list on a click has removed the box.
		if errors.Is(err, ErrPageChanged) {
			return ended.Verdict == "landed", nil
		}
		return state != nil && *state == wanted, err
	})
	if err == nil && !changed {
		return fault.Failed("%s was clicked, but did not change", e)
	}
	return err
}
