package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/lang/expr"
)

// field reads one field of a form, and gives its long form. Key is the place of the key that the value stands under.
func (r *reader) field(v *Value, field *Field, in form, key Pos) *Value {
	name, example := field.Name, ""
	if field.Place == Bare || field.Place == Inline || v.Pos == key || in.short == name && key.spelling() == in.name {
		name, example = in.name, in.example
	} else if field.Example != "" {
		example = name + ": " + field.Example
	}
	switch {
	case v.reported:
		return invalid(v)
	case field.Type == TypeObject:
		return r.object(v, formOf(field), key)
	case v.Kind == KindNull && (field.Type != TypeAny || field.mapOnly || field.Required || field.Literal):
		return r.noValue(v, name, key, example)
	case field.Type == TypeAny && v.Kind == KindNull:
		r.hiddenByComment(v, name, key)
	}
	switch field.Type {
	case TypeText, TypeCode:
		if field.Format == formatWords {
			return r.words(v, field, name, example)
		}
		return r.text(v, field, name, example)
	case TypeNumber, TypeInteger:
		return r.number(v, field, name, example)
	case TypeBoolean:
		return r.boolean(v, field, name)
	case TypeDuration:
		return r.duration(v, field, name)
	case TypeCondition:
		return r.condition(v, name, example)
	case TypeTarget:
		return r.target(v, name, example)
	}
	return r.collection(v, field, name, example)
}

var commentAfterKey = regexp.MustCompile(`^\s*:\s+(#\S.*)`)

// hiddenByComment catches `click: #id`.
func (r *reader) hiddenByComment(v *Value, name string, key Pos) bool {
	after := key.after()
	match := commentAfterKey.FindStringSubmatch(after[:min(len(after), maxSnippetBytes)])
	if match == nil || v.Text != "" {
		return false
	}
	meant := strings.TrimSpace(withoutComment(match[1]))
	at := key.src.span(key.Line, len(key.Snippet())-len(after)+len(match[0])-len(match[1]), meant)
	r.report(at, name+` has no value, because " #" starts a YAML comment`, fmt.Sprintf("quote the value: %s: %s", name, quote(shorten(meant))))
	return true
}

// cutByComment catches `log: Order #1`. People put a space after the # of a real comment.
func (r *reader) cutByComment(v *Value, name string) bool {
	after := v.Pos.after()
	if v.style != plain || !strings.HasPrefix(after, " #") {
		return false
	}
	unfinished := strings.Count(v.Text, `"`)%2 == 1 && strings.Contains(after, `"`) ||
		strings.Count(v.Text, "(") > strings.Count(v.Text, ")") && strings.Count(after, ")") > strings.Count(after, "(")
	if !unfinished && (len(after) == len(" #") || strings.ContainsAny(after[2:3], " \t#")) {
		return false
	}
	meant := strings.TrimSpace(v.Text + after[:2] + withoutComment(after[2:]))
	hint := fmt.Sprintf("quote the value: %s: %s", name, quote(shorten(meant)))
	if !unfinished {
		hint += "; a real comment has a space after its #"
	}
	r.report(v.Pos.src.pos(v.Pos.Line, v.Pos.Col+v.Pos.Width+1, len(after)), `" #" starts a YAML comment, which cuts this value short`, hint)
	return true
}

func (r *reader) noValue(v *Value, name string, key Pos, example string) *Value {
	switch {
	case r.hiddenByComment(v, name, key):
		r.schemaError = true
	case v.Text != "":
		r.reportSchemaError(v.Pos, fmt.Sprintf("%s has no value, because %s means nothing in YAML", name, v.Text), "if that is the text, quote it: "+quote(v.Text))
	default:
		r.reportSchemaError(key, name+" has no value", exampleHint(example))
	}
	return invalid(v)
}

func (r *reader) wrongKind(v *Value, name, wanted, example string) *Value {
	hint := exampleHint(example)
	if spelling := v.Pos.spelling(); v.Kind == KindList && len(v.Items) == 1 && strings.HasPrefix(spelling, "[") && wanted != "a map" {
		hint = fmt.Sprintf("[ starts a YAML list; if it is part of the value, write %s: %s", name, quote(spelling))
	}
	r.reportSchemaError(v.Pos, fmt.Sprintf("%s must be %s, not %s", name, wanted, describe(v)), hint)
	return invalid(v)
}

