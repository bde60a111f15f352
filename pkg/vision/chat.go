package vision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"google.golang.org/genai"
)

// turnsWithPictures is how many turns keep their screenshots. Older ones only cost tokens.
const turnsWithPictures = 3

// Outcome is what came of one action.
type Outcome struct {
	// View is the page after it.
	View View
	// Problem says why the action was not carried out, where it was not.
	Problem string
	// Notes tell of what a picture does not show, such as a dialog, a download or a new tab.
	Notes []string
}

// chat is a conversation with the Computer Use tool.
type chat struct {
	model   *Model
	purpose string
	tools   []*genai.Tool
	history []*genai.Content
	// pending are the last reply's calls. The next turn has to answer each of them.
	pending []*genai.FunctionCall
}

func computerTools(excluded []string, custom ...string) []*genai.Tool {
	declarations := make([]*genai.FunctionDeclaration, len(custom))
	for i, name := range custom {
		declarations[i] = declare(name)
	}
	return []*genai.Tool{
		{ComputerUse: &genai.ComputerUse{Environment: genai.EnvironmentBrowser, ExcludedPredefinedFunctions: excluded}},
		{FunctionDeclarations: declarations},
	}
}

// declare reads a custom function's description and parameters from its schema file.
func declare(name string) *genai.FunctionDeclaration {
	parameters := schemaFile(name)
	description, _ := parameters["description"].(string)
	delete(parameters, "description")
	return &genai.FunctionDeclaration{Name: name, Description: description, ParametersJsonSchema: parameters}
}

func (c *chat) say(text string, view View) {
	c.history = append(c.history, c.model.userTurn(text, view.PNG))
}

// answer adds one turn that holds a response to each pending call, in order, and nothing else.
func (c *chat) answer(outcomes []Outcome) {
	turn := &genai.Content{Role: genai.RoleUser}
	for i, call := range c.pending {
		turn.Parts = append(turn.Parts, &genai.Part{FunctionResponse: c.respond(call, outcomes[i])})
	}
	c.history, c.pending = append(c.history, turn), nil
}

func (c *chat) respond(call *genai.FunctionCall, outcome Outcome) *genai.FunctionResponse {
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
	return &genai.FunctionResponse{
		ID: call.ID, Name: call.Name, Response: fields,
		Parts: []*genai.FunctionResponsePart{{InlineData: &genai.FunctionResponseBlob{MIMEType: "image/png", Data: outcome.View.PNG}}},
	}
}

// next gets the model's actions for the newest view, or its words where it has stopped.
func (c *chat) next(ctx context.Context, view View) (actions []Action, said string, err error) {
	c.prune()
	answer, err := c.model.converse(ctx, request{purpose: c.purpose, contents: c.history, tools: c.tools}, nil)
	if err != nil {
		return nil, "", err
	}
	c.history, c.pending = append(c.history, answer.content), answer.calls
	for _, call := range answer.calls {
		action := normalize(call, view)
		if action.Confirmed, err = c.model.confirm(ctx, call); err != nil {
			return nil, "", err
		}
		actions = append(actions, action)
	}
	return actions, answer.text, nil
}

func (c *chat) prune() {
	seen := 0
	for _, turn := range slices.Backward(c.history) {
		if _, pictures := contentsOf(turn); len(pictures) == 0 || turn.Role != genai.RoleUser {
			continue
		}
		if seen++; seen <= turnsWithPictures {
			continue
		}
		turn.Parts = slices.DeleteFunc(turn.Parts, func(part *genai.Part) bool { return part.InlineData != nil })
		for _, part := range turn.Parts {
			if part.FunctionResponse != nil {
				part.FunctionResponse.Parts = nil
			}
		}
	}
}
