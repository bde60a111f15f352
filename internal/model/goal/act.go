package goal

import (
	"context"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
)

// What plans and the pointer have in common.

// attempt does one thing that the model asked for. Problem is why that failed, where the model may try otherwise.
func (g *pursuit) attempt(ctx context.Context, settle bool, act func() error) (problem string, notes []string, err error) {
	if err := g.watch.check(); err != nil {
		return "", nil, err
	}
	if err := g.takeBaseline(ctx); err != nil {
		return "", nil, err
	}
	sent, recorded, answering := g.Page.Effects.Sent(), g.recorder.mark(), g.dialogAnswered
	g.dialogAnswered = false
	failure := act()
	g.proof.acted = g.proof.acted || g.Page.Effects.Sent() != sent
	// A navigation that the fence stopped fails in other words.
	if err := g.watch.check(); err != nil {
		return "", nil, err
	}
	if problem, err = setback(ctx, failure); err != nil {
		return "", nil, err
	}
	if problem != "" {
		g.recorder.undo(recorded, g.Page.Effects.Sent() != sent)
	} else if !settle && !answering {
		return "", nil, nil
	}
	after, err := g.watch.settle(ctx)
	if err == nil && answering && !g.dialogAnswered {
		// This drops the answer if it was not used, or it would accept some later dialog.
		err = g.Page.Dialogs.BeginAction(ctx)
	}
	if err == nil {
		problem, err = withoutMasked(ctx, g.Step, problem)
	}
	g.recorder.hearAftermath(recorded, after)
	return problem, after.notes, err
}

// report puts an attempt into the history.
func (g *pursuit) report(action, reason, problem string, notes []string) {
	if reason != "" {
		action += " (" + reason + ")"
	}
	if problem == "" {
		g.tell("done: %s", action)
	} else {
		g.shortfall = action + " failed: " + problem
		g.tell("failed: %s: %s", action, problem)
	}
	for _, note := range notes {
		g.tell("%s", note)
	}
}

// perform is an ordinary step's action, with values as the model gave them.
func (g *pursuit) perform(ctx context.Context, element *browser.Element, kind browser.Kind, values ...string) (err error) {
	action, step := browser.Action{Kind: kind}, g.recorder.stepOn(ctx, element, string(kind))
	switch kind {
	case browser.Click:
		step.clicking("left", 1)
	case browser.Fill:
		var pieces []piece
		if pieces, err = g.words.secrets.split(values[0]); err == nil {
			action.Text, err = g.words.secrets.reveal(ctx, element, pieces...)
			step.typing(pieces)
		}
	case browser.Select:
		action.Options = values
		step.choosing("option", values)
	case browser.Upload:
		action.Files, err = g.filesNamed(values)
		step.choosing("files", values)
	case browser.Press:
		action.Text = values[0]
		step.pressing(action.Text)
	}
	if err != nil {
		return err
	}
	sent := g.Page.Effects.Sent()
	if err = g.PerformOn(ctx, element, action); err == nil {
		step.done()
	}
	// Told of a failure, the model would try again. That does no harm only where the action sets a field's content.
	if problem, _ := setback(ctx, err); problem != "" && g.Page.Effects.Sent() != sent && kind != browser.Fill && kind != browser.Select {
		return halt{fault.From(err).With("stopped", "the action may have taken effect, so the model may not try again")}
	}
	return err
}

func (g *pursuit) filesNamed(names []string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = g.words.files[name]; paths[i] == "" {
			return nil, fault.Failed("%q is not a file that the goal names and that exists", name).
				With("files", strings.Join(g.words.fileNames(), ", "))
		}
	}
	return paths, nil
}

func (g *pursuit) pressKey(ctx context.Context, key string) error {
	step := g.recorder.step("press")
	step.pressing(key)
	if err := g.Page.Input.PressKey(ctx, key); err != nil {
		return err
	}
	step.done()
	return nil
}

func (g *pursuit) navigate(ctx context.Context, asked string) error {
	if err := g.words.secrets.refuse(asked, "an address"); err != nil {
		return err
	}
	address, err := g.watch.address(asked)
	if err != nil {
		return err
	}
	g.recorder.addGoto(address)
	downloads := g.Page.Downloads.Count()
	if err = g.Page.Navigation.Goto(ctx, address); err != nil && g.Page.Downloads.Count() > downloads {
		g.recorder.veto("it opened the address of a download")
		return nil
	}
	return err
}

// goBack closes a tab that has no history, since the model knows of no other way to leave it.
func (g *pursuit) goBack(ctx context.Context) error {
	top, err := g.Page.MainFrame()
	if err != nil {
		return err
	}
	var entries int
	if err := top.Call(ctx, page.Core("historyLength"), &entries); err != nil {
		return err
	}
	if entries <= 1 && g.Page.Tabs.Count() > 1 {
		g.recorder.add("tab: close")
		return g.Page.Tabs.Close(ctx)
	}
	g.recorder.add("back")
	return g.Page.Navigation.Back(ctx)
}

func (g *pursuit) answerNextDialog(ctx context.Context, accept bool, text string) error {
	if err := g.words.secrets.refuse(text, "a dialog"); err != nil {
		return err
	}
	answer := browser.Answer{Accept: accept}
	if text != "" {
		answer.Text = &text
	}
	g.recorder.addDialog(accept, text)
	g.dialogAnswered = true
	if err := g.Page.Dialogs.Expect(ctx, answer); err != nil {
		return err
	}
	return g.Page.Dialogs.BeginAction(ctx)
}
