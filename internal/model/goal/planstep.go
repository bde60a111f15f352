package goal

import (
	"context"
	"errors"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/vision"
)

func (g *pursuit) takeStep(ctx context.Context, step vision.PlanStep) error {
	if step.Problem != "" {
		return errors.New(step.Problem)
	}
	switch step.Verb {
	case "wait":
		return browser.Pause(ctx, planWait)
	case "navigate":
		return g.navigate(ctx, step.Value)
	case "back":
		return g.goBack(ctx)
	case "accept_dialog", "dismiss_dialog":
		return g.answerNextDialog(ctx, step.Verb == "accept_dialog", step.Value)
	case "scroll":
		g.proof.acted = true
		if step.Label == "" {
			g.recorder.add(scrollStep(step.Value, 0))
			return g.Page.Input.Scroll(ctx, step.Value, 0, nil)
		}
	case "press":
		if step.Label == "" {
			return g.pressKey(ctx, step.Value)
		}
	}
	name := browser.Name{Role: step.Role, Label: step.Label, Row: step.Row}
	return g.onNamed(ctx, name, func(element *browser.Element) error {
		g.recorder.row = step.Row
		defer func() { g.recorder.row = "" }()
		return g.perform(ctx, element, browser.Kind(step.Verb), step.Value)
	})
}

// onNamed waits for an element that is not ready, but not for one that the settled page lacks: the next plan can do better.
func (g *pursuit) onNamed(ctx context.Context, name browser.Name, use func(*browser.Element) error) error {
	var notReady *browser.NotReady
	done, err := browser.Poll(ctx, g.Timeout, func() (bool, error) {
		if err := g.Run.Handlers(ctx); err != nil {
			return false, halt{err}
		}
		element, err := g.named(ctx, name)
		if err == nil {
			err = use(element)
		}
		if errors.As(err, &notReady) {
			return false, nil
		}
		return true, err
	})
	if err == nil && !done {
		return notReady.Failure
	}
	return err
}

func (g *pursuit) named(ctx context.Context, name browser.Name) (*browser.Element, error) {
	found, err := g.Page.Outline.Named(ctx, name)
	if err == nil && len(found) == 0 {
		if err = g.Page.Settle(ctx); err == nil {
			found, err = g.Page.Outline.Named(ctx, name)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 && name.Row != "":
		return nil, fault.Failed("no element of that label stands in a row that holds those words")
	case len(found) == 0:
		return nil, fault.Failed("no visible element has that label")
	case len(found) > 1:
		return nil, fault.Failed("%d elements fit; give as row some words that only the wanted one's row holds", len(found))
	}
	return found[0], nil
}
