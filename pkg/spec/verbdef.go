package spec

// VerbDef is what a verb accepts. Its validation, its part of the JSON Schema and its entry in the reference follow from it.
type VerbDef struct {
	Name string
	// Summary says what the verb does, in a sentence or two of Markdown.
	Summary string
	// Example is one whole step in YAML, without the leading dash.
	Example string
	Fields  []Field
	// Short names the field that a scalar value fills. Where it is empty, a scalar is the [Inline] target's selector.
	Short string
	// OneOf names fields of which exactly one must be given.
	OneOf []string
	// Result describes what `as` stores. A verb without one refuses `as`.
	Result string
	// Acts marks a verb that sends input to the page or navigates.
	Acts bool
	// UsesMailbox marks a verb that needs the flow's mailbox.
	UsesMailbox bool
	// Replaceable marks a built-in verb that gives way to a program's own verb or key of the same name.
	// A verb that is added after a release needs it, since programs may have taken its name.
	Replaceable bool
}

// Field is one named part of a verb's value or of a setting.
type Field struct {
	Name     string
	Type     Type
	Place    Place
	Required bool
	// Doc describes the field in Markdown, and Example is a value for it in YAML.
	Doc     string
	Example string
	// Default is a string, int or bool that applies where the field is absent, or nil.
	Default any
	// Choices are all the values that a text, or each text of a list, may have.
	Choices []string
	// Min is the least value of a number.
	Min *int
	// Literal refuses ${{ }}, for values that are needed before the flow runs.
	Literal bool
	// Format names a further check of a text's spelling.
	Format Format
	// Needs names a field without which this one makes no sense, and Excludes those that it cannot stand with.
	Needs    string
	Excludes []string
	// Fields are the parts of a [TypeObject], or of each member of a [TypeObjectMap]. They may include the field itself.
	Fields []Field
	// Short names the one of Fields that a scalar fills.
	Short string

	// oneOf is as a verb's OneOf.
	oneOf []string
	// named marks a map whose keys expressions refer to, and mapOnly a TypeAny that must be a map.
	named, mapOnly bool
	nonEmpty       bool
}

// Place says where a field is typed. In [Step.Args] every field stands under its name, whatever its place.
type Place int

const (
	// Keyed is a key of the verb's map.
	Keyed Place = iota
	// Inline is a target whose own keys stand in the verb's map, among the other fields.
	Inline
	// Bare is the verb's whole value, and has no key that could be typed.
	Bare
	// Beside is a key of the step, next to the verb.
	Beside
)

// Type says what a field holds, and so how it is resolved when its step runs.
//
// Unless a field is Literal, its texts may hold ${{ }}, and a text that is exactly one ${{ }} may stand for a
// number, a boolean, a duration, a list or a map of texts.
type Type int

const (
	// TypeText is a scalar whose spelling is kept.
	TypeText Type = iota
	// TypeNumber is any number.
	TypeNumber
	// TypeInteger is a whole number.
	TypeInteger
	// TypeBoolean is true or false.
	TypeBoolean
	// TypeDuration is a text that [time.ParseDuration] reads.
	TypeDuration
	// TypeCondition is a bare expression that gives a boolean.
	TypeCondition
	// TypeItems is a bare expression that gives a list, or a YAML list that is resolved as [TypeAny].
	TypeItems
	// TypeTarget is a target. Its long form is a map.
	TypeTarget
	// TypeTargetList is a list of targets. Its long form is a list.
	TypeTargetList
	// TypeTextList is one text or a list of them. Its long form is a list, in which a member that is
	// exactly one ${{ }} may give several texts.
	TypeTextList
	// TypeTextMap maps names to texts.
	TypeTextMap
	// TypeAny is any value, with YAML's types.
	TypeAny
	// TypeVars maps names in vars to values of [TypeAny], and declares those names.
	TypeVars
	// TypeCode is text that is never interpolated.
	TypeCode
	// TypeSchema is a JSON Schema, which is never interpolated.
	TypeSchema
	// TypeObject is a map of the field's Fields.
	TypeObject
	// TypeObjectMap maps names to objects of the field's Fields.
	TypeObjectMap

	typeSteps
	typeObjectList
)

// Format is a kind of text whose spelling is checked at validation, unless it holds ${{ }}.
type Format string

// The formats.
const (
	// FormatKey is a key or a chord, such as Control+A.
	FormatKey Format = "key"
	// FormatPattern is a regular expression in RE2 syntax.
	FormatPattern Format = "pattern"
	// FormatURL is an absolute URL, or one that is relative to base_url.
	FormatURL Format = "url"
	// FormatTable is the path of a CSV, xlsx, JSON or JSON Lines file.
	FormatTable Format = "table"
	// FormatMessage is words for a person, and not a duration.
	FormatMessage Format = "message"

	formatBaseURL  Format = "base-url"
	formatOrigin   Format = "origin"
	formatIMAP     Format = "imap"
	formatName     Format = "name"
	formatID       Format = "id"
	formatRole     Format = "role"
	formatSelector Format = "selector"
	formatWords    Format = "words"
	formatRegex    Format = "regex"
	formatDevice   Format = "device"
	formatLocale   Format = "locale"
	formatTimezone Format = "timezone"
	formatEnv      Format = "env"
)

// TargetField is the field, named "target", of a verb whose value is a target with the verb's other keys among its own.
func TargetField(doc string) Field {
	return Field{Name: "target", Type: TypeTarget, Place: Inline, Required: true, Doc: doc}
}
