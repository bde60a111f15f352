package spec

import "slices"

// form is what a verb or an object accepts. The reader and the schema are both written against it.
type form struct {
	// name is how messages call it.
	name   string
	fields []Field
	short  string
	oneOf  []string
	// example shows it whole, as "name: value".
	example string
	// besides are the keys that belong next to it, and that people put inside it by mistake.
	besides []Field
}

func formOf(field *Field) form {
	return form{name: field.Name, fields: field.Fields, short: field.Short, oneOf: field.oneOf, example: field.Name + ": " + field.Example}
}

func (f form) placed(place Place) *Field {
	for i := range f.fields {
		if f.fields[i].Place == place {
			return &f.fields[i]
		}
	}
	return nil
}

// takesMap reports whether the form has any key that can be typed.
func (f form) takesMap() bool { return f.placed(Keyed) != nil || f.placed(Inline) != nil }

// mayBeEmpty reports whether the form does without a value.
func (f form) mayBeEmpty() bool {
	return len(f.oneOf) == 0 && !slices.ContainsFunc(f.fields, func(field Field) bool { return field.Required && field.Place != Beside })
}

// keyed is the field that a key of the form's own map names, or nil.
func (f form) keyed(key string) *Field {
	if field := findField(f.fields, key); field != nil && field.Place == Keyed {
		return field
	}
	return nil
}

// keys are all that may be typed in the form's map.
func (f form) keys() []string {
	var keys []string
	for _, field := range f.fields {
		if field.Place == Keyed {
			keys = append(keys, field.Name)
		}
	}
	if f.placed(Inline) != nil {
		for _, field := range targetFields {
			if f.keyed(field.Name) == nil {
				keys = append(keys, field.Name)
			}
		}
	}
	return keys
}
