package expr

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/vm/runtime"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/target"
)

// refusal is why an operator does not take two kinds of value.
type refusal struct {
	format string
	hint   string
}

func (r *refusal) message(left, right string) string {
	unknown := func(words string) string {
		if words == "" {
			return "a value"
		}
		return words
	}
	return fmt.Sprintf(r.format, unknown(left), unknown(right))
}

func (r *refusal) of(left, right any) error {
	return fault.Failed("%s", r.message(describe(left), describe(right))).WithHint("%s", r.hint)
}

// signature is a pair of kinds that an operator takes, and what it then gives.
type signature struct{ left, right, result Kind }

var (
	ordered    = []signature{{Number, Number, Boolean}, {Text, Text, Boolean}, {Date, Date, Boolean}, {Span, Span, Boolean}}
	onNumbers  = []signature{{Number, Number, Number}}
	onTexts    = []signature{{Text, Text, Boolean}}
	signatures = map[string][]signature{
		"<": ordered, "<=": ordered, ">": ordered, ">=": ordered,
		"contains": onTexts, "startsWith": onTexts, "endsWith": onTexts, "matches": onTexts,
		"/": onNumbers, "%": onNumbers, "**": onNumbers, "^": onNumbers,
		"+":  {{Number, Number, Number}, {Text, Text, Text}, {Date, Span, Date}, {Span, Date, Date}, {Span, Span, Span}},
		"-":  {{Number, Number, Number}, {Date, Date, Span}, {Date, Span, Date}, {Span, Span, Span}},
		"*":  {{Number, Number, Number}, {Number, Span, Span}, {Span, Number, Span}},
		"..": {{Number, Number, List}},
		"in": {{Unknown, List, Boolean}, {Text, Record, Boolean}},
	}
)

// operate gives the kind of an operator's result. The same rules hold before a run, where kinds may be Unknown, and in it.
func operate(operator string, left, right Kind) (Kind, *refusal) {
	fits := func(a, b Kind) bool { return a == b || a == Unknown || b == Unknown }
	if operator == "==" || operator == "!=" {
		if fits(left, right) || left == Null || right == Null {
			return Boolean, nil
		}
		return Unknown, refuse(operator, left, right)
	}
	var results []Kind
	for _, s := range signatures[operator] {
		if fits(left, s.left) && fits(right, s.right) && !slices.Contains(results, s.result) {
			results = append(results, s.result)
		}
	}
	switch len(results) {
	case 0:
		return Unknown, refuse(operator, left, right)
	case 1:
		return results[0], nil
	}
	return Unknown, nil
}

func refuse(operator string, left, right Kind) *refusal {
	r := &refusal{format: strings.ReplaceAll(operator, "%", "%%") + " cannot take %s and %s"}
	if slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) {
		r.format = "cannot compare %s with %s"
	}
	either := func(kind Kind) bool { return left == kind || right == kind }
	switch {
	case operator == "contains" && left == List:
		r.hint = "for a list, write item in list"
	case operator == "in" && right == Text:
		r.hint = "for text, write whole contains part"
	case operator == "+" && either(List):
		r.hint = "join lists with concat(a, b)"
	case either(Null):
		r.hint = `give a value for null, as in (... ?? "")`
	case either(Text) && either(Boolean):
		r.hint = `the text "true" is not the boolean true: quote both or neither`
	case either(Number) || either(Text):
		r.hint = "read text as a number with number(...), or a number as text with string(...)"
	}
	return r
}

// binary applies an operator that always evaluates both of its sides.
func (r *run) binary(operator string, left, right any) (any, error) {
	if _, refusal := operate(operator, KindOf(left), KindOf(right)); refusal != nil {
		return nil, refusal.of(left, right)
	}
	switch operator {
	case "==", "!=":
		same, err := equal(left, right)
		return same == (operator == "=="), err
	case "in":
		return isIn(left, right)
	case "contains", "startsWith", "endsWith", "matches":
		return r.onTexts(operator, Format(left), Format(right))
	case "<", "<=", ">", ">=":
		return orderings[operator](left, right), nil
	}
	result, err := arithmetic(operator, left, right)
	if err != nil {
		return nil, err
	}
	return r.checkResult(result, false)
}

