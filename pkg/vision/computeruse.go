package vision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

// turnsWithPictures is how many turns keep their screenshots. Older ones only cost tokens.
const turnsWithPictures = 3

// toolChat is a conversation with Gemini's Computer Use tool.
type toolChat struct {
	model   *Model
	purpose string
	tool    *provider.Computer
	history []provider.Message
	// pending are the last reply's calls. The next turn has to answer each of them.
	pending []provider.Call
}

// computerTool reads each custom function's description and parameters from its schema file.
func computerTool(excluded []string, custom ...string) *provider.Computer {
	tool := &provider.Computer{Excluded: excluded}
	for _, name := range custom {
		parameters := schemaFile(name)
		description, _ := parameters["description"].(string)
		delete(parameters, "description")
		tool.Functions = append(tool.Functions, provider.Function{Name: name, Description: description, Parameters: parameters})
	}
	return tool
}

func (c *toolChat) say(text string, view View) {
	c.history = append(c.history, provider.Message{Text: c.model.options.Redact(text), PNG: view.PNG})
}

// answer adds one turn that holds a result for each pending call, in order, and nothing else.
func (c *toolChat) answer(outcomes []Outcome) {
	var turn provider.Message
	for i, call := range c.pending {
		turn.Results = append(turn.Results, c.resultOf(call, outcomes[i]))
	}
	c.history, c.pending = append(c.history, turn), nil
}

func (c *toolChat) resultOf(call provider.Call, outcome Outcome) provider.Result {
	redact := c.model.options.Redact
	fields := map[string]any{"url": redact(cmp.Or(outcome.View.URL, "about:blank"))}
	if outcome.Problem != "" {
		fields["error"] = redact(outcome.Problem)
	}
	if len(outcome.Notes) > 0 {
		fields["note"] = redact(strings.Join(outcome.Notes, "\n"))
	}
	// A flagged call gets this far only after a person's yes.
	if decision, _ := safetyDecision(call); decision == needsConfirmation {
		fields["safety_acknowledgement"] = true
	}
	return provider.Result{Call: call, Fields: fields, PNG: outcome.View.PNG}
}

// next gets the model's actions for the newest view, or its words where it has stopped.
func (c *toolChat) next(ctx context.Context, view View) (actions []Action, said string, err error) {
	c.dropOldPictures()
	request := provider.Request{Instructions: c.model.instructions(c.purpose), Messages: c.history, Computer: c.tool}
	reply, err := c.model.askUntilUsable(ctx, c.purpose, func(string) provider.Request { return request }, nil)
	if err != nil {
		return nil, "", err
	}
	c.history, c.pending = append(c.history, provider.Message{Reply: &reply}), reply.Calls
	for _, call := range reply.Calls {
		action := actionFor(call.Name, &arguments{values: call.Args, space: gridSpace(view)})
		if action.Confirmed, err = c.confirm(ctx, call); err != nil {
			return nil, "", err
		}
		actions = append(actions, action)
	}
	return actions, reply.Text, nil
}

func (c *toolChat) dropOldPictures() {
	seen := 0
	for i, turn := range slices.Backward(c.history) {
		if turn.Reply != nil {
			continue
		}
		if seen++; seen > turnsWithPictures {
			c.history[i].PNG = nil
			for j := range turn.Results {
				turn.Results[j].PNG = nil
			}
		}
	}
}
