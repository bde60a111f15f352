package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
)

// How long an answer still waits for a dialog that its step should have opened.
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

// dialogs belongs to the session's mutex.
type dialogs struct {
	answers []Answer
	// due is set once the step that should use the answers has begun.
	due        bool
	last       string
	unexpected []Dialog
	// leftToPerson is set while a person works the page.
	leftToPerson bool
}

// ExpectDialog queues the answer to one dialog.
func (s *Session) ExpectDialog(ctx context.Context, answer Answer) error {
	if err := s.dropStaleAnswers(ctx); err != nil {
		return err
	}
	s.update(func() { s.dialogs.answers = append(s.dialogs.answers, answer) })
	return nil
}

// BeginAction is called before each step that acts. An answer serves the first such step only:
// left standing, it would accept a later dialog that nobody meant it for.
func (s *Session) BeginAction(ctx context.Context) error {
	if err := s.dropStaleAnswers(ctx); err != nil {
		return err
	}
	s.update(func() { s.dialogs.due = len(s.dialogs.answers) > 0 })
	return nil
}

// SetAnswersAside keeps the waiting answers from the dialogs that a handler opens, until restore is called.
func (s *Session) SetAnswersAside() (restore func()) {
	var answers []Answer
	var due bool
	s.update(func() { answers, due, s.dialogs.answers, s.dialogs.due = s.dialogs.answers, s.dialogs.due, nil, false })
	return func() { s.update(func() { s.dialogs.answers, s.dialogs.due = answers, due }) }
}

func (s *Session) dropStaleAnswers(ctx context.Context) error {
	used, err := s.await(ctx, lateDialogLimit, func() bool { return !s.dialogs.due || len(s.dialogs.answers) == 0 })
	s.update(func() {
		if !used {
			s.dialogs.answers = nil
			s.notes = append(s.notes, "an earlier dialog step was not used: the step after it opened no dialog")
		}
		s.dialogs.due = false
	})
	return err
}

// answerDialog has a goroutine of its own, and the page hangs until it returns.
func (s *Session) answerDialog(dialog playwright.Dialog) {
	if read(s, func() bool { return s.dialogs.leftToPerson }) {
		return
	}
	if dialog.Type() == "beforeunload" {
		_ = dialog.Accept()
		return
	}
	var answer Answer
	s.update(func() {
		s.dialogs.last = dialog.Message()
		if len(s.dialogs.answers) == 0 {
			s.dialogs.unexpected = append(s.dialogs.unexpected, Dialog{Kind: dialog.Type(), Message: dialog.Message()})
			return
		}
		answer, s.dialogs.answers = s.dialogs.answers[0], s.dialogs.answers[1:]
	})
	if answer.Text == nil {
		answer.Text = new(dialog.DefaultValue())
	}
	// An error means that the page has gone, and its dialog with it.
	if answer.Accept && s.mayType(*answer.Text, dialog.Page()) {
		_ = dialog.Accept(*answer.Text)
	} else {
		_ = dialog.Dismiss()
	}
}

func (s *Session) mayType(text string, page playwright.Page) bool {
	if s.settings.MayType == nil || page == nil {
		return true
	}
	err := s.settings.MayType(text, origin.Of(page.URL()))
	if err != nil {
		s.update(func() {
			s.dialogs.unexpected = append(s.dialogs.unexpected, Dialog{Kind: "prompt", Message: err.Error()})
		})
	}
	return err == nil
}

// LastDialog is the message of the last dialog, or nothing before the first.
func (s *Session) LastDialog() string { return read(s, func() string { return s.dialogs.last }) }

// TakeDialogs gives the dialogs that had no answer waiting, and were dismissed, since it was last called.
func (s *Session) TakeDialogs() (dismissed []Dialog) {
	s.update(func() { dismissed, s.dialogs.unexpected = s.dialogs.unexpected, nil })
	return dismissed
}

// CheckDialogs turns dismissed alerts into notes, and fails on a dismissed question.
func (s *Session) CheckDialogs() (err error) {
	for _, dialog := range s.TakeDialogs() {
		if dialog.Kind == "alert" {
			s.update(func() { s.notes = append(s.notes, fmt.Sprintf("dismissed an unexpected alert: %q", dialog.Message)) })
		} else if err == nil {
			err = fault.Failed("an unexpected %s dialog opened, and was dismissed", dialog.Kind).With("dialog", dialog.Message).
				WithHint("put `- dialog: accept` or `- dialog: dismiss` right before the step that opens it")
		}
	}
	return err
}
