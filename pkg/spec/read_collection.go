package spec

import (
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/lang/expr"
)

// collection reads the types of field that hold other values.
func (r *reader) collection(v *Value, field *Field, name, example string) *Value {
	switch field.Type {
	case typeSteps:
		return r.steps(v, name)
	case TypeItems:
		return r.items(v, field, name, example)
	case TypeSchema:
		return r.userSchema(v, name, example)
	case TypeTextList:
		return r.list(v, func(item *Value) *Value { return r.text(item, field, name, example) })
	case TypeTargetList:
		return r.list(v, func(item *Value) *Value { return r.target(item, name, example) })
	case typeObjectList:
		if v.Kind != KindList {
			return r.wrongKind(v, name, "a list", example)
		}
		member := form{name: "a " + strings.TrimSuffix(name, "s"), fields: field.Fields, oneOf: field.oneOf, example: example}
		if !strings.HasSuffix(name, "s") {
			member.name = "an entry of " + name
		}
		return r.list(v, func(item *Value) *Value { return r.object(item, member, item.Pos) })
	case TypeAny:
		if !field.mapOnly {
			r.anything(v, field, name)
			return v
		}
	case TypeTextMap:
		if r.computed(v, field, name, expr.Record) {
			return v
		}
	}
	return r.namedValues(v, field, name, example)
}

// list takes a single value for a list of one.
func (r *reader) list(v *Value, read func(*Value) *Value) *Value {
	long, items := v.emptied(KindList), v.Items
	if v.Kind != KindList {
		items = []*Value{v}
	}
	for _, item := range items {
		if !item.reported {
			item = read(item)
		}
		long.Items = append(long.Items, item)
	}
	return long
}

func (r *reader) items(v *Value, field *Field, name, example string) *Value {
	switch {
	case v.Kind == KindList:
		r.anything(v, field, name)
	case v.Kind != KindText:
		return r.wrongKind(v, name, "a list or an expression", example)
	case !r.cutByComment(v, name):
		r.expect(pendingExpression{value: v, name: name, bare: true, want: expr.List})
	}
	return v
}

// namedValues reads a map whose keys the author chooses.
func (r *reader) namedValues(v *Value, field *Field, name, example string) *Value {
	if v.Kind != KindMap {
		if field.Type == TypeVars {
			r.vars = nil
		}
		return r.wrongKind(v, name, "a map", example)
	}
	long := v.emptied(KindMap)
	for _, entry := range v.Entries {
		if field.named || field.Type == TypeVars {
			r.checkName(entry.Key, entry.KeyPos)
		}
		long.add(entry.Key, entry.KeyPos, r.namedValue(entry, field, example))
	}
	return long
}

func (r *reader) namedValue(entry Entry, field *Field, example string) *Value {
	member := Field{Name: shorten(entry.Key), Type: TypeAny}
	switch field.Type {
	case TypeObjectMap:
		f := formOf(field)
		f.name, f.example = memberNoun(field.Name), example
		return r.object(entry.Value, f, entry.KeyPos)
	case TypeVars:
		r.declare(entry.Key)
	case TypeTextMap:
		member.Type = TypeText
	}
	return r.field(entry.Value, &member, form{}, entry.KeyPos)
}

// memberNoun is "an input" for inputs.
func memberNoun(plural string) string {
	noun := strings.TrimSuffix(plural, "s")
	if strings.IndexAny(noun, "aeiou") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// anything checks the texts inside a value of any shape.
func (r *reader) anything(v *Value, field *Field, name string) {
	if v.Kind == KindText && !v.reported && !r.cutByComment(v, name) {
		r.interpolated(v, field, name, expr.Unknown)
	}
	for _, item := range v.Items {
		r.anything(item, field, name)
	}
	for _, entry := range v.Entries {
		if entry.Value.Kind == KindNull {
			r.hiddenByComment(entry.Value, shorten(entry.Key), entry.KeyPos)
		}
		r.anything(entry.Value, field, shorten(entry.Key))
	}
}

func (r *reader) checkName(name string, at Pos) bool {
	if !nameShape.MatchString(name) {
		r.report(at, fmt.Sprintf("%q cannot be a name in expressions", shorten(name)), "use letters, digits and _, as in "+asName(shorten(name)))
		return false
	}
	return true
}
