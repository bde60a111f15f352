package vision_test

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

func at(x, y float64) *result.Point { return &result.Point{X: x, Y: y} }

func TestCallsBecomeActions(t *testing.T) {
	t.Parallel()
	press := func(keys ...string) vision.Action { return vision.Action{Kind: vision.Press, Keys: keys} }
	invalid := func(text string) vision.Action { return vision.Action{Kind: vision.Invalid, Text: text} }
	navigate := func(url string) vision.Action { return vision.Action{Kind: vision.Navigate, Text: url} }
	for call, want := range map[string]vision.Action{
		`click {"x": 999, "y": 1000, "intent": "why"}`:                           {Kind: vision.Click, At: at(1438, 899), Button: "left", Count: 1, Intent: "why"},
		`click_at {"x": "500", "y": 0.9}`:                                        {Kind: vision.Click, At: at(720, 0), Button: "left", Count: 1},
		`type {"text": 1234567}`:                                                 {Kind: vision.Type, Text: "1234567"},
		`type_text_at {"x": 0, "y": 0, "text": ""}`:                              {Kind: vision.Type, At: at(0, 0), Clear: true},
		`scroll {"x": 0, "y": 0, "direction": "UP"}`:                             {Kind: vision.Scroll, At: at(0, 0), DY: -300},
		`scroll {"direction": "right", "magnitude": 500}`:                        {Kind: vision.Scroll, DX: 720},
		`scroll_at {"x": 0, "y": 0, "direction": "down"}`:                        {Kind: vision.Scroll, At: at(0, 0), DY: 720},
		`scroll_document {"direction": "left"}`:                                  {Kind: vision.Scroll, DX: -720},
		`wait {"seconds": 1e12}`:                                                 {Kind: vision.Wait, Delay: 10 * time.Second},
		`wait null`:                                                              {Kind: vision.Wait, Delay: time.Second},
		`navigate {"url": "example.com/a:b"}`:                                    navigate("https://example.com/a:b"),
		`navigate {"url": "localhost:8080/a"}`:                                   navigate("https://localhost:8080/a"),
		`navigate {"url": "javascript:go()"}`:                                    navigate("javascript:go()"),
		`navigate {"url": "/orders"}`:                                            navigate("/orders"),
		`key_combination {"keys": "CTRL+A"}`:                                     press("ControlOrMeta", "a"),
		`key_combination {"keys": "Control++"}`:                                  press("ControlOrMeta", "+"),
		`key_combination {"keys": ["Shift_L", "page_down"]}`:                     press("Shift", "PageDown"),
		`hotkey {"keys": ["cmd", "shift", "T"]}`:                                 press("Meta", "Shift", "T"),
		`press_key {"key": "Return"}`:                                            press("Enter"),
		`press_key {"key": "f12"}`:                                               press("F12"),
		`press_key {"key": " "}`:                                                 press("Space"),
		`press_key {"key": "Any"}`:                                               invalid(`press_key: there is no key named "Any"`),
		`hotkey {"keys": []}`:                                                    invalid("hotkey: keys must be a string"),
		`click null`:                                                             invalid("click: x must be a number"),
		`click {"x": 1300, "y": 5}`:                                              invalid("click: x must be between 0 and 999"),
		`click {"x": "NaN", "y": 5}`:                                             invalid("click: x must be a number"),
		`type {"text": {"a": 1}}`:                                                invalid("type: text must be a string"),
		`scroll {"direction": "away"}`:                                           invalid("scroll: direction must be up, down, left or right"),
		`teleport {}`:                                                            invalid(`there is no function named "teleport"`),
		`select_option {"x": 0, "y": 0, "option": "Red"}`:                        {Kind: vision.Select, At: at(0, 0), Values: []string{"Red"}},
		`drag_and_drop {"start_x": 0, "start_y": 0, "end_x": 500, "end_y": 500}`: {Kind: vision.Drag, At: at(0, 0), To: at(720, 450)},
	} {
		name, text, _ := strings.Cut(call, " ")
		var args gemini.Args
		if err := json.Unmarshal([]byte(text), &args); err != nil {
			t.Fatal(err)
		}
		model, _ := modelFor(t, vision.Options{}, gemini.Call(name, args))
		_, turn, err := model.Operate(t.Context(), vision.Task{Goal: "x"}, page())
		if err != nil || !reflect.DeepEqual(turn.Actions, []vision.Action{want}) {
			t.Errorf("%s\n got %+v, %v\nwant %+v", call, turn.Actions, err, want)
		}
	}
}

