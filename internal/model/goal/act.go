package goal

import (
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
)

// The actions that plans and the pointer share.

// attempt does one thing that the model asked for. Problem is why that failed, where the model may try otherwise.
func (g *goalRun) attempt(ctx context.Context, settle bool, act func() error) (problem string, notes []string, err error) {
	if err := g.watch.check(); err != nil {
		return "", nil, err
	}
	if err := g.takeBaseline(ctx); err != nil {
		return "", nil, err
	}
	sent, before, answering := g.page.Effects.Sent(), g.saver.mark(), g.dialogAnswered
	g.dialogAnswered = false
	failure := act()
	g.evidence.acted = g.evidence.acted || g.page.Effects.Sent() != sent
	// A navigation that the origin guard stopped also fails with a network error, and this message is the better one.
	if err := g.watch.check(); err != nil {
		return "", nil, err
	}
	if problem, err = recoverable(ctx, failure); err != nil {
		return "", nil, err
	}
	if problem != "" {
		g.saver.undo(before, g.page.Effects.Sent() != sent)
	} else if !settle && !answering {
		return "", nil, nil
	}
	after, err := g.watch.settle(ctx)
	if err == nil && answering && !g.dialogAnswered {
		// This drops the answer if it was not used, or it would accept some later dialog.
		err = g.page.Dialogs.BeginAction(ctx)
	}
	if err == nil {
		problem, err = withoutMasked(ctx, g.step, problem)
	}
	g.saver.noteSideEffects(before, after)
	return problem, after.notes, err
}

// report puts an attempt into the history.
func (g *goalRun) report(action, reason, problem string, notes []string) {
	if reason != "" {
		action += " (" + reason + ")"
	}
	if problem == "" {
		g.tell("done: %s", action)
	} else {
		g.whyNotReached = action + " failed: " + problem
		g.tell("failed: %s: %s", action, problem)
	}
	for _, note := range notes {
		g.tell("%s", note)
	}
}

// perform carries out an ordinary step's action, with values as the model gave them.
func (g *goalRun) perform(ctx context.Context, element *browser.Element, action browser.Action, values ...string) (err error) {
	kind := action.Kind
	step := g.saver.stepOn(ctx, element, string(kind))
	switch kind {
	case browser.Click:
		step.clicking("left", max(action.Count, 1))
	case browser.Fill, browser.Type:
		var pieces []piece
		if pieces, err = g.words.secrets.split(values[0]); err == nil {
			action.Text, err = g.words.secrets.reveal(ctx, element, pieces...)
			step.typing(pieces)
		}
	case browser.Select:
		action.Options, err = g.optionsNamed(ctx, element, values)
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
	sent := g.page.Effects.Sent()
	if err = g.step.PerformOn(ctx, element, action); err == nil {
		step.done()
	}
	// Told of a failure, the model would try again. That does no harm only where the action sets a field's content.
	if problem, _ := recoverable(ctx, err); problem != "" && g.page.Effects.Sent() != sent && kind != browser.Fill && kind != browser.Select {
		return fatal{fault.From(err).With("stopped", "the action may have taken effect, so the model may not try again")}
	}
	return err
}

// optionsNamed gives the real labels of options whose words are a secret, which the model knows as a placeholder or as ***.
func (g *goalRun) optionsNamed(ctx context.Context, element *browser.Element, values []string) (options []string, err error) {
	options = slices.Clone(values)
	for i, value := range values {
		switch {
		case placeholders.MatchString(value):
			options[i], err = g.words.secrets.fillIn(ctx, element, value)
		case strings.Contains(value, secret.Mask):
			var facts elementFacts
			err = element.Call(ctx, readFacts, &facts)
			fitting := slices.DeleteFunc(facts.Options, func(label string) bool { return fold(g.step.Run.Redactor.Text(label)) != fold(value) })
			if len(fitting) == 1 {
				options[i] = fitting[0]
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return options, nil
}

func (g *goalRun) filesNamed(names []string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = g.words.files[name]; paths[i] == "" {
			return nil, fault.Failed("%q is not a file that the goal names and that exists", name).
				With("files", strings.Join(g.words.fileNames(), ", "))
		}
	}
	return paths, nil
}

func (g *goalRun) pressKey(ctx context.Context, key string) error {
	step := g.saver.step("press")
	step.pressing(key)
	if err := g.page.Input.PressKey(ctx, key); err != nil {
		return err
	}
	step.done()
	return nil
}

func (g *goalRun) navigate(ctx context.Context, asked string) error {
	if err := g.words.secrets.refuse(asked, "an address"); err != nil {
		return err
	}
	address, err := g.watch.address(asked)
	if err != nil {
		return err
	}
	g.saver.addGoto(address)
	downloads := g.page.Downloads.Count()
	if err = g.page.Navigation.Goto(ctx, address); err != nil && g.page.Downloads.Count() > downloads {
		g.saver.refuse("it opened the address of a download")
		return nil
	}
	return err
}

// goBack closes a tab that has no history, since the model knows of no other way to leave it.
func (g *goalRun) goBack(ctx context.Context) error {
	top, err := g.page.MainFrame()
	if err != nil {
		return err
	}
	var entries int
	if err := top.Call(ctx, page.Core("historyLength"), &entries); err != nil {
		return err
	}
	if entries <= 1 && g.page.Tabs.Count() > 1 {
		g.saver.add("tab: close")
		return g.page.Tabs.Close(ctx)
	}
	g.saver.add("back")
	return g.page.Navigation.Back(ctx)
}

func (g *goalRun) answerNextDialog(ctx context.Context, accept bool, text string) error {
	if err := g.words.secrets.refuse(text, "a dialog"); err != nil {
		return err
	}
	answer := browser.Answer{Accept: accept}
	if text != "" {
		answer.Text = &text
	}
	g.saver.addDialog(accept, text)
	g.dialogAnswered = true
	if err := g.page.Dialogs.Expect(ctx, answer); err != nil {
		return err
	}
	return g.page.Dialogs.BeginAction(ctx)
}
