package vision_test

import (
	"fmt"
	"image"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	chat "github.com/rpa/rpa/internal/testing/chattest"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

var yes = chat.Say(gemini.Yes("Empty").Text())

func eachService(t *testing.T, test func(t *testing.T, start starter)) {
	t.Helper()
	for _, service := range chat.Services {
		t.Run(service.Model, func(t *testing.T) {
			t.Parallel()
			test(t, func(options vision.Options, replies ...chat.Reply) (*vision.Model, *chat.Server) {
				server := service.Start(t, replies...)
				options.Name = service.Model
				return vision.NewClient(server.Getenv, 0).Model(options), server
			})
		})
	}
}

type starter = func(vision.Options, ...chat.Reply) (*vision.Model, *chat.Server)

func TestEveryKindOfRequestIsAcceptedRedactedAndAudited(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, start starter) {
		const secret = "hunter2"
		var calls []result.ModelCall
		typing := chat.Say(`{"actions": [{"action": "type", "value": "a"}]}`)
		model, server := start(vision.Options{
			Context: secret, Redact: func(text string) string { return strings.ReplaceAll(text, secret, "***") },
			OnCall: func(call result.ModelCall, _ []byte) { calls = append(calls, call) },
		}, chat.Say(gemini.Plan().Text()), yes, yes, chat.Say(`{"answer": "a"}`), chat.Say(`{"answer": "not_found"}`), typing, chat.Say(`{"actions": []}`), typing)
		sendEveryKind(t, model, secret, false)
		for i, request := range server.Requests() {
			if strings.Contains(string(request.Raw), secret) || request.Schema == nil || request.PNG == nil || calls[i].Tokens != chat.TokensPerCall {
				t.Errorf("request %d holds the secret, lacks its schema or picture, or was audited as %+v", i, calls[i])
			}
			wantText(t, request.Text, "fits this schema")
		}
		if raw := string(server.Requests()[2].Raw); strings.LastIndex(raw, `"rationale":{`) > strings.LastIndex(raw, `"confirmingText":{`) {
			t.Error("the rationale does not come first in the schema")
		}
		wantText(t, server.Requests()[7].Text, `failed: type "a": ***`, "You stopped, but the goal is not reached")
	})
}

func TestErrorsOfTheOtherServices(t *testing.T) {
	t.Parallel()
	soon := http.Header{"Retry-After-Ms": {"1"}}
	eachService(t, func(t *testing.T, start starter) {
		for name, test := range map[string]struct {
			response chat.Response
			times    int
			blame    fault.Blame
			words    string
		}{
			"overloaded":  {chat.Response{Status: 529, Header: soon}, 5, fault.Environment, "unavailable (HTTP 529)"},
			"rate limit":  {chat.Response{Status: 429, Header: soon}, 5, fault.Environment, "rate limit"},
			"no retry":    {chat.Response{Status: 500, Header: http.Header{"X-Should-Retry": {"false"}}}, 1, fault.Environment, "HTTP 500"},
			"no credit":   {chat.Response{Status: 402}, 1, fault.Environment, "no credit"},
			"spend limit": {chat.Response{Status: 429, Body: `{"error": {"code": "insufficient_quota", "details": {"error_code": "org_spend_limit_reached"}}}`}, 1, fault.Environment, "no credit"},
			"wrong key":   {chat.Response{Status: 401, Text: "Bad: " + chat.Key}, 1, fault.Environment, "Bad: ***"},
			"no model":    {chat.Response{Status: 404}, 1, fault.Environment, "/v1"},
			"redirect":    {chat.Response{Status: 307, Header: http.Header{"Location": {"/elsewhere"}}}, 1, fault.Environment, "not followed"},
			"a web page":  {chat.Response{Body: "<h1>Sign in to the proxy</h1>"}, 1, fault.Environment, "could not be read"},
			"refused":     {chat.Response{Refused: true, Text: "Not this."}, 1, fault.Flow, "refused: Not this."},
			"cut off":     {chat.Response{CutOff: true, Text: `{"succeeded": true}`}, 3, fault.Flow, "cut off"},
			"empty":       {chat.Response{}, 3, fault.Flow, "answered with nothing"},
		} {
			model, server := start(vision.Options{}, slices.Repeat([]chat.Reply{chat.Respond(test.response)}, test.times)...)
			if wantFault(t, verify(t, model), test.blame, test.words); len(server.Requests()) != test.times {
				t.Errorf("%s: %d requests, want %d", name, len(server.Requests()), test.times)
			}
		}
		model, _ := start(vision.Options{MaxCalls: 1}, chat.Say("{"))
		wantFault(t, verify(t, model), fault.Environment, "vision.max_calls is 1")
	})
}

