package vision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/model/provider"
)

const needsConfirmation = "require_confirmation"

// safetyDecision is empty for a call that may simply go ahead.
func safetyDecision(call provider.Call) (decision, explanation string) {
	flag := call.Args["safety_decision"]
	if flag == nil {
		return "", ""
	}
	fields, _ := flag.(map[string]any)
	decision, _ = fields["decision"].(string)
	explanation, _ = fields["explanation"].(string)
	if decision = strings.ToLower(decision); slices.Contains([]string{"regular", "allow", "allowed"}, decision) {
		return "", ""
	}
	return cmp.Or(decision, "unreadable"), cmp.Or(explanation, "none was given")
}

// confirm reports whether a person had to allow the call. An error means that it must not be carried out.
func (c *toolChat) confirm(ctx context.Context, call provider.Call) (bool, error) {
	m, instead := c.model, "write this action as an ordinary step"
	// A heal is already part of an ordinary step.
	if c.purpose == "point" {
		instead = "correct the step's locator, so that it needs no model"
	}
	decision, explanation := safetyDecision(call)
	explanation = m.quote(explanation)
	switch {
	case decision == "":
		return false, nil
	case decision != needsConfirmation:
		return false, fault.Failed("Gemini's safety check stopped the %s action (%s)", call.Name, m.quote(decision)).
			With("reason", explanation).WithHint("%s", instead)
	case m.options.Confirm == nil:
		return false, fault.Failed("Gemini asks for a person's safety confirmation of the %s action, and there is no terminal to ask at", call.Name).
			With("reason", explanation).WithHint("run the flow at a terminal, or %s", instead)
	}
	allowed, err := m.options.Confirm(ctx, "Gemini asks for confirmation before the "+call.Name+" action: "+explanation)
	if err == nil && !allowed {
		err = fault.Failed("the safety confirmation of the %s action was declined", call.Name).With("reason", explanation)
	}
	return err == nil, err
}
