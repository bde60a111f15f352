// Package inputs gives one value the type that its input declares.
package inputs

import (
	"fmt"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Typed converts a value to string (also for an empty kind), number, boolean,
// list or object. Text is read as a person would type it. Whole numbers come
// back as int. The error is a usage fault that does not name the input.
func Typed(kind string, value any) (any, error) {
	if text, ok := value.(string); ok {
		return fromText(kind, text)
	}
	value, err := jsonvalue.FromGo(value)
	if err != nil {
		return nil, fault.BadUsage("the value is not plain data").WithHint("give text, a number, a boolean, a list or a map")
	}
	got := kindOf(value)
	switch {
	case got == "string":
		return Typed(kind, value)
	case got == kind:
		return value, nil
	case got == "number" && kind != "list" && kind != "object", got == "boolean" && isText(kind):
		return fromText(kind, spell(value))
	}
	return nil, fault.BadUsage("expected %s, but got %s", inWords(kind), inWords(got))
}

func isText(kind string) bool { return kind == "" || kind == "string" }

func fromText(kind, text string) (any, error) {
	switch kind {
	case "number":
		return number(text)
	case "boolean":
		return boolean(text)
	case "list":
		return collection(kind, text, `["a", "b"]`)
	case "object":
		return collection(kind, text, `{"name": "value"}`)
	}
	return text, nil
}

func boolean(text string) (any, error) {
	// Spreadsheets save TRUE and FALSE in their own language.
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on", "1", "wahr", "vrai", "verdadero", "vero", "waar":
		return true, nil
	case "false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar":
		return false, nil
	}
	return nil, fault.BadUsage("%s is not a boolean", Quote(text)).WithHint("write true or false, yes or no, or 1 or 0")
}

func collection(kind, text, example string) (any, error) {
	text = strings.TrimSpace(text)
	if value, err := jsonvalue.FromJSON([]byte(text)); err == nil && kindOf(value) == kind {
		return value, nil
	}
	var document yaml.Node
	if strings.HasPrefix(text, example[:1]) && yaml.Unmarshal([]byte(text), &document) == nil {
		reader := jsonvalue.YAML{Budget: 2 * len(text)}
		if value, err := reader.Value(document.Content[0]); err == nil && kindOf(value) == kind {
			return value, nil
		}
	}
	return nil, fault.BadUsage("%s is not %s", Quote(text), inWords(kind)).WithHint("write it as JSON, such as %s", example)
}

func kindOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case int, float64:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "list"
	case map[string]any:
		return "object"
	}
	return "null"
}

func inWords(kind string) string {
	switch {
	case isText(kind):
		return "text"
	case kind == "null":
		return "nothing"
	case kind == "object":
		return "an object"
	}
	return "a " + kind
}

func spell(value any) string {
	if f, ok := value.(float64); ok {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// Quote shows a user's value in a message, cut short where it is long.
func Quote(text string) string {
	const most = 60
	if cut := fmt.Sprintf("%.*s", most, text); cut != text {
		return strconv.Quote(cut + "…")
	}
	return strconv.Quote(text)
}
