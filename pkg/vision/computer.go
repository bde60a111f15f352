package vision

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Custom functions, for what a screenshot does not show.
const (
	selectFunction = "select_option"
	uploadFunction = "upload_files"
	dialogFunction = "answer_next_dialog"
)

// Task is a goal and how far it has come.
type Task struct {
	// Goal holds secrets as placeholders only.
	Goal string
	// Origins are where the page may go.
	Origins []string
	// Files are those that may be uploaded.
	Files []string
	// History is what has happened so far, a sentence for each event.
	History []string
}

func (t Task) prompt() *prompt {
	text := &prompt{}
	text.line("Goal", t.Goal)
	text.list("The only origins that may be visited", t.Origins)
	text.list("The only files that may be uploaded", t.Files)
	text.list("What has happened so far, which must not be done again unless it failed", t.History)
	return text
}

// Turn is one reply of the model: actions to carry out in order, or none where it has stopped.
// Stopping is no proof of success: the model may have given up.
type Turn struct {
	Actions []Action
	Said    string
}

// Outcome is what came of one action.
type Outcome struct {
	// View is the page after it.
	View View
	// Problem says why the action was not carried out, where it was not.
	Problem string
	// Notes tell of what a picture does not show, such as a dialog, a download or a new tab.
	Notes []string
}

// Computer is a conversation in which the model works the mouse and keyboard.
type Computer struct {
	chat toolChat
	// task gains a history as the conversation goes, for a model that answers in JSON.
	task Task
	// last are the actions of the last turn.
	last []Action
}

// Operate starts the conversation and gets its first turn.
func (m *Model) Operate(ctx context.Context, task Task, view View) (*Computer, Turn, error) {
	custom := []string{selectFunction, dialogFunction}
	if len(task.Files) > 0 {
		custom = append(custom, uploadFunction)
	}
	task.History = slices.Clone(task.History)
	computer := &Computer{task: task, chat: toolChat{model: m, purpose: "computer", tool: computerTool(nil, custom...)}}
	text := task.prompt()
	text.line("Page address", view.URL)
	computer.chat.say(text.String(), view)
	turn, err := computer.next(ctx, view)
	return computer, turn, err
}

// Report tells what came of each action of the last turn, and gets the next.
func (c *Computer) Report(ctx context.Context, outcomes []Outcome) (Turn, error) {
	if len(outcomes) == 0 || len(outcomes) != len(c.last) {
		return Turn{}, errors.New("vision: Report needs one outcome for each action of the last turn")
	}
	for i, outcome := range outcomes {
		event := "done: " + historyWords(c.last[i])
		if outcome.Problem != "" {
			event = "failed: " + historyWords(c.last[i]) + ": " + outcome.Problem
		}
		c.task.History = append(append(c.task.History, event), outcome.Notes...)
	}
	c.chat.answer(outcomes)
	return c.next(ctx, outcomes[len(outcomes)-1].View)
}

// historyWords leaves out refs, which mean other elements in the next outline.
func historyWords(action Action) string {
	words := string(action.Kind)
	if given := strings.Join(slices.Concat(action.Keys, action.Values), " ") + action.Text; given != "" && action.Kind != Invalid {
		words += fmt.Sprintf(" %q", given)
	}
	if action.Intent != "" {
		words += " (" + action.Intent + ")"
	}
	return words
}

// Object tells a model that has stopped why the goal is not reached, and gets its next turn.
func (c *Computer) Object(ctx context.Context, reason string, view View) (Turn, error) {
	if len(c.last) > 0 {
		return Turn{}, errors.New("vision: Object follows a turn with no actions")
	}
	c.task.History = append(c.task.History, "You stopped, but the goal is not reached: "+reason)
	var text prompt
	text.line("The goal is not reached", reason)
	text.line("Page address", view.URL)
	c.chat.say(text.String(), view)
	return c.next(ctx, view)
}

func (c *Computer) next(ctx context.Context, view View) (turn Turn, err error) {
	model := c.chat.model
	byJSON := model.PointsByRef()
	if !byJSON {
		turn.Actions, turn.Said, err = c.chat.next(ctx, view)
	}
	if byJSON || errors.Is(err, errNoComputerUse) {
		c.chat.history = nil
		turn, err = model.turnByJSON(ctx, c.task, view)
	}
	for i, action := range turn.Actions {
		if action.Kind == NotFound {
			turn.Actions[i] = Action{Kind: Invalid, Text: "to give up, answer in words and call no function"}
		}
	}
	c.last = slices.Clone(turn.Actions)
	return turn, err
}
