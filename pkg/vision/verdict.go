package vision

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

// Verdict is the model's judgement of a page. It is only the model's word: the caller looks for ConfirmingText.
type Verdict struct {
	Succeeded bool
	Rationale string
	// ConfirmingText is words that the model says the page shows.
	ConfirmingText string
	// Replayable says that no choice rested on the date, an order or the page's data.
	Replayable bool
}

// Judge asks whether a goal has been reached.
func (m *Model) Judge(ctx context.Context, task Task, view View) (Verdict, error) {
	var text prompt
	text.line("Judge whether this goal has been reached", task.Goal)
	text.list("What was done", task.History)
	schema := schemaFile("verdict")
	// Only a goal's verdict has actions to speak of.
	addProperty(schema, "dependsOnData", properties(schemaFile("plan"))["dependsOnData"])
	return m.verdict(ctx, schema, &text, view)
}

// Verify asks whether a claim is true of the page.
func (m *Model) Verify(ctx context.Context, claim string, view View) (Verdict, error) {
	var text prompt
	text.line("Judge whether this claim is true of the page", claim)
	return m.verdict(ctx, schemaFile("verdict"), &text, view)
}

func (m *Model) verdict(ctx context.Context, schema map[string]any, text *prompt, view View) (Verdict, error) {
	var verdict Verdict
	err := m.structured(ctx, question{purpose: "verdict", trusted: true, schema: schema, prompt: text, view: view}, func(answer []byte) string {
		var wire struct {
			Succeeded, DependsOnData  *bool
			Rationale, ConfirmingText string
		}
		if err := json.Unmarshal(answer, &wire); err != nil || wire.Succeeded == nil {
			return provider.Malformed("it is not a verdict")
		}
		verdict = Verdict{
			Succeeded: *wire.Succeeded, Rationale: wire.Rationale, ConfirmingText: strings.TrimSpace(wire.ConfirmingText),
			Replayable: wire.DependsOnData != nil && !*wire.DependsOnData,
		}
		return ""
	})
	return verdict, err
}
