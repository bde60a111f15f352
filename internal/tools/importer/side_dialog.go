package importer

import (
	"errors"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// Selenium IDE answers a dialog after the command that opened it, and a flow before that step.

// dialogs is what a test's dialog commands have said so far.
type dialogs struct {
	// announced is set from a command for the next dialog until that dialog has been checked.
	announced bool
	// messages are the expressions for those of earlier dialogs. One that was not checked is empty.
	messages []string
}

var (
	dialogCheck = lazy.Regexp(`^(assert|verify)(Alert|Confirmation|Prompt)$`)
	// opensDialog matches the steps that can.
	opensDialog = lazy.Regexp(`^(click|press|fill|type|select|check|uncheck|hover|drag|upload|focus|goto|script):`)
)

// answerOf reports whether a command answers a dialog, and with which button.
func answerOf(command sideCommand) (accepts, answers bool) {
	switch strings.Replace(strings.TrimPrefix(command.Command, "webdriver"), "OnVisible", "OnNext", 1) {
	case "acceptAlert", "acceptConfirmation", "answerPrompt", "answerOnNextPrompt", "AnswerOnNextPrompt", "chooseOkOnNextConfirmation", "ChooseOkOnNextConfirmation":
		return true, true
	case "dismissConfirmation", "dismissPrompt", "chooseCancelOnNextConfirmation", "ChooseCancelOnNextConfirmation", "chooseCancelOnNextPrompt", "ChooseCancelOnNextPrompt":
		return false, true
	}
	return false, false
}

func isDialogCommand(name string) bool {
	_, answers := answerOf(sideCommand{Command: name})
	return answers || dialogCheck().MatchString(name)
}

func (c sideCommand) answersOpenDialog() bool {
	_, answers := answerOf(c)
	return answers && (strings.HasPrefix(c.Command, "webdriver") || !strings.Contains(c.Command, "OnNext"))
}

func (d *sideDraft) answerStep(command sideCommand) flowfile.Step {
	switch accepts, _ := answerOf(command); {
	case !accepts:
		return flowfile.Step{Line: "dialog: dismiss"}
	case strings.HasSuffix(command.Command, "Prompt") && command.Target != "":
		return flowfile.Step{Line: "dialog: {accept: " + d.value(command.Target) + "}"}
	}
	return flowfile.Step{Line: "dialog: accept"}
}

func (d *sideDraft) dialog(command sideCommand) error {
	if command.answersOpenDialog() {
		d.messages = append(d.messages, "")
		return d.beforeOpener(d.answerStep(command))
	}
	if strings.Contains(command.Command, "OnNext") {
		// A recording says the same again once the dialog is open.
		if d.peek(0).answersOpenDialog() || d.peek(1).answersOpenDialog() || d.peek(2).answersOpenDialog() {
			return nil
		}
		d.announced = true
		return d.add(d.answerStep(command))
	}
	answer := []flowfile.Step{{Line: "dialog: accept"}}
	if d.peek(0).answersOpenDialog() {
		answer[0], d.rest = d.answerStep(d.rest[0]), d.rest[1:]
	} else if d.announced {
		answer = nil
	}
	d.announced = false
	if err := d.beforeOpener(answer...); err != nil {
		return err
	}
	if next := d.peek(0); next.answersOpenDialog() || dialogCheck().MatchString(next.Command) {
		return errors.New("one step opens several dialogs, and page.dialog holds only the last one's message")
	}
	message := flowfile.Concat(d.template(command.Target))
	if d.loops > 0 || slices.Contains(d.messages, message) || slices.Contains(d.messages, "") {
		d.clearMessage()
	}
	d.messages = append(d.messages, message)
	var keys []string
	if strings.HasPrefix(command.Command, "verify") {
		keys = []string{"continue_on_error: true"}
	}
	return d.addLine("assert: "+flowfile.Expression("page.dialog == "+message), keys...)
}

// opener is the index of the step that opens the dialog, or -1.
func (d *sideDraft) opener() int {
	for i, step := range slices.Backward(d.flow.Steps) {
		if opensDialog().MatchString(step.Line) {
			return i
		} else if len(step.Steps) > 0 || strings.HasPrefix(step.Line, "use:") {
			break
		}
	}
	return -1
}

func (d *sideDraft) beforeOpener(steps ...flowfile.Step) error {
	at := d.opener()
	if at < 0 {
		return errors.New("put a dialog step before the step that opens this dialog")
	}
	d.flow.Steps = slices.Insert(d.flow.Steps, at, steps...)
	return nil
}

// clearMessage opens a dialog of our own before the opener and its answers, as page.dialog lasts until the next one.
func (d *sideDraft) clearMessage() {
	at := d.opener()
	for at > 0 && strings.HasPrefix(d.flow.Steps[at-1].Line, "dialog:") {
		at--
	}
	d.flow.Steps = slices.Insert(d.flow.Steps, at, flowfile.Step{Line: "dialog: accept"},
		flowfile.Step{Line: `script: alert("none yet")`, Comment: "so that the check below cannot pass on an earlier dialog's message"})
}
