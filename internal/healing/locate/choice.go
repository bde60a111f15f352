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

// choice is an element that rung 3 or 4 has settled on.
type choice struct {
	rung   result.Rung
	found  Found
	reason string
	// at is the model's point, where it pointed.
	at *browser.Point
	// control is the element as it was when it passed the vetoes.
	control fingerprint.Control
	// heal is nil where no locator names the element alone.
	heal *lockfile.Heal
}

// choose derives the element's locator. It gives nil for a heal that a person has rejected.
func (c *climb) choose(ctx context.Context, chosen choice, seen fingerprint.Sighting) (*choice, error) {
	element := chosen.found.Element
	chosen.control = seen.Control
	locator, err := locatorgen.For(ctx, element, locatorgen.Rules{
		Redactor: c.redactor, Values: c.Target.Values, AllValues: true, Private: c.runData(), Hidden: c.Kind == browser.Upload,
		Vouched: append(locatorWords(c.Target.Template), c.Target.Template.Describe),
	})
	if err == nil {
		chosen.heal = &lockfile.Heal{
			To: lockfile.Locator{Target: locator}, By: chosen.rung, Reason: c.redactor.Text(chosen.reason), Fingerprint: fingerprint.New(seen, c.run),
		}
	} else if !errors.Is(err, locatorgen.ErrNone) {
		return nil, err
	}
	for _, banned := range c.known().Rejected {
		matches, err := c.find(ctx, banned, "")
		if isFatal(ctx, err) {
			return nil, err
		}
		if chosen.heal != nil && reflect.DeepEqual(chosen.heal.To, banned) || slices.ContainsFunc(matches.Elements, element.Is) {
			c.refuse(ctx, refusal{chosen.rung, element, chosen.at, seen.Control.String(), "this heal was rejected with rpa heal --reject"})
			return nil, nil
		}
	}
	c.picture(ctx, "found "+seen.Control.String(), element, chosen.at)
	return &chosen, nil
}

// runData are the texts of this run's inputs and vars.
func (c *climb) runData() []string {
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

// byChoice acts on a chosen element for as long as it is what it was, and else on what its new locator finds.
func (c *climb) byChoice(ctx context.Context, chosen *choice) (bool, error) {
	found, origin := chosen.found, c.origin()
	seen, err := sight(ctx, found.Element, fingerprint.GlanceScript)
	if err != nil && !errors.Is(err, browser.ErrPageChanged) {
		return false, err
	}
	if err != nil || seen.Control.Name != chosen.control.Name || seen.Control.Row && !slices.Equal(seen.Control.Near, chosen.control.Near) {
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
		c.report(chosen.rung, chosen.control.String(), chosen.reason+"; no locator names it alone, so this is not recorded")
		return true, err
	}
	c.report(chosen.rung, chosen.heal.To.String(), chosen.reason)
	if err == nil {
		c.lock.SetHeal(c.Step, c.Field, origin, chosen.heal)
	}
	return true, err
}

// findAgain serves a page that has drawn the element anew.
func (c *climb) findAgain(ctx context.Context, chosen *choice) (*browser.Element, error) {
	if chosen.heal == nil {
		return nil, nil
	}
	element, err := c.findHealed(ctx, chosen.heal)
	if element == nil {
		return nil, err
	}
	seen, err := fingerprint.ParseSighting(element.Inspection)
	if err != nil || chosen.heal.Fingerprint.CheckRecorded(seen, c.run)+fingerprint.CheckPointed(&chosen.heal.Fingerprint, nil, seen, c.run) != "" {
		return nil, err
	}
	return element, nil
}
