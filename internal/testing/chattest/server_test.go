package chattest

import (
	"net/http"
	"strings"
	"testing"
)

func TestTheStandInsRefuseWhatTheirServicesRefuse(t *testing.T) {
	const (
		user   = `"messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]`
		gpt    = `"model": "gpt-6-luna", ` + user
		claude = `"model": "claude-haiku-5-5", "max_tokens": 9, ` + user
		closed = `"type": "object", "additionalProperties": false`
	)
	strict := func(schema string) string {
		return gpt + `, "response_format": {"type": "json_schema", "json_schema": {"name": "a", "strict": true, "schema": {` + schema + `}}}`
	}
	format := func(schema string) string {
		return claude + `, "output_config": {"format": {"type": "json_schema", "schema": {` + schema + `}}}`
	}
	for _, test := range []struct {
		service       Service
		body, refusal string
	}{
		{OpenAI, strict(closed), ""},
		{OpenAI, gpt + `, "max_tokens": 9`, "max_tokens"},
		{OpenAI, gpt + `, "temperature": 0`, "temperature"},
		{OpenAI, `"model": "llama", "reasoning_effort": "low", ` + user, "reasoning_effort"},
		{OpenAI, gpt + `, "response_format": {"type": "json_object"}`, "the word JSON"},
		{OpenAI, strict(`"type": "object"`), "additionalProperties"},
		{OpenAI, strict(closed + `, "propertyOrdering": []`), "propertyOrdering"},
		{OpenAI, strict(closed + `, "properties": {"a": {"type": "string"}}`), "optional"},
		{Anthropic, format(closed + `, "properties": {"a": {"type": "string"}}`), ""},
		{Anthropic, `"model": "claude-haiku-5-5", ` + user, "max_tokens"},
		{Anthropic, claude + `, "thinking": {"type": "disabled"}`, "thinking"},
		{Anthropic, format(closed + `, "properties": {"a": {"type": "number", "minimum": 1}}`), "minimum"},
	} {
		err := test.service.read(&Request{Header: http.Header{"Anthropic-Version": {"2026-10-21"}}, Raw: []byte("{" + test.body + "}")})
		if (err == nil) != (test.refusal == "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("%s\n got %v, want %q", test.body, err, test.refusal)
		}
	}
}
