package goal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/pkg/vision"
)

// withNameOfRef gives a step the role and name that its ref has, for the history. A label that contradicts the ref is a problem.
func withNameOfRef(step vision.PlanStep, outline *browser.Snapshot) vision.PlanStep {
	if step.Ref == "" || step.Problem != "" || !takesElement(step.Verb) {
		return step
	}
	name, err := outline.NameOf(step.Ref)
	agrees := step.Label == "" || name.Label == "" || placeholders.MatchString(step.Label) ||
		fold(name.Label) == fold(step.Label) || hasWords(name.Label, step.Label) || hasWords(step.Label, name.Label)
	switch {
	case err != nil:
		step.Problem = err.Error()
	case !agrees:
		step.Problem = fmt.Sprintf("its ref is that of %s %q", name.Role, name.Label)
	default:
		step.Role, step.Label = name.Role, name.Label
	}
	return step
}

func takesElement(verb string) bool {
	return !slices.Contains([]string{"wait", "navigate", "back", "accept_dialog", "dismiss_dialog"}, verb)
}

func (g *goalRun) takeStep(ctx context.Context, step vision.PlanStep, outline *browser.Snapshot) error {
	if step.Problem != "" {
		return errors.New(step.Problem)
	}
	onPage := step.Ref+step.Label == ""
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
		if g.evidence.acted = true; onPage {
			g.saver.add(scrollStep(step.Value, step.Pixels, ""))
			return g.page.Input.Scroll(ctx, step.Value, step.Pixels, nil)
		}
	case "press":
		if onPage {
			return g.pressKey(ctx, step.Value)
		}
	}
	g.saver.row = step.Row
	defer func() { g.saver.row = "" }()
	return g.whenReady(ctx, func() error {
		element, err := g.elementOf(ctx, step, outline)
		if err != nil {
			return err
		}
		return g.takeStepOn(ctx, step, element)
	})
}

func (g *goalRun) takeStepOn(ctx context.Context, step vision.PlanStep, element *browser.Element) error {
	switch {
	case step.Verb == "double_click":
		return g.perform(ctx, element, browser.Action{Kind: browser.Click, Count: 2})
	case step.Verb == "type":
		// The text is checked first, so that a refused secret leaves the field as it was.
		if _, err := g.words.secrets.fillIn(ctx, element, step.Value); err != nil {
			return err
		}
		if err := g.perform(ctx, element, browser.Action{Kind: browser.Fill}, ""); err != nil {
			return err
		}
	case step.Verb == "scroll" && step.Value != "":
		g.saver.addScrollWithin(ctx, element, step.Value, step.Pixels)
		return g.page.Input.Scroll(ctx, step.Value, step.Pixels, element)
	}
	return g.perform(ctx, element, browser.Action{Kind: browser.Kind(step.Verb)}, step.Value)
}

// whenReady waits for an element that is not ready, but not for one that the settled page lacks: the next plan can do better.
func (g *goalRun) whenReady(ctx context.Context, act func() error) error {
	var notReady *browser.NotReady
	done, err := browser.Poll(ctx, g.step.Timeout, func() (bool, error) {
		if err := g.step.Run.Handlers(ctx); err != nil {
			return false, fatal{err}
		}
		err := act()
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

func (g *goalRun) elementOf(ctx context.Context, step vision.PlanStep, outline *browser.Snapshot) (*browser.Element, error) {
	if step.Ref == "" {
		return g.namedBy(ctx, step)
	}
	element, err := outline.Element(ctx, step.Ref)
	if err != nil {
		return nil, err
	}
	inRow, err := element.StandsInRow(ctx, step.Row)
	if err == nil && !inRow {
		err = fault.Failed("the element of that ref is not in a row that holds those words")
	}
	return element, err
}

// namedBy also takes a label that is one of the goal's secrets, since the outline shows such an option or button as ***.
func (g *goalRun) namedBy(ctx context.Context, step vision.PlanStep) (*browser.Element, error) {
	name := browser.Name{Role: step.Role, Label: step.Label, Row: step.Row}
	expr, isSecret := g.words.secrets.exprOf(step.Label)
	if !isSecret {
		return g.named(ctx, name)
	}
	var err error
	if name.Label, err = g.step.Eval.RenderText(ctx, placeholder(expr)); err != nil {
		return nil, fatal{err}
	}
	element, err := g.named(ctx, name)
	if err == nil {
		_, err = g.words.secrets.fillIn(ctx, element, step.Label)
	}
	return element, err
}

func (g *goalRun) named(ctx context.Context, name browser.Name) (*browser.Element, error) {
	found, err := g.page.Outline.Named(ctx, name)
	if err == nil && len(found) == 0 {
		if err = g.page.Settle(ctx); err == nil {
			found, err = g.page.Outline.Named(ctx, name)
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
		return nil, fault.Failed("%d elements fit; give its ref, or as row some words that only the wanted one's row holds", len(found))
	}
	return found[0], nil
}
