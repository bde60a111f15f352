package locate

import (
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
)

// ownInspection is the script whose answer bySelector needs. Once the lock has a current fingerprint, only a positional locator needs one.
func (c *search) ownInspection() page.Function {
	switch {
	case c.wantsFingerprint():
		return fingerprint.DescribeScript
	case c.last.known.Fingerprint != nil && c.mayDrift():
		return fingerprint.DescribeAloneScript
	}
	return ""
}

// early lets the action's checks run with the find, on an element that bySelector has no reason to refuse.
func (c *search) early() *browser.Early {
	if c.Action == nil || c.mayDrift() {
		return nil
	}
	return &browser.Early{Action: *c.Action, Names: matchedTexts(c.Target.Target.WithoutRegex())}
}

// bySelector acts on what the author's locator matched.
func (c *search) bySelector(element *browser.Element) (bool, error) {
	known := c.last.known.Fingerprint
	if c.changedMeaning(element, known) {
		return false, nil
	}
	var taken *fingerprint.Fingerprint
	if c.ownInspection() != "" {
		described, err := fingerprint.ParseDescription(element.Inspection)
		switch {
		case known != nil && c.mayDrift() && (err != nil || c.drifted(element, described, known)):
			return false, err
		case err != nil:
			c.events.Note("no fingerprint was taken: " + err.Error())
		case c.wantsFingerprint():
			taken = new(fingerprint.New(described, c.run))
		}
	}
	// The other end of a drag may have needed a heal.
	if step := c.events.Step(); step.ResolvedBy == "" {
		step.ResolvedBy = result.BySelector
	}
	done, err := c.try(Found{Element: element})
	if done && err == nil && taken != nil {
		c.lock.SetFingerprint(c.Step, c.Field, *taken)
	}
	return done, err
}

func (c *search) wantsFingerprint() bool {
	known := c.last.known.Fingerprint
	return (known == nil || known.Outdated()) && !c.frozen && !c.picksByValue() && c.lock.Holds(c.Step) && (!c.Optional || c.mayDrift())
}

// picksByValue is a target whose position comes from ${{ }}, so that it means another element each time.
func (c *search) picksByValue() bool {
	return c.Target.ComputedNth || hasComputedPosition(c.Target.Template)
}

func (c *search) mayDrift() bool { return isPositional(c.Target.Template) && !c.picksByValue() }

func (c *search) drifted(element *browser.Element, described fingerprint.Description, known *fingerprint.Fingerprint) bool {
	reason := known.CheckDrift(described, c.run)
	if reason != "" {
		c.last.refused = &refusal{method: result.BySelector, element: element, words: described.Control.String(), reason: reason}
		c.last.blocked = fault.Failed("the target has drifted: its position now holds %s", described.Control).With("target", c.Target.Target.String()).
			WithHint("nothing was done. Name the control by its words, or if it is the right one: %s", c.forgetCommand())
	}
	return reason != ""
}

// changedMeaning catches "Subscribe" matching Unsubscribe, and "Delete" matching Delete all where it once matched Delete.
func (c *search) changedMeaning(element *browser.Element, known *fingerprint.Fingerprint) bool {
	for _, words := range matchedTexts(c.Target.Target.WithoutRegex()) {
		reason := fingerprint.CheckOpposite(words, element.Name)
		nameGrew := known != nil && strings.EqualFold(words, known.Name) && !strings.EqualFold(words, element.Name)
		switch {
		case known == nil:
		case fingerprint.CheckOpposite(words, known.Name) != "":
			reason = "" // The step has always matched this name, so it is meant.
		case reason == "" && element.Role == "button" && nameGrew:
			now := fingerprint.Description{Control: fingerprint.Control{Role: element.Role, Name: element.Name}}
			reason = fingerprint.CheckPointed(nil, []string{words}, now, fingerprint.Run{})
		}
		if reason != "" {
			c.last.refused = &refusal{method: result.BySelector, element: element, words: element.String(), reason: reason}
			c.last.blocked = fault.Failed("%q matches only %s, which means something else", words, element).With("target", c.Target.Target.String()).
				WithHint("nothing was done. If that is the control that you mean, write its whole name")
			return true
		}
		// Delete draft may be the old Delete or another control. Only the author can tell, and flows that pass must go on passing.
		if nameGrew && fingerprint.Acts(element.Role, words) && fingerprint.GainedWords(words, element.Name) {
			c.events.Warn(fmt.Sprintf("%q was a whole name, and now matches %s; write that name if it is the same control, or else add exact: true", words, element))
		}
	}
	return false
}
