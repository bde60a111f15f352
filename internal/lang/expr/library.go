package expr

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/file"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
)

// budgetMessage is how expr reports that it ran out of memory: it has no error type for that.
const budgetMessage = "memory budget"

// callLibrary calls one of expr's own functions. Their errors name Go's types, so a refusal shows the values instead.
func (r *run) callLibrary(f *builtin.Function, values []any) (any, error) {
	result, err := r.tryLibrary(f, values)
	switch {
	case r.items >= maxListItems || err != nil && strings.Contains(err.Error(), budgetMessage):
		return nil, tooMuchMemory()
	case err == nil:
		return result, nil
	}
	given := make([]string, len(values))
	for i, value := range values {
		given[i] = describe(value)
	}
	return nil, fault.Failed("%s cannot take %s", f.Name, suggest.List(given, "and"))
}

func (r *run) tryLibrary(f *builtin.Function, values []any) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	switch {
	case f.Fast != nil:
		return f.Fast(values[0]), nil
	case f.Safe != nil:
		result, spent, err := f.Safe(maxListItems-r.items, values...)
		r.items += spent
		return result, err
	}
	return f.Func(values...)
}

// usefulMessage matches the run-time errors of expr that help an author and quote no value, which could be a secret.
var usefulMessage = regexp.MustCompile(`^invalid operation: \S+ [-+<>] \S+$|^index out of range`)

// libraryFailure rewords a run-time error of expr.
func libraryFailure(source string, err error) error {
	why := "one of its values is of the wrong kind"
	if located, ok := errors.AsType[*file.Error](err); ok && strings.Contains(located.Message, budgetMessage) {
		return tooMuchMemory()
	} else if ok && usefulMessage.MatchString(located.Message) {
		why = plainWords(located.Message)
	}
	return fault.Failed("cannot evaluate %s: %s", strings.TrimSpace(source), why)
}

// replacedBuiltins are expr's functions that would write numbers with an exponent, round long ids, take quadratic time, or know only Go's date layouts.
var replacedBuiltins = map[string]func(*run, []any) (any, error){
	"string":   func(_ *run, values []any) (any, error) { return Format(values[0]), nil },
	"date":     parseDate,
	"fromJSON": fromJSON,
	"uniq":     unique,
}

func fromJSON(_ *run, values []any) (any, error) {
	text, ok := values[0].(string)
	if !ok || !json.Valid([]byte(text)) {
		return nil, fault.Failed("fromJSON needs JSON text, and got %s that is none", KindOf(values[0]))
	}
	// Every comma is at least one more slot, so a text that is too large is known before it is decoded.
	if strings.Count(text, ",")*slotBytes > maxValueBytes {
		return nil, tooMuchMemory()
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return Normalize(value), err
}

func unique(_ *run, values []any) (any, error) {
	items, ok := asList(values[0])
	if !ok {
		return nil, fault.Failed("uniq needs a list, not %s", describe(values[0]))
	}
	kept, seen := []any{}, map[string]bool{}
	for _, item := range items {
		if key := Show(item); !seen[key] {
			kept, seen[key] = append(kept, item), true
		}
	}
	return kept, nil
}
