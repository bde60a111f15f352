package spec

import (
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/target"
)

// target reads a selector or a target's map, and gives the map.
func (r *reader) target(v *Value, name, example string) *Value {
	switch v.Kind {
	case KindText:
		long := v.emptied(KindMap)
		long.add("selector", v.Pos, r.text(v, &targetFields[0], name, example))
		long.reported = long.Entries[0].Value.reported
		return long
	case KindMap:
		known := v.emptied(KindMap)
		entries, understood := r.knownEntries(v, form{name: "a target", fields: targetFields})
		known.Entries = entries
		return r.targetMap(known, understood)
	}
	return r.wrongKind(v, name, "a selector or a map", example)
}

// targetMap reads a map that has a target's keys only. Understood is false where another key was dropped from it.
func (r *reader) targetMap(v *Value, understood bool) *Value {
	long, f := v.emptied(KindMap), form{name: "a target", fields: targetFields}
	locator := ""
	for _, entry := range v.Entries {
		if slices.Contains(target.LocatorKeys, entry.Key) {
			if locator != "" {
				r.reportSchemaError(entry.KeyPos, fmt.Sprintf("a target has either %s or %s, not both", locator, entry.Key), twoLocatorsHint(locator, entry.Key))
				long.reported = true // The second may be meant as a key of the verb's that seems to be missing.
				continue
			}
			locator = entry.Key
		}
		long.add(entry.Key, entry.KeyPos, r.field(entry.Value, f.keyed(entry.Key), f, entry.KeyPos))
	}
	switch name := v.entry("name"); {
	case !understood:
	case name != nil && v.Get("role") == nil:
		r.reportSchemaError(name.KeyPos, "name has no meaning without role", fmt.Sprintf("add one, as in {role: button, name: %s}; for the HTML attribute, write \"[name=...]\"", hintScalar(name.Value)))
	case locator == "" && v.Get("describe") == nil:
		r.reportSchemaError(v.Pos, "the target does not say what to look for", "give it one of "+suggest.List(locatingKeys, "or"))
	}
	return long
}

// words reads the value of a target's key that takes words or {regex: pattern}.
func (r *reader) words(v *Value, field *Field, name, example string) *Value {
	if v.Kind == KindMap {
		return r.object(v, form{name: name, fields: regexFields, example: name + ": {regex: '^Save'}"}, v.Pos)
	}
	text := r.text(v, field, name, example)
	if !text.reported && !r.accept(v, target.CheckWords(field.Name, withPlaceholders(v.Text))) {
		return invalid(v)
	}
	return text
}

func twoLocatorsHint(first, second string) string {
	switch {
	case first == "role" || second == "role":
		return "a role's words go in name; narrow a target further with has_text or within"
	case second == "text":
		return "to keep the matches that hold a text, write has_text; what fill and type enter is value"
	}
	return "keep one, and narrow it with has_text or within"
}

func hintScalar(v *Value) string {
	if v.Text == "" || expr.IsTemplate(v.Text) {
		return "..."
	}
	return target.Scalar(shorten(v.Text))
}
