package vision

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

// arguments reads a call's arguments, and keeps the first thing that is wrong with them.
type arguments struct {
	values  map[string]any
	space   space
	problem string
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

var refSpelling = regexp.MustCompile(`^\[?(?:ref=)?(e\d+)\]?$`)

// ref also takes the spelling that the outline has, [ref=e5].
func (a *arguments) ref() string {
	return refSpelling.ReplaceAllString(strings.ToLower(strings.TrimSpace(a.optionalText("ref"))), "$1")
}

// point is nil where a ref stands in for the action's own point.
func (a *arguments) point(prefix string) *result.Point {
	switch {
	case prefix == "" && a.ref() != "":
		return nil
	case a.space.right == 0:
		a.complain("there is no screenshot to point on, so an element needs a ref")
		return nil
	}
	return &result.Point{X: a.coordinate(prefix+"x", a.space.right, a.space.width), Y: a.coordinate(prefix+"y", a.space.bottom, a.space.height)}
}

func (a *arguments) optionalPoint() *result.Point {
	if !a.has("x") && !a.has("y") {
		return nil
	}
	return a.point("")
}

// coordinate refuses a value outside the picture: clamped, it would act on whatever lies at the edge.
func (a *arguments) coordinate(name string, span, side float64) float64 {
	value := a.number(name)
	if value < 0 || value > span {
		a.complain("%s must be between 0 and %.0f", name, max(span-1, 1))
	}
	return min(math.Floor(value*side/span), side-1)
}

var directions = []string{"up", "down", "left", "right"}

func (a *arguments) scroll(at *result.Point, across, down float64) Action {
	direction := strings.ToLower(a.text("direction"))
	if !slices.Contains(directions, direction) {
		a.complain("direction must be up, down, left or right")
	}
	return scrollAction(at, direction, across, down)
}

func scrollAction(at *result.Point, direction string, across, down float64) Action {
	across, down = math.Floor(math.Abs(across)), math.Floor(math.Abs(down))
	return Action{
		Kind: Scroll, At: at,
		DX: map[string]float64{"left": -across, "right": across}[direction],
		DY: map[string]float64{"up": -down, "down": down}[direction],
	}
}