func TestWhatOtherChatCompletionsServersSend(t *testing.T) {
	t.Parallel()
	for body, words := range map[string]string{
		`{"error": {"code": 402, "message": "Top up"}}`:                                             "no credit",
		`{"error": {"code": 500, "message": "image input is not supported - hint: mmproj"}}`:        "vision.images",
		`{"error": {"code": 400, "type": "exceed_context_size_error", "message": "too long"}}`:      "does not fit into the context",
		`{"choices": [{"message": {"content": "<think>Hm.</think>{\"succeeded\": false}"}}]}`:       "",
		`{"choices": [{"message": {"content": "", "reasoning_content": "{\"succeeded\":false}"}}]}`: "",
	} {
		server := chat.OpenAI.Start(t, chat.Respond(chat.Response{Body: body}))
		noKey := env(map[string]string{"OPENAI_BASE_URL": server.Getenv("OPENAI_BASE_URL") + "/"})
		err := verify(t, vision.NewClient(noKey, 0).Model(vision.Options{Name: "openai/org/local"}))
		if words != "" {
			wantFault(t, err, fault.Environment, words)
		} else if request := server.Requests()[0]; err != nil || request.Model != "org/local" || request.Header.Get("Authorization") != "" {
			t.Errorf("%s: %v, for the model %s", body, err, request.Model)
		}
	}
}

func TestEachProviderNeedsItsOwnSetUp(t *testing.T) {
	t.Parallel()
	server := gemini.New(t, gemini.Yes(""))
	client := vision.NewClient(server.Getenv, 0)
	for name, variable := range map[string]string{"openai/x": "OPENAI_API_KEY", "anthropic/x": "ANTHROPIC_API_KEY"} {
		wantFault(t, verify(t, client.Model(vision.Options{Name: name})), fault.Environment, "set "+variable)
	}
	if err := verify(t, client.Model(vision.Options{Name: "gemini/gemini-9"})); err != nil || server.Requests()[0].Model != "gemini-9" {
		t.Errorf("gemini/ did not reach Gemini: %v", err)
	}
	noScheme := env(map[string]string{"OPENAI_BASE_URL": "localhost:8080/v1"})
	wantFault(t, verify(t, vision.NewClient(noScheme, 0).Model(vision.Options{Name: "openai/x"})), fault.Environment, "not an http or https address")
}

func TestAShortTimeoutEndsACallAndIsNotSentToGemini(t *testing.T) {
	t.Parallel()
	var reasons []string
	model, server := modelFor(t, vision.Options{Timeout: 300 * time.Millisecond, OnRetry: func(reason string) { reasons = append(reasons, reason) }}, gemini.Stall())
	server.Always(gemini.Yes(""))
	if err := verify(t, model); err != nil {
		t.Fatal(err)
	}
	wantText(t, strings.Join(reasons, "\n"), "did not answer in 300ms")
}

