package vision

import (
	"context"
	"errors"
)

// Custom functions, for what pixels hide.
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

func (t Task) brief() *brief {
	text := &brief{}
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

// Computer is a conversation in which the model works the mouse and keyboard.
type Computer struct{ chat chat }

// Operate starts the Computer Use loop and gets its first turn.
func (m *Model) Operate(ctx context.Context, task Task, view View) (*Computer, Turn, error) {
	custom := []string{selectFunction, dialogFunction}
	if len(task.Files) > 0 {
		custom = append(custom, uploadFunction)
	}
	computer := &Computer{chat{model: m, purpose: "computer", tools: computerTools(nil, custom...)}}
	text := task.brief()
	text.line("Page address", view.URL)
	computer.chat.say(text.String(), view)
	turn, err := computer.next(ctx, view)
	return computer, turn, err
}

// Report tells what came of each action of the last turn, and gets the next.
func (c *Computer) Report(ctx context.Context, outcomes []Outcome) (Turn, error) {
	if len(outcomes) == 0 || len(outcomes) != len(c.chat.pending) {
		return Turn{}, errors.New("vision: Report needs one outcome for each action of the last turn")
	}
	c.chat.answer(outcomes)
	return c.next(ctx, outcomes[len(outcomes)-1].View)
}

// Object tells a model that has stopped why the goal is not reached, and gets its next turn.
func (c *Computer) Object(ctx context.Context, reason string, view View) (Turn, error) {
	if len(c.chat.pending) > 0 {
		return Turn{}, errors.New("vision: Object follows a turn with no actions")
	}
	var text brief
	text.line("The goal is not reached", reason)
	text.line("Page address", view.URL)
	c.chat.say(text.String(), view)
	return c.next(ctx, view)
}

func (c *Computer) next(ctx context.Context, view View) (Turn, error) {
	actions, said, err := c.chat.next(ctx, view)
	for i, action := range actions {
		if action.Kind == NotFound {
			actions[i] = Action{Kind: Invalid, Text: "to give up, answer in words and call no function"}
		}
	}
	return Turn{Actions: actions, Said: said}, err
}
