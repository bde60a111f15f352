package locate

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/healing/locatorgen"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
)

// choice is an element that scoring or the model has picked.
type choice struct {
	method result.Rung
	found  Found
	reason string
	// at is the model's point, where it pointed.
	at *browser.Point
	// control is the element as it was when it passed the vetoes.
	control fingerprint.Control
	// heal is nil where no locator names the element alone.
	heal *lockfile.Heal
}

// choose derives the element's locator. It returns nil for a heal that a person has rejected, or that may be to a mere container.
func (c *search) choose(ctx context.Context, chosen choice, described fingerprint.Description) (*choice, error) {
	element := chosen.found.Element
	chosen.control = described.Control
	if reason := c.checkOutdatedPart(described.Control); reason != "" {
		c.refuse(ctx, refusal{chosen.method, element, chosen.at, described.Control.String(), reason})
		return nil, nil
	}
	locator, err := locatorgen.For(ctx, element, locatorgen.Rules{
		Redactor: c.redactor, Values: c.Target.Values, AllValues: true, Private: c.runData(), Hidden: c.Kind == browser.Upload,
		AuthorWords: append(locatorWords(c.Target.Template), c.Target.Template.Describe),
	})
	if err == nil {
		chosen.heal = &lockfile.Heal{
			To: lockfile.Locator{Target: locator}, By: chosen.method, Reason: c.redactor.Text(chosen.reason), Fingerprint: fingerprint.New(described, c.run),
		}
	} else if !errors.Is(err, locatorgen.ErrNone) {
		return nil, err
	}
	for _, banned := range c.known().Rejected {
		matches, err := c.matchesOf(ctx, banned, "")
		if isFatal(ctx, err) {
			return nil, err
		}
		if chosen.heal != nil && reflect.DeepEqual(chosen.heal.To, banned) || slices.ContainsFunc(matches.Elements, element.Is) {
			c.refuse(ctx, refusal{chosen.method, element, chosen.at, described.Control.String(), "this heal was rejected with rpa heal --reject"})
			return nil, nil
		}
	}
	c.picture(ctx, "found "+described.Control.String(), element, chosen.at)
	return &chosen, nil
}

func (c *search) checkOutdatedPart(now fingerprint.Control) string {
	// To check any part of a label is to check its field.
	if own := c.known().Fingerprint; own != nil && c.Kind != browser.Check && c.Kind != browser.Uncheck {
		return own.CheckOutdatedPart(c.Target.Template, now)
	}
	return ""
}

// runData are the texts of this run's inputs and vars.
func (c *search) runData() []string {
	const most = 200
	var texts []string
	var gather func(value any)
	gather = func(value any) {
		switch value := value.(type) {
		case string:
			texts = append(texts, value)
		case map[string]any:
			for _, member := range value {
				if len(texts) < most {
					gather(member)
				}
			}
		}
	}
	gather(c.Eval.Inputs)
	gather(c.Eval.Vars)
	return texts
}

// byChoice acts on a chosen element while it is unchanged, and otherwise on what its new locator finds.
func (c *search) byChoice(ctx context.Context, chosen *choice) (bool, error) {
	found, origin := chosen.found, c.origin()
	described, err := describe(ctx, found.Element, fingerprint.DescribeAloneScript)
	if err != nil && !errors.Is(err, browser.ErrPageChanged) {
		return false, err
	}
	if err != nil || described.Control.Name != chosen.control.Name || described.Control.Row && !slices.Equal(described.Control.Near, chosen.control.Near) {
		if found.Element, err = c.findAgain(ctx, chosen); found.Element == nil {
			c.last.blocked = fault.Failed("%s was found, but changed before it could be used", chosen.control)
			return false, err
		}
	}
	done, err := c.try(found)
	if !done {
		return false, nil
	}
	if chosen.heal == nil {
		c.report(chosen.method, chosen.control.String(), chosen.reason+"; no locator names it alone, so this is not saved")
		return true, err
	}
	c.report(chosen.method, chosen.heal.To.String(), chosen.reason)
	if err == nil {
		c.lock.SetHeal(c.Step, c.Field, origin, chosen.heal)
	}
	return true, err
}

// findAgain is for a page that has redrawn the element.
func (c *search) findAgain(ctx context.Context, chosen *choice) (*browser.Element, error) {
	if chosen.heal == nil {
		return nil, nil
	}
	element, err := c.findHealed(ctx, chosen.heal)
	if element == nil {
		return nil, err
	}
	described, err := fingerprint.ParseDescription(element.Inspection)
	if err != nil || chosen.heal.Fingerprint.CheckSavedHeal(described, c.run)+fingerprint.CheckPointed(&chosen.heal.Fingerprint, nil, described, c.run) != "" {
		return nil, err
	}
	return element, nil
}
