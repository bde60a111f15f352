package geminitest

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// RetiredModel has been shut down.
const RetiredModel = "gemini-2.5-computer-use-preview-10-2025"

var (
	currentFunctions = strings.Fields(`click double_click triple_click middle_click right_click move mouse_down mouse_up
		type press_key key_down key_up hotkey scroll drag_and_drop wait navigate go_back go_forward take_screenshot`)
	legacyFunctions = strings.Fields(`click_at hover_at type_text_at key_combination scroll_document scroll_at
		drag_and_drop navigate go_back go_forward wait_5_seconds search open_web_browser`)
	predefined   = slices.Concat(currentFunctions, legacyFunctions)
	functionName = regexp.MustCompile(`^[A-Za-z_][\w.:-]{0,127}$`)
)

// checkAccess refuses a wrong key or model. That is the user's mistake, so it does not fail the test.
func checkAccess(r *Request) Reply {
	switch key := r.Header.Get("X-Goog-Api-Key"); {
	case key == "" && !r.Vertex:
		return failure(http.StatusForbidden, "PERMISSION_DENIED", "The request has no API key.")
	case key != "" && key != Key:
		// Quoting the key, as a proxy might, lets tests see that it is never printed.
		return failure(http.StatusBadRequest, "INVALID_ARGUMENT", "API key not valid: "+key,
			Args{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"})
	case r.Model == RetiredModel:
		return failure(http.StatusNotFound, "NOT_FOUND", "models/"+r.Model+" is not found.")
	}
	return nil
}

func checkRules(r *Request, signatures map[string][]byte) error {
	if seconds, err := strconv.Atoi(r.Header.Get("X-Server-Timeout")); err == nil && seconds < 10 {
		return fmt.Errorf("a deadline of %d s is too short", seconds)
	}
	return errors.Join(checkTools(r), checkConfig(r), checkSchema(r.Schema()), checkTurns(r.body.Contents), checkSignatures(r.body.Contents, signatures))
}

func checkTools(r *Request) error {
	var taken []string
	searches := false
	for _, tool := range r.body.Tools {
		searches = searches || tool.GoogleSearch != nil
		if tool.ComputerUse != nil {
			taken = slices.DeleteFunc(slices.Clone(predefined), func(name string) bool {
				return slices.Contains(tool.ComputerUse.ExcludedPredefinedFunctions, name)
			})
		}
	}
	switch computer := taken != nil; {
	case computer && r.Version == "v1":
		return errors.New("computerUse is not offered on v1")
	case computer && searches:
		return errors.New("computerUse cannot stand beside googleSearch")
	case computer && r.Schema() != nil:
		return errors.New("computerUse beside a response schema is not known to work")
	}
	for _, tool := range r.body.Tools {
		for _, function := range tool.FunctionDeclarations {
			switch {
			case slices.Contains(taken, function.Name):
				return fmt.Errorf("%s is the name of a predefined function", function.Name)
			case !functionName.MatchString(function.Name):
				return fmt.Errorf("%q is no valid function name", function.Name)
			case function.Parameters != nil && function.ParametersJSONSchema != nil:
				return fmt.Errorf("%s has both kinds of parameters", function.Name)
			}
		}
	}
	return nil
}

func checkConfig(r *Request) error {
	config := r.body.GenerationConfig
	oldSchema, newSchema := config["responseSchema"] != nil, config["responseJsonSchema"] != nil
	thinking, _ := config["thinkingConfig"].(Args)
	switch {
	case oldSchema && newSchema:
		return errors.New("both response schemas are set")
	case (oldSchema || newSchema) && config["responseMimeType"] != "application/json":
		return errors.New("a response schema needs the JSON MIME type")
	case thinking["thinkingLevel"] != nil && thinking["thinkingBudget"] != nil:
		return errors.New("thinkingLevel and thinkingBudget are both set")
	case thinking["thinkingLevel"] == "MINIMAL" && r.Model == "gemini-3.8-flash":
		return errors.New("this model has no MINIMAL thinking level")
	}
	for _, name := range []string{"candidateCount", "presencePenalty", "frequencyPenalty"} {
		if config[name] != nil {
			return fmt.Errorf("%s is not supported", name)
		}
	}
	return nil
}

// checkSchema follows references, and refuses what the service cannot resolve.
func checkSchema(root Args) error {
	var walk func(value any, path []string) error
	walk = func(value any, path []string) (err error) {
		schema, _ := value.(Args)
		if ref, refers := schema["$ref"].(string); refers {
			for key := range schema {
				if !strings.HasPrefix(key, "$") {
					return fmt.Errorf("$ref may not have the sibling %s", key)
				}
			}
			definitions, _ := root["$defs"].(Args)
			target := definitions[strings.TrimPrefix(ref, "#/$defs/")]
			if target == nil || slices.Contains(path, ref) {
				return fmt.Errorf("the reference %s is recursive, or not into $defs", ref)
			}
			return walk(target, append(path, ref))
		}
		properties, _ := schema["properties"].(Args)
		anyOf, _ := schema["anyOf"].([]any)
		oneOf, _ := schema["oneOf"].([]any)
		for _, inner := range slices.Concat(slices.Collect(maps.Values(properties)), anyOf, oneOf, []any{schema["items"], schema["additionalProperties"]}) {
			if inner != nil {
				err = errors.Join(err, walk(inner, path))
			}
		}
		return err
	}
	return walk(root, nil)
}

func checkTurns(turns []content) error {
	if len(turns) == 0 || turns[len(turns)-1].Role == "model" {
		return errors.New("contents must end with a user turn")
	}
	var calls []*functionCall
	for i, turn := range turns {
		if err := errors.Join(checkParts(turn), checkResponses(calls, turn, i == len(turns)-1)); err != nil {
			return fmt.Errorf("contents[%d]: %w", i, err)
		}
		calls = nil
		for _, part := range turn.Parts {
			if part.FunctionCall != nil {
				calls = append(calls, part.FunctionCall)
			}
		}
	}
	return nil
}

func checkParts(turn content) error {
	if turn.Role != "user" && turn.Role != "model" {
		return fmt.Errorf("the role %q is neither user nor model", turn.Role)
	}
	if len(turn.Parts) == 0 {
		return errors.New("it has no parts")
	}
	for _, part := range turn.Parts {
		if part.Text == "" && part.InlineData == nil && part.FunctionCall == nil && part.FunctionResponse == nil {
			return errors.New("it has an empty part")
		}
	}
	for _, picture := range picturesIn(turn.Parts) {
		if _, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil {
			return errors.New("it has an unreadable image")
		}
	}
	return nil
}

// checkResponses holds a turn to the calls of the turn before it.
func checkResponses(calls []*functionCall, turn content, newest bool) error {
	var responses []*functionResponse
	for _, part := range turn.Parts {
		if part.FunctionResponse != nil {
			responses = append(responses, part.FunctionResponse)
		}
	}
	if len(responses) != len(calls) {
		return fmt.Errorf("%d responses follow %d calls", len(responses), len(calls))
	}
	if len(responses) > 0 && (len(responses) != len(turn.Parts) || turn.Role != "user") {
		return errors.New("responses must stand alone in a user turn")
	}
	for i, response := range responses {
		if err := checkResponse(calls[i], response, newest); err != nil {
			return fmt.Errorf("the response to %s %w", calls[i].Name, err)
		}
	}
	return nil
}

func checkResponse(call *functionCall, response *functionResponse, newest bool) error {
	fields, builtIn := response.Response, slices.Contains(predefined, call.Name)
	flag, _ := call.Args["safety_decision"].(Args)
	switch {
	case response.ID != call.ID || response.Name != call.Name:
		return errors.New("has the wrong id or name")
	case fields == nil:
		return errors.New("has no response field")
	case builtIn && fields["url"] == nil && fields["current_url"] == nil:
		return errors.New("has no url")
	case builtIn && newest && len(picturesIn(response.Parts)) == 0:
		return errors.New("has no screenshot")
	case flag["decision"] == "require_confirmation" && fmt.Sprint(fields["safety_acknowledgement"]) != "true":
		return errors.New("has no safety_acknowledgement")
	}
	return nil
}

func checkSignatures(turns []content, signatures map[string][]byte) error {
	for i, turn := range turns {
		first := slices.IndexFunc(turn.Parts, func(p part) bool { return p.FunctionCall != nil })
		if first < 0 {
			continue
		}
		issued := signatures[turn.Parts[first].FunctionCall.ID]
		if issued == nil || !bytes.Equal(issued, turn.Parts[first].ThoughtSignature) {
			return fmt.Errorf("contents[%d]: the thought signature is missing or altered", i)
		}
	}
	return nil
}
