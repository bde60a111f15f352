package gemini

import (
	"strings"

	"google.golang.org/genai"

	"github.com/rpa/rpa/internal/model/provider"
)

func configure(request provider.Request) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{
		SystemInstruction: &genai.Content{Parts: []*genai.Part{{Text: request.Instructions}}},
		// The SDK would otherwise make further billed requests that no budget counts.
		AutomaticContinuation: new(false),
	}
	// Thinking levels came with Gemini 3.
	if !strings.Contains(request.Model, "gemini-2.") {
		config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelLow}
	}
	if request.JSON {
		config.ResponseMIMEType = "application/json"
	}
	if request.Schema != nil {
		config.ResponseJsonSchema = request.Schema
	}
	if computer := request.Computer; computer != nil {
		custom := &genai.Tool{}
		for _, function := range computer.Functions {
			custom.FunctionDeclarations = append(custom.FunctionDeclarations,
				&genai.FunctionDeclaration{Name: function.Name, Description: function.Description, ParametersJsonSchema: function.Parameters})
		}
		config.Tools = []*genai.Tool{
			{ComputerUse: &genai.ComputerUse{Environment: genai.EnvironmentBrowser, ExcludedPredefinedFunctions: computer.Excluded}}, custom,
		}
	}
	return config
}

func contents(messages []provider.Message) []*genai.Content {
	turns := make([]*genai.Content, len(messages))
	for i, message := range messages {
		if message.Reply != nil {
			// It goes back unchanged, with its thought signatures.
			turns[i], _ = message.Reply.Native.(*genai.Content)
			continue
		}
		turns[i] = &genai.Content{Role: genai.RoleUser, Parts: userParts(message)}
	}
	return turns
}

func userParts(message provider.Message) (parts []*genai.Part) {
	if message.Text != "" {
		parts = append(parts, &genai.Part{Text: message.Text})
	}
	if len(message.PNG) > 0 {
		parts = append(parts, &genai.Part{InlineData: &genai.Blob{MIMEType: "image/png", Data: message.PNG}})
	}
	for _, result := range message.Results {
		response := &genai.FunctionResponse{ID: result.Call.ID, Name: result.Call.Name, Response: result.Fields}
		if len(result.PNG) > 0 {
			response.Parts = []*genai.FunctionResponsePart{{InlineData: &genai.FunctionResponseBlob{MIMEType: "image/png", Data: result.PNG}}}
		}
		parts = append(parts, &genai.Part{FunctionResponse: response})
	}
	return parts
}
