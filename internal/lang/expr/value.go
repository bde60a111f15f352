package expr

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// Kind is the sort of a value, in the words that messages use.
type Kind string

// The kinds. Unknown is a value whose kind only shows at run time.
const (
	Unknown Kind = ""
	Null    Kind = "null"
	Text    Kind = "text"
	Number  Kind = "a number"
	Boolean Kind = "a boolean"
	List    Kind = "a list"
	Record  Kind = "a record"
	Date    Kind = "a date"
	Span    Kind = "a duration"
)

// KindOf gives a value's kind.
func KindOf(value any) Kind {
	switch value.(type) {
	case nil:
		return Null
	case string:
		return Text
	case int, float64:
		return Number
	}
	return kindOfType(reflect.TypeOf(value))
}

func kindOfType(t reflect.Type) Kind {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return Date
	case t == reflect.TypeFor[time.Duration]():
		return Span
	case kind == reflect.String:
		return Text
	case kind == reflect.Bool:
		return Boolean
	case kind >= reflect.Int && kind <= reflect.Float64:
		return Number
	case kind == reflect.Slice || kind == reflect.Array:
		return List
	case kind == reflect.Map:
		return Record
	}
	return Unknown
}

// Normalize gives a value from JSON or a script the forms that expressions work with. Whole numbers become int,
// and dates text. The result shares no list or record with the value.
func Normalize(value any) any {
	switch v := value.(type) {
	case nil, string, int, bool:
		return value
	case float64:
		return jsonvalue.Number(v)
	case json.Number:
		if whole, err := strconv.Atoi(v.String()); err == nil {
			return whole
		}
		real, _ := v.Float64() // Out of range gives an infinity, which is the nearest there is.
		return jsonvalue.Number(real)
	case time.Time:
		return v.Format(time.RFC3339)
	case time.Duration, *time.Location:
		return fmt.Sprint(v)
	case []byte:
		return string(v)
	}
	return normalizeByReflection(reflect.ValueOf(value))
}

func normalizeByReflection(v reflect.Value) any {
	switch {
	case v.CanInt():
		return int(v.Int())
	case v.CanUint():
		return jsonvalue.Number(float64(v.Uint()))
	case v.CanFloat():
		return jsonvalue.Number(v.Float())
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = Normalize(v.Index(i).Interface())
		}
		return items
	case v.Kind() == reflect.Map:
		entries := make(map[string]any, v.Len())
		for key, entry := range v.Seq2() {
			entries[Format(key.Interface())] = Normalize(entry.Interface())
		}
		return entries
	}
	// A custom verb's struct is the record that it is in JSON.
	var plain any
	if encoded, err := json.Marshal(v.Interface()); err != nil || json.Unmarshal(encoded, &plain) != nil {
		return fmt.Sprint(v.Interface())
	}
	return Normalize(plain)
}

// Format is a value as it is interpolated: numbers without an exponent, lists and records as JSON, null as nothing.
func Format(value any) string {
	switch v := Normalize(value).(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		// Fifteen digits hide the noise of binary fractions, so that 0.1 + 0.2 is typed as 0.3.
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 15, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	default:
		return jsonvalue.JSON(v)
	}
}

// Show is a value as a message shows it: text in quotes, and null by name.
// It cuts nothing short, since the redactor would not know half of a secret.
func Show(value any) string { return jsonvalue.JSON(Normalize(value)) }

// describe is a value with its kind, for a message about a value of the wrong kind.
func describe(value any) string {
	switch kind := KindOf(value); kind {
	case Text:
		return "the text " + Show(value)
	case Number:
		return "the number " + Show(value)
	case Boolean, Unknown:
		return Show(value)
	default:
		return string(kind)
	}
}

// asList gives the members of any kind of list.
func asList(value any) ([]any, bool) {
	if items, ok := value.([]any); ok || KindOf(value) != List {
		return items, ok
	}
	v := reflect.ValueOf(value)
	items := make([]any, v.Len())
	for i := range items {
		items[i] = v.Index(i).Interface()
	}
	return items, true
}

// asRecord gives the fields of any kind of record.
func asRecord(value any) (map[string]any, bool) {
	if fields, ok := value.(map[string]any); ok || KindOf(value) != Record {
		return fields, ok
	}
	fields := map[string]any{}
	for key, field := range reflect.ValueOf(value).Seq2() {
		fields[Format(key.Interface())] = field.Interface()
	}
	return fields, true
}
