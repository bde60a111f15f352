package vision

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

// Pointing without the Computer Use tool: each turn is a new request with the history as text, and the answer is JSON.

// turnByJSON asks for the next mouse and keyboard actions.
func (m *Model) turnByJSON(ctx context.Context, task Task, view View) (turn Turn, err error) {
	schema := schemaFile("computer_json")
	actions, _ := properties(schema)["actions"].(map[string]any)
	item, _ := actions["items"].(map[string]any)
	q := question{purpose: "computer", instructions: "computer_json", schema: schema, prompt: task.prompt(), view: view}
	space, err := m.preparePointing(&q, item)
	if err != nil {
		return turn, err
	}
	err = m.structured(ctx, q, func(answer []byte) string {
		var wire struct {
			Rationale     string
			Actions       []map[string]any
			DependsOnData *bool
		}
		if err := json.Unmarshal(answer, &wire); err != nil || wire.Actions == nil {
			return provider.Malformed("it has no list of actions")
		}
		turn = Turn{Said: wire.Rationale}
		for _, fields := range wire.Actions {
			action := jsonAction(fields, space)
			action.Replayable = wire.DependsOnData != nil && !*wire.DependsOnData
			turn.Actions = append(turn.Actions, action)
		}
		return ""
	})
	return turn, err
}

// pointByJSON asks where one element is.
func (m *Model) pointByJSON(ctx context.Context, text *prompt, view View) (action Action, err error) {
	q := question{purpose: "point", trusted: true, instructions: "point_json", schema: schemaFile("point_json"), prompt: text, view: view}
	space, err := m.preparePointing(&q, q.schema)
	if err != nil {
		return action, err
	}
	err = m.structured(ctx, q, func(answer []byte) string {
		args := &arguments{space: space}
		if err := json.Unmarshal(answer, &args.values); err != nil {
			return provider.Malformed("it is not an object")
		}
		switch name, reason := strings.ToLower(args.optionalText("answer")), args.optionalText("rationale"); name {
		case "found":
			action = Action{Kind: Click, Button: "left", Count: 1, Intent: reason, Ref: args.ref(), At: args.point("")}
		case "scroll_down", "scroll_up":
			action = scrollAction(nil, strings.TrimPrefix(name, "scroll_"), 0, space.height*3/4)
		case notFoundFunction:
			action = Action{Kind: NotFound, Text: reason}
		default:
			args.complain("answer must be found, scroll_down, scroll_up or not_found")
		}
		if args.problem != "" {
			return provider.Malformed(args.problem)
		}
		return ""
	})
	return action, err
}

// preparePointing tells the model which space to point in, or takes coordinates out of the schema if it gets no picture.
func (m *Model) preparePointing(q *question, withCoordinates map[string]any) (s space, err error) {
	if s, q.view, err = m.spaceFor(q.view); m.options.TextOnly {
		removeProperties(withCoordinates, "x", "y", "toX", "toY")
	} else {
		q.prompt.line("Give x and y from the top left, in", s.description)
	}
	return s, err
}

// jsonAction reads an action of prompts/computer_json.json as the Computer Use call that does the same.
func jsonAction(fields map[string]any, space space) Action {
	args := &arguments{values: fields, space: space}
	if fields == nil {
		return Action{Kind: Invalid, Text: "an action must be an object"}
	}
	name, value := strings.ToLower(args.optionalText("action")), fields["value"]
	// A model that has to give every key may write zeros for a point that it does not mean.
	if slices.Contains([]string{"type", "scroll"}, name) && args.optionalText("x")+args.optionalText("y") == "00" {
		fields["x"], fields["y"] = nil, nil
	}
	for _, key := range []string{"text", "key", "direction", "url", "option", "file"} {
		fields[key] = value
	}
	fields["destination_x"], fields["destination_y"] = fields["toX"], fields["toY"]
	switch name {
	case "accept_dialog", "dismiss_dialog":
		name, fields["accept"] = dialogFunction, name == "accept_dialog"
	case "replace_text":
		name = "type_text_at"
	}
	action := actionFor(name, args)
	if slices.Contains([]Kind{Click, Move, Drag, Scroll, Type, Select, Upload}, action.Kind) {
		action.Ref = args.ref()
	}
	return action
}