func TestLongConversationKeepsSignaturesAndDropsOldPictures(t *testing.T) {
	t.Parallel()
	twoCalls := gemini.Together(gemini.Say("Thinking aloud"), gemini.Point(), gemini.Call("go_back", nil))
	model, server := modelFor(t, vision.Options{}, twoCalls, gemini.Say(""), twoCalls, twoCalls, twoCalls, twoCalls, gemini.Say("Done"))
	computer, turn, err := model.Operate(t.Context(), vision.Task{Goal: "x", Files: []string{"a.pdf"}}, page())
	for err == nil && len(turn.Actions) > 0 {
		turn, err = computer.Report(t.Context(), []vision.Outcome{{View: page(), Notes: []string{"a dialog"}}, {View: page(), Problem: "no history"}})
	}
	if err != nil || turn.Said != "Done" {
		t.Fatalf("ended with %+v, %v", turn, err)
	}
	last := server.Requests()[6]
	wantText(t, last.Newest(), "note:a dialog", "error:no history", "url:http://shop.test/cart")
	if got := len(last.Pictures()); got != 6 || !last.Declares("upload_files") {
		t.Errorf("the last request holds %d pictures, want those of 3 turns with 2 calls each", got)
	}
}

func TestSafetyConfirmation(t *testing.T) {
	t.Parallel()
	flagged := gemini.Flagged("This places an order.", gemini.Point())
	person := func(answer bool) vision.Options {
		return vision.Options{Confirm: func(_ context.Context, question string) (bool, error) {
			wantText(t, question, "This places an order.")
			return answer, nil
		}}
	}
	operate := func(options vision.Options, replies ...gemini.Reply) (*vision.Computer, vision.Turn, error) {
		model, _ := modelFor(t, options, replies...)
		return model.Operate(t.Context(), vision.Task{Goal: "x"}, page())
	}

	computer, turn, err := operate(person(true), flagged, gemini.Say("Done"))
	if err != nil || !turn.Actions[0].Confirmed {
		t.Fatalf("got %+v, %v", turn, err)
	}
	// The stand-in refuses this request if it lacks the acknowledgement.
	if _, err := computer.Report(t.Context(), []vision.Outcome{{View: page()}}); err != nil {
		t.Error(err)
	}
	_, _, err = operate(person(false), flagged)
	wantFault(t, err, fault.Flow, "declined")
	_, _, err = operate(vision.Options{}, flagged)
	wantFault(t, err, fault.Flow, "no terminal", "This places an order.")
	_, _, err = operate(person(true), gemini.Call("click", gemini.Args{"x": 1, "y": 1, "safety_decision": gemini.Args{"decision": "block"}}))
	wantFault(t, err, fault.Flow, "safety check stopped")
	model, _ := modelFor(t, vision.Options{}, flagged)
	_, err = model.Point(vision.Sought{Verb: "click"}).Next(t.Context(), page(), "")
	wantFault(t, err, fault.Flow, "no terminal", "correct the step's locator")
}

func TestPointing(t *testing.T) {
	t.Parallel()
	marked := vision.Action{Kind: vision.Click, At: at(360, 675), Button: "left", Count: 1}
	scroll := gemini.Call("scroll", gemini.Args{"direction": "down"})
	exchanges := []struct {
		problem, told string
		reply         gemini.Reply
		want          vision.Action
	}{
		{"", "the blue one", gemini.Together(scroll, gemini.Point()), vision.Action{Kind: vision.Scroll, DY: 300}},
		{"", "one call at a time", gemini.Point(), marked},
		{"the page changed", "error:the page changed", gemini.Call("type_text_at", gemini.Args{"at": gemini.Marker, "text": "x"}), marked},
		{"it is a heading", "error:it is a heading", gemini.Call("navigate", gemini.Args{"url": "/"}), vision.Action{Kind: vision.Wait}},
		{"", "only click on the element", gemini.Say("I give up"), vision.Action{Kind: vision.NotFound, Text: "I give up"}},
		{"", "the blue one", gemini.NotFound("gone"), vision.Action{Kind: vision.NotFound, Text: "gone"}},
	}
	model, server := modelFor(t, vision.Options{})
	pointing := model.Point(vision.Sought{Verb: "click", Describe: "the blue one"})
	for i, exchange := range exchanges {
		server.Script(exchange.reply)
		got, err := pointing.Next(t.Context(), page(), exchange.problem)
		if err != nil || !reflect.DeepEqual(got, exchange.want) {
			t.Fatalf("answer %d is %+v, %v; want %+v", i, got, err, exchange.want)
		}
		wantText(t, server.Requests()[i].Newest(), exchange.told)
	}
}
