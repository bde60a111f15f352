package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/target"
)

// object reads a verb's value or a nested object. It always gives a map, marked as reported where keys may be missing from it.
// Key is the place of the form's own name.
func (r *reader) object(v *Value, f form, key Pos) *Value {
	long := v.emptied(KindMap)
	bare, inline := f.placed(Bare), f.placed(Inline)
	switch {
	case v.reported:
		long.reported = true
	case v.Kind == KindNull && f.mayBeEmpty():
		r.hiddenByComment(v, f.name, key)
	case v.Kind == KindNull:
		r.noValue(v, f.name, key, f.example)
		long.reported = true
	case bare != nil && !f.takesMap():
		long.add(bare.Name, v.Pos, r.field(v, bare, f, key))
	case v.Kind == KindMap && f.takesMap():
		r.keys(long, v, f)
		r.relations(long, f, key)
	case v.isScalar() && (f.short != "" || inline != nil):
		field := f.fieldForScalar(v)
		long.add(field.Name, v.Pos, r.field(v, field, f, key))
		r.relations(long, f, key)
	default:
		r.wrongForm(v, f)
		long.reported = true
	}
	return long
}

// fieldForScalar tells a duration from a selector by its first character.
func (f form) fieldForScalar(v *Value) *Field {
	short, inline := findField(f.fields, f.short), f.placed(Inline)
	if short == nil {
		return inline
	}
	if inline != nil && short.Type == TypeDuration && v.Kind == KindText &&
		!strings.HasPrefix(v.Text, "${{") && strings.IndexAny(v.Text, "0123456789") != 0 {
		return inline
	}
	return short
}

func (r *reader) wrongForm(v *Value, f form) {
	switch {
	case f.name == "a secret":
		r.reportSchemaError(v.Pos, "a secret is never written in the flow", "say where it is read from: {env: VARIABLE} or {file: path}")
	case f.name == "an input" && v.isScalar():
		r.reportSchemaError(v.Pos, "an input is a map, not "+describe(v), fmt.Sprintf("write {default: %s}", target.Scalar(shorten(v.Text))))
	case !f.takesMap():
		r.reportSchemaError(v.Pos, f.name+" takes no value", "write "+f.name+" alone, or with a colon and its other keys lined up below it")
	case v.Kind == KindList && f.placed(Inline) != nil:
		r.wrongKind(v, f.name, "a selector or a map", f.example)
	default:
		r.wrongKind(v, f.name, "a map", f.example)
	}
}

// keys reads a map's entries into long, and gathers those of an inline target under the target's own name.
func (r *reader) keys(long, v *Value, f form) {
	inline := f.placed(Inline)
	var targetKeys []Entry
	entries, understood := r.knownEntries(v, f)
	finds := inline != nil && slices.ContainsFunc(entries, func(e Entry) bool {
		return f.keyed(e.Key) == nil && slices.Contains(locatingKeys, e.Key)
	})
	for _, entry := range entries {
		// A key that the verb shares with targets, such as scroll's within, is the target's where there is one, unless the verb requires it.
		field := f.keyed(entry.Key)
		if field == nil || finds && !field.Required && findField(targetFields, entry.Key) != nil {
			targetKeys = append(targetKeys, entry)
			continue
		}
		long.add(entry.Key, entry.KeyPos, r.field(entry.Value, field, f, entry.KeyPos))
	}
	long.reported = !understood
	if targetKeys != nil {
		gathered := &Value{Pos: v.Pos, Kind: KindMap, Shared: v.Shared, Entries: targetKeys}
		read := r.targetMap(gathered, understood)
		long.add(inline.Name, targetKeys[0].KeyPos, read)
		long.reported = long.reported || read.reported
	}
}

// knownEntries drops the keys that the form lacks, and reads a misspelt one as it was meant.
func (r *reader) knownEntries(v *Value, f form) (known []Entry, understood bool) {
	inline := f.placed(Inline) != nil
	understood = true
	for _, entry := range v.Entries {
		if f.keyed(entry.Key) == nil && (!inline || findField(targetFields, entry.Key) == nil) {
			entry.Key = r.unknownKey(entry, v, f)
		}
		if entry.Key == "" {
			understood = false
		} else {
			known = append(known, entry)
		}
	}
	return known, understood
}

// keyAliases map other tools' names to ours, for a key. Each counts only where the form has the key that it stands for.
var keyAliases = map[string][]string{
	"css": {"selector"}, "xpath": {"selector"}, "locator": {"selector"}, "element": {"selector"}, "data-testid": {"test_id"},
	"index": {"nth"}, "iframe": {"frame"}, "attribute": {"attr"}, "regex": {"pattern"}, "value": {"option", "default"},
	"file": {"files", "path"}, "body": {"json"}, "url": {"base_url"}, "env": {"inputs"}, "vars": {"inputs"}, "params": {"inputs"},
	"description": {"describe"},
}

