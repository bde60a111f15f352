package vision

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

const (
	longestWait         = 10 * time.Second
	defaultScrollPixels = 300
	defaultScrollGrid   = 800
	// replayableMark is asked for in prompts/computer.txt. Predefined functions take no arguments of ours.
	replayableMark = " [fixed]"
)

// functions holds both vocabularies, the forms in Google's ADK sample, and our custom functions.
var functions = map[string]func(*arguments) Action{
	"click":        click("left", 1),
	"click_at":     click("left", 1),
	"double_click": click("left", 2),
	"triple_click": click("left", 3),
	"middle_click": click("middle", 1),
	"right_click":  click("right", 1),
	"move":         pointed(Move),
	"hover_at":     pointed(Move),
	"mouse_down":   pointed(MouseDown),
	"mouse_up":     pointed(MouseUp),
	"drag_and_drop": func(a *arguments) Action {
		if a.has("start_x") {
			return Action{Kind: Drag, At: a.point("start_"), To: a.point("end_")}
		}
		return Action{Kind: Drag, At: a.point(""), To: a.point("destination_")}
	},
	"type": func(a *arguments) Action {
		return Action{Kind: Type, At: a.optionalPoint(), Text: a.text("text"), Enter: a.flag("press_enter", false)}
	},
	"type_text_at": func(a *arguments) Action {
		// Google's guide and its reference code differ on Enter's default. A wrong Enter submits.
		return Action{
			Kind: Type, At: a.point(""), Text: a.text("text"),
			Clear: a.flag("clear_before_typing", true), Enter: a.flag("press_enter", false),
		}
	},
	"press_key":       keyed(Press),
	"hotkey":          keyed(Press),
	"key_combination": keyed(Press),
	"key_down":        keyed(KeyDown),
	"key_up":          keyed(KeyUp),
	"scroll": func(a *arguments) Action {
		if a.has("magnitude") && !a.has("magnitude_in_pixels") {
			return scrollOnGrid(a)
		}
		pixels := a.numberOr("magnitude_in_pixels", defaultScrollPixels)
		return a.scroll(a.optionalPoint(), pixels, pixels)
	},
	"scroll_at": scrollOnGrid,
	"scroll_document": func(a *arguments) Action {
		// As with the Page Down key, an eighth of the page stays in view.
		return a.scroll(nil, a.space.width/2, a.space.height*7/8)
	},
	"wait": func(a *arguments) Action {
		seconds := min(max(a.numberOr("seconds", 1), 0), longestWait.Seconds())
		return Action{Kind: Wait, Delay: time.Duration(seconds * float64(time.Second))}
	},
	"wait_5_seconds":   fixed(Action{Kind: Wait, Delay: 5 * time.Second}),
	"take_screenshot":  fixed(Action{Kind: Wait}),
	"open_web_browser": fixed(Action{Kind: Wait}),
	"current_state":    fixed(Action{Kind: Wait}),
	"navigate":         func(a *arguments) Action { return Action{Kind: Navigate, Text: withScheme(a.text("url"))} },
	"search":           fixed(Action{Kind: Search}),
	"go_back":          fixed(Action{Kind: Back}),
	"go_forward":       fixed(Action{Kind: Forward}),

	selectFunction: func(a *arguments) Action {
		return Action{Kind: Select, At: a.point(""), Values: a.texts("options", "option")}
	},
	uploadFunction: func(a *arguments) Action {
		return Action{Kind: Upload, At: a.point(""), Values: a.texts("files", "file")}
	},
	dialogFunction: func(a *arguments) Action {
		return Action{Kind: Dialog, Accept: a.flag("accept", true), Text: a.optionalText("text")}
	},
	notFoundFunction: func(a *arguments) Action { return Action{Kind: NotFound, Text: a.optionalText("reason")} },
}

// actionFor goes by the function's name, never the model's. A call that makes no sense is Invalid.
func actionFor(name string, args *arguments) Action {
	read, known := functions[name]
	if !known {
		return Action{Kind: Invalid, Text: fmt.Sprintf("there is no function named %q", name)}
	}
	action := read(args)
	if args.problem != "" {
		action = Action{Kind: Invalid, Text: name + ": " + args.problem}
	}
	action.Intent, action.Replayable = strings.CutSuffix(strings.TrimSpace(args.optionalText("intent")), replayableMark)
	return action
}

func fixed(action Action) func(*arguments) Action {
	return func(*arguments) Action { return action }
}

func click(button string, count int) func(*arguments) Action {
	return func(a *arguments) Action { return Action{Kind: Click, At: a.point(""), Button: button, Count: count} }
}

func pointed(kind Kind) func(*arguments) Action {
	return func(a *arguments) Action { return Action{Kind: kind, At: a.point("")} }
}

func keyed(kind Kind) func(*arguments) Action {
	return func(a *arguments) Action {
		keys, err := chord(a.texts("keys", "key"))
		if err != nil {
			a.complain("%s", err)
		}
		return Action{Kind: kind, Keys: keys}
	}
}

func scrollOnGrid(a *arguments) Action {
	share := a.numberOr("magnitude", defaultScrollGrid) / grid
	return a.scroll(a.optionalPoint(), share*a.space.width, share*a.space.height)
}

var (
	schemePrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	hostAndPort  = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
)

// withScheme leaves any scheme that is there, and paths, for the caller to judge.
func withScheme(address string) string {
	address = strings.TrimSpace(address)
	if strings.HasPrefix(address, "/") || schemePrefix.MatchString(address) && !hostAndPort.MatchString(address) {
		return address
	}
	return "https://" + address
}
