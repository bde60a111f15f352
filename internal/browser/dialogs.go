package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
)

// How long to wait for a dialog that the previous step should have opened.
const lateDialogLimit = time.Second

// Answer is what to do with a dialog. Text is for a prompt; nil keeps its default.
type Answer struct {
	Accept bool
	Text   *string
}

// Dialog is an alert, confirm or prompt.
type Dialog struct {
	Kind, Message string
}

// Dialogs answers alerts, confirms and prompts. Its fields are guarded by the session's mutex.
type Dialogs struct {
	session *Session
	answers []Answer
	// due is set once the step that should use the answers has begun.
	due        bool
	last       string
	unexpected []Dialog
	// leftToPerson is set while recording, when a person answers dialogs.
	leftToPerson bool
}

// Expect queues the answer to one dialog.
func (d *Dialogs) Expect(ctx context.Context, answer Answer) error {
	if err := d.dropStaleAnswers(ctx); err != nil {
		return err
	}
	d.session.update(func() { d.answers = append(d.answers, answer) })
	return nil
}

// BeginAction is called before each step that acts. An answer serves the first such step only:
// if it were kept, it could accept an unrelated later dialog.
func (d *Dialogs) BeginAction(ctx context.Context) error {
	if err := d.dropStaleAnswers(ctx); err != nil {
		return err
	}
	d.session.update(func() { d.due = len(d.answers) > 0 })
	return nil
}

// Suspend hides the queued answers from dialogs that a handler opens, until restore is called.
func (d *Dialogs) Suspend() (restore func()) {
	var answers []Answer
	var due bool
	d.session.update(func() { answers, due, d.answers, d.due = d.answers, d.due, nil, false })
	return func() { d.session.update(func() { d.answers, d.due = answers, due }) }
}

func (d *Dialogs) dropStaleAnswers(ctx context.Context) error {
	used, err := d.session.await(ctx, lateDialogLimit, func() bool { return !d.due || len(d.answers) == 0 })
	d.session.update(func() {
		if !used {
			d.answers = nil
			d.session.notes = append(d.session.notes, "an earlier dialog step was not used: the step after it opened no dialog")
		}
		d.due = false
	})
	return err
}

// answer has a goroutine of its own, and the page hangs until it returns.
func (d *Dialogs) answer(dialog playwright.Dialog) {
	if read(d.session, func() bool { return d.leftToPerson }) {
		return
	}
	if dialog.Type() == "beforeunload" {
		_ = dialog.Accept()
		return
	}
	var answer Answer
	d.session.update(func() {
		d.last = dialog.Message()
		if len(d.answers) == 0 {
			d.unexpected = append(d.unexpected, Dialog{Kind: dialog.Type(), Message: dialog.Message()})
			return
		}
		answer, d.answers = d.answers[0], d.answers[1:]
	})
	if answer.Text == nil {
		answer.Text = new(dialog.DefaultValue())
	}
	// An error means that the page has gone, and its dialog with it.
	if answer.Accept && d.mayType(*answer.Text, dialog.Page()) {
		_ = dialog.Accept(*answer.Text)
	} else {
		_ = dialog.Dismiss()
	}
}

func (d *Dialogs) mayType(text string, page playwright.Page) bool {
	if d.session.settings.MayType == nil || page == nil {
		return true
	}
	err := d.session.settings.MayType(text, origin.Of(page.URL()))
	if err != nil {
		d.session.update(func() {
			d.unexpected = append(d.unexpected, Dialog{Kind: "prompt", Message: err.Error()})
		})
	}
	return err == nil
}

// Last is the message of the last dialog, or nothing before the first.
func (d *Dialogs) Last() string { return read(d.session, func() string { return d.last }) }

// TakeDismissed gives the dialogs that had no answer waiting, and were dismissed, since it was last called.
func (d *Dialogs) TakeDismissed() (dismissed []Dialog) {
	d.session.update(func() { dismissed, d.unexpected = d.unexpected, nil })
	return dismissed
}

// Check turns dismissed alerts into notes, and fails on a dismissed question.
func (d *Dialogs) Check() (err error) {
	for _, dialog := range d.TakeDismissed() {
		if dialog.Kind == "alert" {
			d.session.update(func() {
				d.session.notes = append(d.session.notes, fmt.Sprintf("dismissed an unexpected alert: %q", dialog.Message))
			})
		} else if err == nil {
			err = fault.Failed("an unexpected %s dialog opened, and was dismissed", dialog.Kind).With("dialog", dialog.Message).
				WithHint("put `- dialog: accept` or `- dialog: dismiss` right before the step that opens it")
		}
	}
	return err
}