func (r *reader) text(v *Value, field *Field, name, example string) *Value {
	switch {
	case v.reported:
		return invalid(v)
	case field.Format == formatSelector && v.Kind != KindText:
		return r.wrongKind(v, name, "a selector", example)
	case !v.isScalar():
		return r.wrongKind(v, name, "text", example)
	case field.Choices != nil && !slices.Contains(field.Choices, v.Text) && (field.Literal || !expr.IsTemplate(v.Text)):
		message, hint := explainChoice(v, field, name)
		r.reportSchemaError(v.Pos, message, hint)
		return invalid(v)
	case field.Choices == nil && r.cutByComment(v, name):
		return invalid(v)
	case strings.TrimSpace(v.Text) == "" && (field.nonEmpty || field.Format != "" || field.Place == Bare || field.Type == TypeCode && (field.Required || field.Name == "run")):
		r.report(v.Pos, name+" is empty", exampleHint(example))
		return invalid(v)
	case field.Type == TypeCode:
		r.code(v, field)
	case !r.interpolated(v, field, name, expr.Unknown) || !r.format(v, field, name):
		return invalid(v)
	}
	return v.asText()
}

var templateOfOurs = regexp.MustCompile(`\$\{\{\s*(inputs|secrets|vars|page|loop)\.`)

// code refuses a ${{ }} in a script, which would run as it stands.
func (r *reader) code(v *Value, field *Field) {
	if span := templateOfOurs.FindStringIndex(v.Text); span != nil && field.Name != "description" {
		r.report(v.within(len([]rune(v.Text[:span[0]])), len("${{")), "${{ }} is never filled in here, so that no value can become code",
			`pass values as arguments, as in {run: "id => ...", args: "${{ vars.id }}"}`)
	}
}

var wholeTemplate = regexp.MustCompile(wholeTemplatePattern)

// computed reports whether a value is a ${{ }} that stands for a number, a boolean or a map.
func (r *reader) computed(v *Value, field *Field, name string, want expr.Kind) bool {
	if v.Kind != KindText || field.Literal || !wholeTemplate.MatchString(v.Text) {
		return false
	}
	r.interpolated(v, field, name, want)
	return true
}

func (r *reader) number(v *Value, field *Field, name, example string) *Value {
	if r.computed(v, field, name, expr.Number) {
		return v
	}
	whole, isWhole := v.typed.(int)
	real, _ := v.typed.(float64)
	wanted := map[Type]string{TypeNumber: "a number", TypeInteger: "a whole number"}[field.Type]
	switch {
	case v.Kind != KindNumber || field.Type == TypeInteger && !isWhole:
		if _, err := strconv.Atoi(v.Text); err == nil {
			example = name + ": " + v.Text + ", without quotes"
		}
		return r.wrongKind(v, name, wanted, example)
	case field.Min != nil && float64(whole)+real < float64(*field.Min):
		return r.wrongKind(v, name, fmt.Sprintf("at least %d", *field.Min), example)
	}
	return v
}

func (r *reader) boolean(v *Value, field *Field, name string) *Value {
	if v.Kind == KindBoolean || r.computed(v, field, name, expr.Boolean) {
		return v
	}
	meant := "true"
	if slices.Contains([]string{"no", "n", "off", "false", "0"}, strings.ToLower(v.Text)) {
		meant = "false"
	}
	return r.wrongKind(v, name, "true or false", name+": "+meant)
}

var (
	durationShape = regexp.MustCompile(durationPattern)
	looseDuration = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?)\s*(?:(ms|milli)|(s)|(m)|(h))[a-z]*$`)
)

func (r *reader) duration(v *Value, field *Field, name string) *Value {
	switch {
	case v.Kind == KindText && expr.IsTemplate(v.Text) && !field.Literal:
		r.interpolated(v, field, name, expr.Span)
		return v
	case v.Kind == KindText && durationShape.MatchString(v.Text):
		if _, err := time.ParseDuration(v.Text); err != nil {
			r.report(v.Pos, name+" is too long a time", "")
			return invalid(v)
		}
		return v
	case v.Kind == KindNumber:
		r.reportSchemaError(v.Pos, fmt.Sprintf("%s needs a unit: %s could be seconds or milliseconds", name, v.Text), fmt.Sprintf("write %[1]ss or %[1]sms", v.Text))
		return invalid(v)
	}
	example := "500ms, 10s or 2m"
	if match := looseDuration.FindStringSubmatch(v.Text); match != nil {
		unit := []string{"ms", "s", "m", "h"}[slices.IndexFunc(match[2:], func(s string) bool { return s != "" })]
		example = name + ": " + match[1] + unit
	}
	return r.wrongKind(v, name, "a duration", example)
}

func (r *reader) condition(v *Value, name, example string) *Value {
	switch {
	case v.Kind == KindBoolean:
		text := v.asText()
		text.Text = strings.ToLower(v.Text)
		return text
	case v.Kind != KindText:
		return r.wrongKind(v, name, "an expression", example)
	case r.cutByComment(v, name):
		return invalid(v)
	}
	r.expect(pendingExpression{value: v, name: name, bare: true, want: expr.Boolean})
	return v
}
