package vision

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/model/provider"
)

// question is a request whose answer is JSON.
type question struct {
	// purpose is for the audit trail. It also names the file of instructions, unless instructions does.
	purpose, instructions string
	schema                map[string]any
	// promptOnly is for a schema that no service can enforce.
	promptOnly bool
	// trusted is a question whose answer the page may not be able to confirm.
	trusted bool
	prompt  *prompt
	view    View
}

// structured asks a question. Read returns what is wrong with an answer, or nothing.
// Services enforce only part of a schema, so read has to check all that matters.
func (m *Model) structured(ctx context.Context, q question, read func(answer []byte) (problem string)) error {
	if q.instructions == "" {
		q.instructions = q.purpose
	}
	controlSum := 0
	if q.trusted && !knownFamily.MatchString(m.name) && !m.provider.Info().ComputerUse {
		controlSum = addControl(&q)
	}
	request := provider.Request{Instructions: m.instructions(q.instructions), JSON: true}
	if !q.promptOnly {
		request.Schema = q.schema
	}
	if q.promptOnly || !m.provider.Info().ShowsSchema {
		request.Instructions += "\n\nAnswer with one JSON object that fits this schema, and nothing else:\n" + jsonvalue.JSON(q.schema)
	}
	if m.options.TextOnly {
		q.view.PNG = nil
	}
	build := func(lastProblem string) provider.Request {
		var text prompt
		text.WriteString(q.prompt.String())
		text.line("Your last reply could not be used, so answer again. The reason", m.quote(lastProblem))
		text.page(q.view)
		request.Messages = []provider.Message{{Text: m.options.Redact(text.String()), PNG: q.view.PNG}}
		return request
	}
	var failedControl error
	_, err := m.askUntilUsable(ctx, q.purpose, build, func(reply provider.Reply) string {
		document := []byte(unfenced(reply.Text))
		if !json.Valid(document) {
			return provider.Malformed("it is not JSON")
		}
		if controlSum != 0 {
			if document, failedControl = m.checkControl(document, controlSum); failedControl != nil {
				return ""
			}
		}
		return read(document)
	})
	return cmp.Or(err, failedControl)
}

// unfenced drops a Markdown code fence around the whole text.
func unfenced(text string) string {
	if inner, fenced := strings.CutPrefix(text, "```"); fenced {
		return strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return text
}
