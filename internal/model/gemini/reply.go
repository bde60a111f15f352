package gemini

import (
	"fmt"
	"strings"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/model/provider"
)

func readReply(response *genai.GenerateContentResponse) provider.Reply {
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
			return provider.Reply{Problem: fmt.Sprintf("Gemini blocked the prompt (%s)", feedback.BlockReason), Blocked: true}
		}
		return provider.Reply{}
	}
	candidate := response.Candidates[0]
	switch reason := candidate.FinishReason; reason {
	case "", genai.FinishReasonUnspecified, genai.FinishReasonStop:
		return readContent(candidate.Content)
	case genai.FinishReasonMalformedFunctionCall, genai.FinishReasonMalformedResponse, genai.FinishReasonUnexpectedToolCall:
		return provider.Reply{Problem: provider.Malformed(string(reason))}
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation, genai.FinishReasonOther, genai.FinishReasonTooManyToolCalls:
		return provider.Reply{Problem: provider.CutOff(string(reason))}
	default:
		return provider.Reply{Problem: strings.TrimSpace(fmt.Sprintf("Gemini blocked the reply (%s) %s", reason, candidate.FinishMessage)), Blocked: true}
	}
}

func readContent(content *genai.Content) provider.Reply {
	if content == nil {
		return provider.Reply{}
	}
	content.Role = genai.RoleModel
	reply := provider.Reply{Native: content}
	for _, part := range content.Parts {
		switch {
		case part == nil || part.Thought:
		case part.FunctionCall != nil:
			reply.Calls = append(reply.Calls, provider.Call{ID: part.FunctionCall.ID, Name: part.FunctionCall.Name, Args: part.FunctionCall.Args})
		default:
			reply.Text += part.Text
		}
	}
	return reply
}