func TestEachModelPointsInItsOwnSpace(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		model, coordinates, x, y, told string
		picture                        image.Point
	}{
		{"gpt-6-luna", "", "336", "630", "1344 wide and 840 high", image.Pt(1344, 840)},
		{"Qwen/Qwen3-VL-8B", "", "250", "750", "thousandths", image.Pt(144, 90)},
		{"kimi-k2.5", "", "0.25", "0.75", "fractions", image.Pt(144, 90)},
		{"gpt-6-luna", "thousandths", "250", "750", "thousandths", image.Pt(144, 90)},
	} {
		server := chat.OpenAI.Start(t, chat.Say(`{"answer": "found", "x": 1400, "y": 1}`), chat.Say(`{"answer": "Found", "ref": "", "x": `+test.x+`, "y": `+test.y+`}`))
		model := vision.NewClient(server.Getenv, 0).Model(vision.Options{Name: "openai/" + test.model, Coordinates: test.coordinates})
		got, err := model.Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), "")
		if request := server.Requests()[0]; err != nil || !reflect.DeepEqual(got.At, at(360, 675)) || request.Size != test.picture {
			t.Errorf("%+v: pointed at %v on a picture of %v: %v", test, got.At, request.Size, err)
		}
		wantText(t, server.Requests()[1].Text, test.told, "x must be between 0 and")
	}
}

func TestAModelThatOnlyReadsGetsNoPictureAndPointsByRef(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, start starter) {
		model, server := start(vision.Options{TextOnly: true}, chat.Say(`{"answer": "found", "x": 1, "y": 1}`), chat.Say(`{"answer": "found", "ref": "[ref=E5]"}`))
		got, err := model.Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), "")
		if request := server.Requests()[0]; err != nil || got.Ref != "e5" || got.At != nil || request.PNG != nil || strings.Contains(request.Text, `"x"`) {
			t.Errorf("got %+v, %v, after:\n%s", got, err, request.Text)
		}
	})
}

func TestJSONAnswersBecomeActions(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]vision.Action{
		`"action": "double_click", "ref": "e2", "x": 5, "y": 5`:          {Kind: vision.Click, Ref: "e2", Button: "left", Count: 2},
		`"action": "replace_text", "ref": "e2", "value": "a"`:            {Kind: vision.Type, Ref: "e2", Text: "a", Clear: true},
		`"action": "type", "ref": "", "x": 0, "y": 0, "value": "a"`:      {Kind: vision.Type, Text: "a"},
		`"action": "press_key", "ref": "e2", "value": "ctrl+A"`:          {Kind: vision.Press, Keys: []string{"ControlOrMeta", "a"}},
		`"action": "drag_and_drop", "ref": "e1", "toX": 500, "toY": 500`: {Kind: vision.Drag, Ref: "e1", To: at(720, 450)},
		`"action": "scroll", "x": null, "y": null, "value": "up"`:        {Kind: vision.Scroll, DY: -300},
		`"action": "select_option", "ref": "e3", "value": "Red"`:         {Kind: vision.Select, Ref: "e3", Values: []string{"Red"}},
		`"action": "dismiss_dialog"`:                                     {Kind: vision.Dialog},
		`"action": "click", "ref": "", "x": null, "y": null`:             {Kind: vision.Invalid, Text: "click: x must be a number"},
	} {
		server := chat.OpenAI.Start(t, chat.Say(`{"actions": [{`+fields+`}]}`))
		_, turn, err := vision.NewClient(server.Getenv, 0).Model(vision.Options{Name: "openai/qwen3-vl"}).Operate(t.Context(), vision.Task{Goal: "x"}, page())
		if err != nil || !reflect.DeepEqual(turn.Actions, []vision.Action{want}) {
			t.Errorf("%s\n got %+v, %v\nwant %+v", fields, turn.Actions, err, want)
		}
	}
}

