package vision

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/base/fault"
)

// maxAsks is how often one question is put before its useless replies fail the step.
const maxAsks = 3

// reply is what an answered call came to.
type reply struct {
	// content goes back into the conversation untouched, with its thought signatures.
	content *genai.Content
	text    string
	calls   []*genai.FunctionCall
	// flaw says why none of the reply can be used, and final that asking again will not help.
	flaw  string
	final bool
}

func readReply(response *genai.GenerateContentResponse) reply {
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
			return reply{flaw: fmt.Sprintf("Gemini blocked the prompt (%s)", feedback.BlockReason), final: true}
		}
		return readContent(nil)
	}
	candidate := response.Candidates[0]
	switch reason := candidate.FinishReason; reason {
	case "", genai.FinishReasonUnspecified, genai.FinishReasonStop:
		return readContent(candidate.Content)
	case genai.FinishReasonMalformedFunctionCall, genai.FinishReasonMalformedResponse:
		return reply{flaw: fmt.Sprintf("the model's reply was malformed (%s)", reason)}
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return reply{flaw: fmt.Sprintf("the model's reply was cut off (%s)", reason)}
	default:
		return reply{flaw: strings.TrimSpace(fmt.Sprintf("Gemini blocked the reply (%s) %s", reason, candidate.FinishMessage)), final: true}
	}
}

func readContent(content *genai.Content) reply {
	answer := reply{content: content}
	if content != nil {
		content.Role = genai.RoleModel
		for _, part := range content.Parts {
			switch {
			case part == nil || part.Thought:
			case part.FunctionCall != nil:
				answer.calls = append(answer.calls, part.FunctionCall)
			default:
				answer.text += part.Text
			}
		}
	}
	if answer.text = strings.TrimSpace(answer.text); answer.text == "" && len(answer.calls) == 0 {
		return reply{flaw: "the model answered with nothing (an empty reply)"}
	}
	return answer
}

// String is the reply as the audit trail shows it.
func (r reply) String() string {
	if r.flaw != "" {
		return "(" + r.flaw + ")"
	}
	text, _ := contentsOf(r.content)
	return text
}

// converse asks until a reply is usable. Accept, where given, returns what else is wrong with a reply, or nothing.
func (m *Model) converse(ctx context.Context, req request, accept func(reply) (flaw string)) (reply, error) {
	for asked := 1; ; asked++ {
		answer, err := m.call(ctx, req)
		if err != nil {
			return reply{}, err
		}
		if answer.flaw == "" && accept != nil {
			answer.flaw = accept(answer)
		}
		switch {
		case answer.flaw == "":
			return answer, nil
		case answer.final:
			return reply{}, fault.Failed("%s", m.quote(answer.flaw)).
				WithHint("reword the step, or hide what Gemini objects to with vision.mask")
		case asked == maxAsks:
			return reply{}, fault.Failed("%s", m.quote(answer.flaw)).With("asked", fmt.Sprintf("%d times", asked)).
				WithHint("run again, reword the step, or try another model with --model")
		}
	}
}
