package spec

// Kind is what YAML takes a value for.
type Kind int

// The kinds of value. A date, and the words yes, no, on and off, are text.
const (
	KindNull Kind = iota
	KindText
	KindNumber
	KindBoolean
	KindList
	KindMap
)

// Value is a YAML value whose aliases and merge keys are resolved. Values are shared and must not be changed.
type Value struct {
	Pos  Pos
	Kind Kind
	// Text is a scalar as it was spelled, without quotes or escapes: 00005 stays 00005.
	Text string
	// Items are a list's members.
	Items []*Value
	// Entries are a map's members, in the order of the text.
	Entries []Entry
	// Shared marks a value that stands under an anchor or came through an alias or a merge key.
	// Its Pos is where its text stands, and an edit there would change other values too.
	Shared bool

	style scalarStyle
	// reported marks a value whose mistake is already known, so that it causes no second message.
	reported bool
	// typed is the number or boolean that Text spells.
	typed any
	// steps are what a list of steps was read as.
	steps []*Step
}

// Entry is one key of a map.
type Entry struct {
	Key    string
	KeyPos Pos
	Value  *Value
}

// Get is the value of a map's key, or nil. The receiver may be nil.
func (v *Value) Get(key string) *Value {
	if entry := v.entry(key); entry != nil {
		return entry.Value
	}
	return nil
}

func (v *Value) entry(key string) *Entry {
	if v == nil {
		return nil
	}
	for i := range v.Entries {
		if v.Entries[i].Key == key {
			return &v.Entries[i]
		}
	}
	return nil
}

// Plain is the value with YAML's types: nil, string, int, float64, bool, []any or map[string]any.
func (v *Value) Plain() any {
	return v.convert(func(scalar *Value) any {
		if scalar.Kind == KindText {
			return scalar.Text
		}
		return scalar.typed
	})
}

// Spelled is like Plain, but numbers and booleans are the strings that were typed.
func (v *Value) Spelled() any {
	return v.convert(func(scalar *Value) any { return scalar.Text })
}

func (v *Value) convert(scalar func(*Value) any) any {
	switch {
	case v == nil || v.Kind == KindNull:
		return nil
	case v.Kind == KindList:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.convert(scalar)
		}
		return items
	case v.Kind == KindMap:
		entries := make(map[string]any, len(v.Entries))
		for _, entry := range v.Entries {
			entries[entry.Key] = entry.Value.convert(scalar)
		}
		return entries
	}
	return scalar(v)
}

func (v *Value) isScalar() bool {
	return v.Kind == KindText || v.Kind == KindNumber || v.Kind == KindBoolean
}

// text is the scalar under a map's key, or "".
func (v *Value) text(key string) string {
	if found := v.Get(key); found != nil {
		return found.Text
	}
	return ""
}

// asText is a scalar with its type forgotten.
func (v *Value) asText() *Value {
	if v.Kind == KindText {
		return v
	}
	text := *v
	text.Kind, text.typed = KindText, nil
	return &text
}

// emptied is a map or a list at the same place, for a long form to be built in.
func (v *Value) emptied(kind Kind) *Value { return &Value{Pos: v.Pos, Kind: kind, Shared: v.Shared} }

func (v *Value) add(key string, at Pos, value *Value) {
	v.Entries = append(v.Entries, Entry{Key: key, KeyPos: at, Value: value})
}