// Each stand-in fails the test if it is sent a schema that its service refuses.
func TestUsersSchemasReachEveryService(t *testing.T) {
	t.Parallel()
	var many []string
	for i := range 30 {
		many = append(many, fmt.Sprintf(`"p%d": {"type": "string"}`, i))
	}
	for schemaText, answer := range map[string]string{
		totalSchema: `{"total": 1}`,
		`{"type": "object", "properties": {"a": {"$ref": "#/definitions/n", "description": "A"}}, "definitions": {"n": {"type": "integer", "minimum": 1}}}`: `{"a": 2}`,
		`{"$ref": "#/$defs/n", "title": "N", "$defs": {"n": {"oneOf": [{"type": "string", "maxLength": 3}, {"type": "null"}]}}}`:                            `{"answer": "abc"}`,
		`{"type": "object", "required": ["kids"], "properties": {"kids": {"type": "array", "items": {"$ref": "#"}}}}`:                                       `{"answer": {"kids": [{"kids": []}]}}`,
		`{"type": "object", "additionalProperties": {"type": "number"}}`:                                                                                    `{"answer": {"a": 1}}`,
		`{"type": "object", "properties": {"definitions": {"enum": [1, 2]}}}`:                                                                               `{"definitions": 1}`,
		`{"type": "object", "properties": {` + strings.Join(many, ",") + `}}`:                                                                               `{"p1": "a"}`,
	} {
		schema, err := jsonvalue.FromJSON([]byte(schemaText))
		if err != nil {
			t.Fatal(err)
		}
		own, _ := modelFor(t, vision.Options{}, gemini.Say(answer))
		models := []*vision.Model{own}
		for _, service := range chat.Services {
			models = append(models, vision.NewClient(service.Start(t, chat.Say(answer)).Getenv, 0).Model(vision.Options{Name: service.Model}))
		}
		for _, model := range models {
			if _, err := model.Ask(t.Context(), "What?", schema, page()); err != nil {
				t.Errorf("%s: %v", schemaText, err)
			}
		}
	}
}

func TestAbilitiesOfAModelThatPointsInAnotherSpace(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, start starter) {
		no := chat.Say(gemini.No("One is overdue").Text())
		model, _ := start(vision.Options{}, no, chat.Say(`{"answer": "found", "x": 1064, "y": 224}`), yes, chat.Say(`{"answer": "found", "x": 790, "y": 266}`))
		for _, ability := range model.CheckAbilities(t.Context()) {
			if ability.Err != nil || ability.Warning != "" {
				t.Errorf("a capable model got %+v", ability)
			}
		}
		wantText(t, fmt.Sprint(model.CheckAbilities(t.Context())), "yes to a false claim", "try another vision.coordinates")
	})
}

func TestAnUnknownModelHasToAnswerAControlQuestion(t *testing.T) {
	t.Parallel()
	unpaid := regexp.MustCompile(`one of (\d+) is unpaid`)
	answering := func(fields string, offBy int) chat.Reply {
		return func(request *chat.Request) chat.Response {
			sum := offBy
			for _, match := range unpaid.FindAllStringSubmatch(request.Text, -1) {
				amount, _ := strconv.Atoi(match[1])
				sum += amount
			}
			return chat.Response{Text: fmt.Sprintf(`{%s, "controlAnswer": "%d"}`, fields, sum)}
		}
	}
	server := chat.OpenAI.Start(t, answering(`"total": 1`, 0), answering(`"total": 1`, 1), answering(`"succeeded": true`, 1), answering(`"answer": "found", "ref": "e1"`, 1))
	model := vision.NewClient(server.Getenv, 0).Model(vision.Options{Name: "openai/tiny"})
	schema, _ := jsonvalue.FromJSON([]byte(totalSchema))
	if got, err := model.Ask(t.Context(), "How much?", schema, page()); err != nil || !reflect.DeepEqual(got, map[string]any{"total": 1}) {
		t.Errorf("after a right control answer: %v, %v", got, err)
	}
	_, asked := model.Ask(t.Context(), "How much?", schema, page())
	judged := verify(t, model)
	_, pointed := model.Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), "")
	for _, err := range []error{asked, judged, pointed} {
		wantFault(t, err, fault.Flow, "control question wrong")
	}
}
