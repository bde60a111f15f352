package vision

import (
	"context"
	"encoding/json"
	"strings"

	"google.golang.org/genai"
)

func schemaFile(name string) map[string]any {
	var schema map[string]any
	if err := json.Unmarshal([]byte(promptFile(name+".json")), &schema); err != nil {
		panic(err) // The files are embedded, and each is sent by a test.
	}
	return schema
}

// structured puts a question whose answer is JSON. Read returns what is wrong with an answer, or nothing.
// The service honours only part of a schema, so read has to check all that matters.
func (m *Model) structured(ctx context.Context, purpose string, schema any, text *brief, view View, read func(answer []byte) (flaw string)) error {
	text.page(view)
	req := request{purpose: purpose, schema: schema, contents: []*genai.Content{m.userTurn(text.String(), view.PNG)}}
	_, err := m.converse(ctx, req, func(answer reply) string {
		document := []byte(unfenced(answer.text))
		if !json.Valid(document) {
			return "the model's reply was malformed (it is not JSON)"
		}
		return read(document)
	})
	return err
}

// unfenced drops a Markdown code fence around the whole text.
func unfenced(text string) string {
	if inner, fenced := strings.CutPrefix(text, "```"); fenced {
		return strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return text
}
