package chattest

import (
	"errors"
	"strings"
)

// Anthropic stands in for the Messages API.
var Anthropic = Service{Model: "anthropic/claude-sonnet-5-5", variable: "ANTHROPIC", path: "/v1/messages", read: readMessagesRequest, render: renderMessage}

var claudeSchema = schemaRules{
	keywords:    "type title description enum const anyOf allOf $defs $ref properties required additionalProperties items pattern",
	maxOptional: 24, unions: 16,
}

func readMessagesRequest(r *Request) error {
	var body struct {
		Model, System string
		MaxTokens     int `json:"max_tokens"`
		Messages      []struct {
			Role    string
			Content []struct {
				Type, Text string
				Source     struct {
					Type      string
					MediaType string `json:"media_type"`
					Data      []byte
				}
			}
		}
		Output struct {
			Effort string
			Format struct {
				Type   string
				Schema Object
			}
		} `json:"output_config"`
	}
	if err := decodeStrictly(r.Raw, &body); err != nil {
		return err
	}
	r.Model, r.Text, r.Schema = body.Model, body.System+"\n", body.Output.Format.Schema
	switch {
	case r.Header.Get("Anthropic-Version") == "" || r.Model == "" || body.MaxTokens == 0:
		return errors.New("anthropic-version, model and max_tokens are required")
	case len(body.Messages) != 1 || body.Messages[0].Role != "user":
		return errors.New("there must be one user message: the service refuses a history that was edited")
	case body.Output.Effort != "" && strings.HasPrefix(r.Model, "claude-haiku-4"):
		return errors.New("this model does not take an effort")
	}
	for _, block := range body.Messages[0].Content {
		r.Text += block.Text
		if block.Type == "text" && block.Text == "" {
			return errors.New("a text block is empty")
		}
		if source := block.Source; block.Type != "text" && (source.Type != "base64" || source.MediaType != "image/png" || r.setPicture(source.Data) != nil) {
			return errors.New("an image is unreadable")
		}
	}
	if r.Schema != nil {
		return claudeSchema.check(r.Schema)
	}
	return nil
}

func renderMessage(r *Request, response Response) Object {
	message := Object{
		"model": r.Model, "stop_reason": "end_turn", "stop_details": nil,
		"content": []Object{{"type": "thinking", "thinking": "Not part of the answer."}, {"type": "text", "text": response.Text}},
		"usage":   Object{"input_tokens": TokensPerCall - 30, "cache_read_input_tokens": 10, "cache_creation_input_tokens": 10, "output_tokens": 10},
	}
	if response.CutOff {
		message["stop_reason"] = "max_tokens"
	}
	if response.Refused {
		message["stop_reason"], message["stop_details"] = "refusal", Object{"explanation": response.Text}
	}
	return message
}