var orderings = map[string]func(a, b any) bool{"<": runtime.Less, "<=": runtime.LessOrEqual, ">": runtime.More, ">=": runtime.MoreOrEqual}

func (r *run) onTexts(operator, left, right string) (bool, error) {
	switch operator {
	case "contains":
		return strings.Contains(left, right), nil
	case "startsWith":
		return strings.HasPrefix(left, right), nil
	case "endsWith":
		return strings.HasSuffix(left, right), nil
	}
	pattern, err := r.compilePattern(right)
	return err == nil && pattern.MatchString(left), err
}

func (r *run) compilePattern(source string) (*regexp.Regexp, error) {
	if r.pattern == nil || r.pattern.String() != source {
		if err := target.CheckPattern(source); err != nil {
			return nil, err
		}
		r.pattern = regexp.MustCompile(source)
	}
	return r.pattern, nil
}

func arithmetic(operator string, left, right any) (any, error) {
	switch operator {
	case "+":
		if a, ok := left.(string); ok && len(a)+len(Format(right)) > maxValueBytes {
			return nil, tooMuchMemory()
		}
		return runtime.Add(left, right), nil
	case "-":
		return runtime.Subtract(left, right), nil
	case "*":
		return runtime.Multiply(left, right), nil
	case "**", "^":
		return runtime.Exponent(left, right), nil
	}
	if runtime.ToFloat64(right) == 0 {
		return nil, fault.Failed("cannot divide %s by zero", Show(left))
	}
	if operator == "/" {
		return runtime.Divide(left, right), nil
	}
	a, wholeLeft := left.(int)
	if b, wholeRight := right.(int); wholeLeft && wholeRight {
		return a % b, nil
	}
	return math.Mod(runtime.ToFloat64(left), runtime.ToFloat64(right)), nil
}

// equal refuses to compare values of different kinds, inside lists and records too, since != would hold by mistake.
func equal(left, right any) (bool, error) {
	kind, other := KindOf(left), KindOf(right)
	if _, refusal := operate("==", kind, other); refusal != nil {
		return false, refusal.of(left, right)
	}
	switch {
	case kind != other:
		return false, nil
	case kind == List:
		a, _ := asList(left)
		b, _ := asList(right)
		if len(a) != len(b) {
			return false, nil
		}
		return allEqual(a, b)
	case kind == Record:
		return equalRecords(left, right)
	case kind == Number:
		return runtime.Equal(Normalize(left), Normalize(right)), nil
	}
	return runtime.Equal(left, right), nil
}

func equalRecords(left, right any) (bool, error) {
	a, _ := asRecord(left)
	b, _ := asRecord(right)
	names := sortedNames(a)
	if !slices.Equal(names, sortedNames(b)) {
		return false, nil
	}
	var ours, theirs []any
	for _, name := range names {
		ours, theirs = append(ours, a[name]), append(theirs, b[name])
	}
	return allEqual(ours, theirs)
}

func allEqual(left, right []any) (bool, error) {
	for i := range left {
		if same, err := equal(left[i], right[i]); !same {
			return false, err
		}
	}
	return true, nil
}

// isIn gives an error, and not false, where the item is missing and some member is of another kind.
func isIn(item, collection any) (bool, error) {
	if fields, ok := asRecord(collection); ok {
		_, found := fields[Format(item)]
		return found, nil
	}
	var mismatch error
	members, _ := asList(collection)
	for _, member := range members {
		if mismatch != nil && KindOf(member) != KindOf(item) {
			continue
		}
		same, err := equal(item, member)
		if same {
			return true, nil
		}
		if mismatch == nil {
			mismatch = err
		}
	}
	return false, mismatch
}
