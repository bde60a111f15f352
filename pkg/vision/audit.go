package vision

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/model/provider"
	"github.com/rpa/rpa/pkg/result"
)

func (m *Model) audit(purpose string, request provider.Request, reply provider.Reply, took time.Duration) {
	if m.options.OnCall == nil {
		return
	}
	said, _ := contentsOf(provider.Message{Reply: &reply})
	if reply.Problem != "" {
		said = "(" + reply.Problem + ")"
	}
	call := result.ModelCall{
		Purpose:     purpose,
		Model:       cmp.Or(reply.Model, m.name),
		DurationMS:  took.Milliseconds(),
		PromptChars: utf8.RuneCountInString(request.Instructions),
		Reply:       m.options.Redact(said),
		Tokens:      reply.Tokens,
	}
	var newest []byte
	for _, message := range request.Messages {
		text, pictures := contentsOf(message)
		call.PromptChars += utf8.RuneCountInString(text)
		call.Prompt = text
		for _, png := range pictures {
			call.ImageBytes += len(png)
			newest = png
		}
	}
	if len(request.Messages) == 1 {
		call.Prompt = request.Instructions + "\n\n" + call.Prompt
	}
	m.options.OnCall(call, newest)
}

// contentsOf gives a message as words and pictures.
func contentsOf(message provider.Message) (text string, pictures [][]byte) {
	var lines []string
	add := func(line string, png []byte) {
		if line != "" {
			lines = append(lines, line)
		}
		if len(png) > 0 {
			pictures = append(pictures, png)
		}
	}
	add(message.Text, message.PNG)
	for _, result := range message.Results {
		add(result.Call.Name+" -> "+compactJSON(result.Fields), result.PNG)
	}
	if reply := message.Reply; reply != nil {
		add(reply.Text, nil)
		for _, call := range reply.Calls {
			add(call.Name+" "+compactJSON(call.Args), nil)
		}
	}
	return strings.Join(lines, "\n"), pictures
}

func compactJSON(fields map[string]any) string {
	if len(fields) == 0 {
		return "{}"
	}
	return jsonvalue.JSON(fields)
}
