package chattest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
)

// OpenAI stands in for OpenAI's service with GPT-6, and for a local server with any other model.
var OpenAI = Service{
	Model: "openai/gpt-6.2-sol", variable: "OPENAI", basePath: "/v1", path: "/v1/chat/completions", read: readCompletionRequest, render: renderCompletion,
}

var openAISchema = schemaRules{
	keywords: "type title description enum anyOf $defs $ref properties required additionalProperties items pattern minimum maximum minItems maxItems",
	unions:   math.MaxInt,
}

func readCompletionRequest(r *Request) error {
	var body struct {
		Model    string
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
		MaxTokens int    `json:"max_completion_tokens"`
		Effort    string `json:"reasoning_effort"`
		Format    struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema Object
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := decodeStrictly(r.Raw, &body); err != nil {
		return err
	}
	r.Model, r.Schema = body.Model, body.Format.Schema.Schema
	for _, message := range body.Messages {
		if err := readCompletionContent(r, message.Role, message.Content); err != nil {
			return err
		}
	}
	switch {
	case r.Model == "" || len(body.Messages) == 0:
		return errors.New("model and messages are required")
	case body.Effort == "none" || body.Effort != "" && !strings.HasPrefix(r.Model, "gpt-6"):
		return fmt.Errorf("%s does not take the reasoning_effort %s", r.Model, body.Effort)
	case body.Format.Type == "json_object" && !strings.Contains(strings.ToLower(r.Text), "json"):
		return errors.New("with json_object the messages must hold the word JSON")
	case body.Format.Type == "json_schema" && body.Format.Schema.Name == "":
		return errors.New("json_schema needs a name")
	case body.Format.Schema.Strict:
		return openAISchema.check(r.Schema)
	}
	return nil
}

func readCompletionContent(r *Request, role string, content json.RawMessage) error {
	var text string
	if json.Unmarshal(content, &text) == nil {
		r.Text += text + "\n"
		return nil
	}
	var parts []struct {
		Type, Text string
		Image      struct{ URL, Detail string } `json:"image_url"`
	}
	if err := decodeStrictly(content, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		if r.Text += part.Text; part.Type == "text" {
			continue
		}
		data, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(part.Image.URL, "data:image/png;base64,"))
		if err != nil || role != "user" || r.setPicture(data) != nil {
			return errors.New("an image must be a readable data URL in a user message")
		}
		if part.Image.Detail == "original" && !strings.HasPrefix(r.Model, "gpt-6") {
			return fmt.Errorf("%s does not take detail: original", r.Model)
		}
	}
	return nil
}

func renderCompletion(r *Request, response Response) Object {
	message, finish := Object{"role": "assistant", "content": response.Text, "refusal": nil}, "stop"
	if response.CutOff {
		finish = "length"
	}
	if response.Refused {
		message["content"], message["refusal"] = nil, response.Text
	}
	return Object{
		"model": r.Model, "choices": []Object{{"message": message, "finish_reason": finish}},
		"usage": Object{"prompt_tokens": TokensPerCall - 10, "completion_tokens": 10},
	}
}