// unknownKey reports a key, and gives the one that was meant, if that is certain enough to go on with.
func (r *reader) unknownKey(entry Entry, in *Value, f form) string {
	if r.tooManyErrors() {
		return ""
	}
	name := shorten(entry.Key)
	message := fmt.Sprintf("%s has no key %q", f.name, name)
	if entry.Key == "id" && f.placed(Inline) != nil && !slices.ContainsFunc(in.Entries, func(e Entry) bool { return slices.Contains(locatingKeys, e.Key) }) {
		r.reportSchemaError(entry.KeyPos, message, "for the element with this id, write selector: "+quote("#"+shorten(entry.Value.Text)))
		return ""
	}
	if entry.Key == "headless" {
		r.reportSchemaError(entry.KeyPos, message, "remove it; rpa run --headed shows the browser")
		return ""
	}
	if findField(f.besides, entry.Key) != nil {
		if entry.Key == "as" {
			r.declare(entry.Value.Text)
		}
		r.reportSchemaError(entry.KeyPos, fmt.Sprintf("%s stands beside %s, not inside it", name, f.name), fmt.Sprintf("put it on a line of its own, lined up with %s", f.name))
		return ""
	}
	if before, after, found := strings.Cut(name, ":"); found {
		r.reportSchemaError(entry.KeyPos, "a key needs a space after its colon", fmt.Sprintf("write %s: %s", before, after))
		return ""
	}
	if f.name == "a secret" && (entry.Key == "value" || entry.Key == "default") {
		r.wrongForm(entry.Value, f)
		return ""
	}
	keys := f.keys()
	meant := suggest.Closest(entry.Key, keys)
	if i := slices.IndexFunc(keyAliases[entry.Key], func(key string) bool { return slices.Contains(keys, key) }); i >= 0 {
		meant = keyAliases[entry.Key][i]
	}
	if meant != "" && in.Get(meant) == nil {
		r.reportSchemaError(entry.KeyPos, message, "did you mean "+meant+"?")
		return meant
	}
	r.reportSchemaError(entry.KeyPos, message, keysHint(entry, f))
	return ""
}

func keysHint(entry Entry, f form) string {
	own := slices.DeleteFunc(f.keys(), func(key string) bool { return f.keyed(key) == nil })
	switch {
	case entry.Key == "required" && f.name == "an input":
		return "an input is required unless it has a default"
	case f.placed(Inline) == nil:
		return "its keys are " + suggest.List(own, "and")
	case len(own) == 0:
		return "a target's keys are " + suggest.List(f.keys(), "and")
	}
	return "it takes a target's keys, such as selector, role, label or text, and " + strings.Join(own, ", ")
}

// relations checks which fields are required, and which may be used together.
func (r *reader) relations(long *Value, f form, key Pos) {
	chosen := r.choice(long, f, key)
	for i := range f.fields {
		field := &f.fields[i]
		if field.Place == Beside {
			continue
		}
		if entry := long.entry(field.Name); entry != nil {
			r.neighbours(entry, field, long, chosen)
		} else if field.Required && !long.reported {
			r.reportSchemaError(key, fmt.Sprintf("%s needs %s", f.name, fieldNoun(field)), exampleHint(f.example))
		}
	}
}

// choice checks the form's oneOf, and reports whether it found no mistake.
func (r *reader) choice(long *Value, f form, key Pos) bool {
	var given []*Entry
	var nouns []string
	for _, name := range f.oneOf {
		if entry := long.entry(name); entry != nil {
			given = append(given, entry)
		}
		nouns = append(nouns, fieldNoun(findField(f.fields, name)))
	}
	switch {
	case len(given) > 1:
		first, second := findField(f.fields, given[0].Key), findField(f.fields, given[1].Key)
		r.reportSchemaError(given[1].KeyPos, fmt.Sprintf("%s takes either %s or %s, not both", f.name, fieldNoun(first), fieldNoun(second)), "keep one of them")
	case len(given) == 0 && len(nouns) > 0 && !long.reported:
		r.reportSchemaError(key, fmt.Sprintf("%s needs %s", f.name, suggest.List(nouns, "or")), exampleHint(f.example))
	default:
		return true
	}
	return false
}

// neighbours checks a field's Needs and Excludes against the other keys of its map.
func (r *reader) neighbours(entry *Entry, field *Field, in *Value, checkNeeds bool) {
	if field.Needs != "" && checkNeeds && !in.reported && in.Get(field.Needs) == nil {
		r.reportSchemaError(entry.KeyPos, fmt.Sprintf("%s has no meaning without %s", field.Name, keyNoun(field.Needs)), fmt.Sprintf("add %s, or remove %s", keyNoun(field.Needs), field.Name))
		return
	}
	for _, other := range field.Excludes {
		if in.Get(other) != nil {
			r.reportSchemaError(entry.KeyPos, fmt.Sprintf("%s cannot stand with %s", field.Name, other), "keep one of them")
			return
		}
	}
}

func fieldNoun(field *Field) string {
	switch {
	case field.Place == Inline:
		return "a target"
	case field.Place == Bare && field.Choices != nil:
		return strings.Join(field.Choices, ", ")
	case field.Place == Bare:
		return "a " + field.Name
	}
	return "the key " + field.Name
}

func keyNoun(name string) string {
	if name == "target" {
		return "a target"
	}
	return name
}

func exampleHint(example string) string {
	if example == "" || strings.HasSuffix(example, ": ") {
		return ""
	}
	return "for example, " + example
}
