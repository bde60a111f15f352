package vision

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/rpa/rpa/pkg/result"
)

const (
	// grid is the side of the square that the model's coordinates lie on, whatever the picture's size.
	grid                = 1000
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
		return a.scroll(nil, a.width/2, a.height*7/8)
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

// normalize goes by the function's name, never the model's. A call that makes no sense is Invalid.
func normalize(call *genai.FunctionCall, view View) Action {
	read, known := functions[call.Name]
	if !known {
		return Action{Kind: Invalid, Text: fmt.Sprintf("there is no function named %q", call.Name)}
	}
	args := &arguments{values: call.Args, width: float64(view.Width), height: float64(view.Height)}
	action := read(args)
	if args.problem != "" {
		action = Action{Kind: Invalid, Text: call.Name + ": " + args.problem}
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
	return a.scroll(a.optionalPoint(), share*a.width, share*a.height)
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

// arguments reads a call's arguments, and keeps the first thing that is wrong with them.
type arguments struct {
	values        map[string]any
	width, height float64
	problem       string
}

func (a *arguments) complain(format string, args ...any) {
	if a.problem == "" {
		a.problem = fmt.Sprintf(format, args...)
	}
}

func (a *arguments) has(name string) bool { return a.values[name] != nil }

func (a *arguments) number(name string) float64 {
	number, err := strconv.ParseFloat(a.optionalText(name), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		a.complain("%s must be a number", name)
		return 0
	}
	return number
}

func (a *arguments) numberOr(name string, absent float64) float64 {
	if !a.has(name) {
		return absent
	}
	return a.number(name)
}

func (a *arguments) flag(name string, absent bool) bool {
	if !a.has(name) {
		return absent
	}
	value, err := strconv.ParseBool(a.optionalText(name))
	if err != nil {
		a.complain("%s must be true or false", name)
	}
	return value
}

func scalarText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

func (a *arguments) optionalText(name string) string {
	text, _ := scalarText(a.values[name])
	return text
}

func (a *arguments) text(name string) string {
	text, ok := scalarText(a.values[name])
	if !ok {
		a.complain("%s must be a string", name)
	}
	return text
}

// texts reads one text or a list of them, under either name.
func (a *arguments) texts(name, other string) []string {
	if !a.has(name) {
		name = other
	}
	items, isList := a.values[name].([]any)
	if !isList || len(items) == 0 {
		return []string{a.text(name)}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if texts[i], ok = scalarText(item); !ok {
			a.complain("%s must hold strings", name)
		}
	}
	return texts
}

func (a *arguments) point(prefix string) *result.Point {
	return &result.Point{X: a.coordinate(prefix+"x", a.width), Y: a.coordinate(prefix+"y", a.height)}
}

func (a *arguments) optionalPoint() *result.Point {
	if !a.has("x") && !a.has("y") {
		return nil
	}
	return a.point("")
}

// coordinate refuses a value well off the grid: clamped, it would act on whatever lies at the edge.
func (a *arguments) coordinate(name string, side float64) float64 {
	value := a.number(name)
	if value < 0 || value > grid {
		a.complain("%s must be between 0 and 999", name)
	}
	return min(math.Floor(value*side/grid), side-1)
}

func (a *arguments) scroll(at *result.Point, across, down float64) Action {
	direction := strings.ToLower(a.text("direction"))
	if !slices.Contains([]string{"up", "down", "left", "right"}, direction) {
		a.complain("direction must be up, down, left or right")
	}
	across, down = math.Floor(math.Abs(across)), math.Floor(math.Abs(down))
	return Action{
		Kind: Scroll, At: at,
		DX: map[string]float64{"left": -across, "right": across}[direction],
		DY: map[string]float64{"up": -down, "down": down}[direction],
	}
}
