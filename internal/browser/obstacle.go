package browser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
)

const listedOptions = 12

// obstacle says why an element cannot take an action now.
type obstacle struct {
	Obstacle string
	Other    *Summary
	Options  []string
}

// NotReady means that nothing was sent, and that a later try may work.
type NotReady struct {
	// Failure is what to report if it never does.
	Failure *fault.Error
}

func (e *NotReady) Error() string { return e.Failure.Error() }

func (e *NotReady) Unwrap() error { return e.Failure }

func (e *Element) asNotReady(err error) error {
	if errors.Is(err, ErrPageChanged) {
		return e.explainObstacle(obstacle{Obstacle: "gone"}, Action{})
	}
	return err
}

func (e *Element) explainObstacle(found obstacle, action Action) error {
	switch found.Obstacle {
	case "not_text":
		return fault.Failed("%s is not a field that takes text", e).WithHint("aim at the field itself; for a list use select, and for a box check")
	case "not_checkable":
		return fault.Failed("%s is not a checkbox or radio button", e).WithHint("aim at the box or its label, or use click")
	case "radio":
		return fault.Failed("%s cannot be unchecked", e).WithHint("check another button of its group")
	case "mixed":
		return fault.Failed("%s is partly checked, and a click would check it", e).WithHint("check it first, and then uncheck it")
	case "in_frame":
		return fault.Failed("keys for %s would go into a frame", e).WithHint("aim at the field itself, and name its iframe with frame")
	case "not_select":
		return fault.Failed("%s is not a <select>, combobox or listbox", e).WithHint("for a list with no such role, click it and then click the option")
	case "single_select":
		return fault.Failed("%s takes exactly one option", e)
	case "twin_options":
		return fault.Failed("%s has several options named %s", e, quoteAll(action.Options)).WithHint("give the option's value instead")
	}
	return &NotReady{e.explainWait(found, action)}
}

func (e *Element) explainWait(found obstacle, action Action) *fault.Error {
	other := ""
	if found.Other != nil {
		other = e.Frame.session.describe(*found.Other)
	}
	switch found.Obstacle {
	case "covered":
		return fault.Failed("%s is covered by %s", e, other).WithHint("close what covers it first; for an overlay that comes at any time, add a handler")
	case "disabled":
		return fault.Failed("%s is disabled", e).WithHint("an earlier step may have left the form incomplete")
	case "readonly":
		return fault.Failed("%s is read-only", e)
	case "moving", "intercepted":
		return fault.Failed("%s does not come to rest", e).WithHint("it keeps moving, or something keeps coming over it")
	case "offscreen":
		return fault.Failed("%s cannot be scrolled into view", e)
	case "focus_moved":
		return fault.Failed("%s passes the focus on to %s", e, other).WithHint("click it, and then aim at that one")
	case "no_focus":
		return fault.Failed("%s does not take the focus", e)
	case "disabled_option":
		return fault.Failed("the option %s of %s is disabled", quoteAll(action.Options), e)
	case "no_option":
		listed := quoteAll(found.Options[:min(len(found.Options), listedOptions)])
		if more := len(found.Options) - listedOptions; more > 0 {
			listed += fmt.Sprintf(" and %d more", more)
		}
		return fault.Failed("%s has no option %s", e, quoteAll(action.Options)).With("options", listed)
	}
	return fault.Failed("%s left the page before it could be used", e)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = fmt.Sprintf("%q", text)
	}
	return strings.Join(quoted, ", ")
}
