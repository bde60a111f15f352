package locate

import (
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/result"
)

// ownInspection is the script whose answer bySelector needs. Once the lock has a fingerprint, only a positional locator has one.
func (c *climb) ownInspection() page.Function {
	switch known := c.last.known.Fingerprint; {
	case known == nil && c.wantsFingerprint():
		return fingerprint.DescribeScript
	case known != nil && c.mayDrift():
		return fingerprint.GlanceScript
	}
	return ""
}

// bySelector is rung 1.
func (c *climb) bySelector(element *browser.Element) (bool, error) {
	known := c.last.known.Fingerprint
	if c.changedMeaning(element, known) {
		return false, nil
	}
	var taken *fingerprint.Fingerprint
	if c.ownInspection() != "" {
		seen, err := fingerprint.ParseSighting(element.Inspection)
		if err != nil || known != nil && c.drifted(element, seen, known) {
			return false, err
		}
		if known == nil {
			taken = new(fingerprint.New(seen, c.run))
		}
	}
	// The other end of a drag may have needed a higher rung.
	if step := c.events.Step(); step.ResolvedBy == "" {
		step.ResolvedBy = result.BySelector
	}
	done, err := c.try(Found{Element: element})
	if done && err == nil && taken != nil {
		c.lock.SetFingerprint(c.Step, c.Field, *taken)
	}
	return done, err
}

func (c *climb) wantsFingerprint() bool {
	return !c.frozen && !c.picksByValue() && c.lock.Holds(c.Step) && (!c.Optional || c.mayDrift())
}

// picksByValue is a target whose position comes from ${{ }}, so that it means another element each time.
func (c *climb) picksByValue() bool {
	return c.Target.ComputedNth || hasComputedPosition(c.Target.Template)
}

func (c *climb) mayDrift() bool { return isPositional(c.Target.Template) && !c.picksByValue() }

func (c *climb) drifted(element *browser.Element, seen fingerprint.Sighting, known *fingerprint.Fingerprint) bool {
	reason := known.CheckDrift(seen.Control, c.run)
	if reason != "" {
		c.last.refused = &refusal{rung: result.BySelector, element: element, words: seen.Control.String(), reason: reason}
		c.last.blocked = fault.Failed("the target has drifted: its position now holds %s", seen.Control).With("target", c.Target.Target.String()).
			WithHint("nothing was done. Name the control by its words, or if it is the right one: %s", c.forgetCommand())
	}
	return reason != ""
}

// changedMeaning catches "Subscribe" matching Unsubscribe, and "Delete" matching Delete all where it once matched Delete.
func (c *climb) changedMeaning(element *browser.Element, known *fingerprint.Fingerprint) bool {
	for _, words := range matchedTexts(c.Target.Target.WithoutRegex()) {
		reason := fingerprint.CheckOpposite(words, element.Name)
		switch {
		case known == nil:
		case fingerprint.CheckOpposite(words, known.Name) != "":
			reason = "" // The step has always matched this name, so it is meant.
		case reason == "" && element.Role == "button" && strings.EqualFold(words, known.Name) && !strings.EqualFold(words, element.Name):
			now := fingerprint.Sighting{Control: fingerprint.Control{Role: element.Role, Name: element.Name}}
			reason = fingerprint.CheckPointed(nil, []string{words}, now, fingerprint.Run{})
		}
		if reason != "" {
			c.last.refused = &refusal{rung: result.BySelector, element: element, words: element.String(), reason: reason}
			c.last.blocked = fault.Failed("%q matches only %s, which means something else", words, element).With("target", c.Target.Target.String()).
				WithHint("nothing was done. If that is the control that you mean, write its whole name")
			return true
		}
	}
	return false
}
