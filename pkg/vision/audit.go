package vision

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
)

func (m *Model) audit(req request, response *genai.GenerateContentResponse, answer reply, took time.Duration) {
	if m.options.OnCall == nil {
		return
	}
	instructions := m.instructions(req.purpose)
	call := result.ModelCall{
		Purpose:     req.purpose,
		Model:       cmp.Or(response.ModelVersion, m.options.Name),
		DurationMS:  took.Milliseconds(),
		PromptChars: utf8.RuneCountInString(instructions),
		Reply:       m.options.Redact(answer.String()),
	}
	if response.UsageMetadata != nil {
		call.Tokens = int(response.UsageMetadata.TotalTokenCount)
	}
	var newest []byte
	for _, content := range req.contents {
		text, pictures := contentsOf(content)
		call.PromptChars += utf8.RuneCountInString(text)
		call.Prompt = text
		for _, png := range pictures {
			call.ImageBytes += len(png)
			newest = png
		}
	}
	if len(req.contents) == 1 {
		call.Prompt = instructions + "\n\n" + call.Prompt
	}
	m.options.OnCall(call, newest)
}

// contentsOf gives a turn as words and pictures.
func contentsOf(content *genai.Content) (text string, pictures [][]byte) {
	var lines []string
	for _, part := range content.Parts {
		switch {
		case part == nil || part.Thought:
		case part.InlineData != nil:
			pictures = append(pictures, part.InlineData.Data)
		case part.FunctionCall != nil:
			lines = append(lines, part.FunctionCall.Name+" "+compactJSON(part.FunctionCall.Args))
		case part.FunctionResponse != nil:
			lines = append(lines, part.FunctionResponse.Name+" -> "+compactJSON(part.FunctionResponse.Response))
			for _, picture := range part.FunctionResponse.Parts {
				pictures = append(pictures, picture.InlineData.Data)
			}
		default:
			lines = append(lines, part.Text)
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
