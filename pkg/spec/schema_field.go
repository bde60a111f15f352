package spec

import (
	"maps"
	"slices"
	"strconv"
)

// The patterns are valid both in Go and in JavaScript.
const (
	templatePattern      = `\$\{\{`
	wholeTemplatePattern = `^\$\{\{[\s\S]*\}\}$`
	durationPattern      = `^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
)

var scalarTypes = []string{"string", "number", "boolean"}

// form is the schema of a verb's value or a nested object, in its short forms too.
func (w schemaWriter) form(f form) node {
	bare, inline := f.placed(Bare), f.placed(Inline)
	schema, types := node{}, []string{}
	switch {
	case bare != nil && !f.takesMap():
		schema = w.value(bare)
		if !f.mayBeEmpty() {
			return schema
		}
		return node{"anyOf": []any{schema, node{"type": "null"}}}
	case f.takesMap():
		schema, types = w.object(f), []string{"object"}
	}
	if scalar := w.scalarForm(f, inline); scalar != nil {
		kinds, _ := scalar["type"].([]string)
		types = append(types, kinds...)
		if delete(scalar, "type"); scalar["enum"] != nil {
			// Unlike a pattern, an enum would hold for the map as well.
			scalar = node{"anyOf": []any{scalar, node{"type": []string{"object", "null"}}}}
		}
		maps.Copy(schema, scalar)
	}
	if f.mayBeEmpty() {
		types = append(types, "null")
	}
	schema["type"] = types
	return schema
}

// scalarForm is the schema of the scalar that may stand for a form's map, or nil.
func (w schemaWriter) scalarForm(f form, inline *Field) node {
	short := findField(f.fields, f.short)
	if short == nil {
		short = inline
	}
	if short == nil || slices.ContainsFunc(f.fields, func(field Field) bool {
		return field.Required && field.Place != Beside && field.Name != short.Name
	}) {
		return nil
	}
	switch {
	case short.Type == TypeTarget:
		return node{"type": []string{"string"}}
	case short.Type == TypeDuration && inline != nil:
		return node{"type": []string{"string"}, "pattern": `^$|^[^0-9]|` + templatePattern + `|` + durationPattern}
	case short.Type == TypeTextList:
		return textSchema(short)
	case short.Type == TypeAny:
		return node{"type": scalarTypes}
	}
	return w.value(short)
}

// object is the schema of a form's map, without a type: what it says holds for maps only.
func (w schemaWriter) object(f form) node {
	properties := node{}
	var keyed []Field
	for i, field := range f.fields {
		if field.Place == Keyed {
			properties[field.Name], keyed = w.field(&f.fields[i]), append(keyed, field)
		}
	}
	schema := node{"properties": properties, "additionalProperties": false}
	var rules []any
	dependencies := node{}
	inline := f.placed(Inline)
	if inline != nil {
		rules = inlineRules(f, inline, properties, dependencies)
	}
	if choice := choiceRule(f); choice != nil {
		rules = append(rules, choice)
	}
	if rules != nil {
		schema["allOf"] = rules
	}
	for i, field := range keyed {
		// A key that targets have too needs its neighbour only where it is not the target's.
		if inline != nil && field.Needs != "" && (field.Needs == inline.Name || findField(targetFields, field.Name) != nil) {
			needed := []any{ref("finds")}
			if field.Needs != inline.Name {
				needed = append(needed, node{"required": []string{field.Needs}})
			}
			dependencies[field.Name], keyed[i].Needs = node{"anyOf": needed}, ""
		}
	}
	addRelations(schema, keyed, dependencies)
	return schema
}

// inlineRules adds a target's keys to a form's own.
func inlineRules(f form, inline *Field, properties, dependencies node) []any {
	for _, field := range targetFields {
		if f.keyed(field.Name) != nil {
			continue
		}
		properties[field.Name] = ref("target/properties/" + field.Name)
		if !inline.Required && !slices.Contains(locatingKeys, field.Name) {
			dependencies[field.Name] = ref("finds")
		}
	}
	oneLocator := ref("oneLocator")
	// A name that the verb requires is its own, and needs no role.
	if name := f.keyed("name"); name != nil && name.Required {
		oneLocator = node{"dependencies": exclusiveLocators()}
	}
	if inline.Required {
		return []any{oneLocator, ref("finds")}
	}
	return []any{oneLocator}
}

func choiceRule(f form) node {
	var choices []any
	for _, name := range f.oneOf {
		switch findField(f.fields, name).Place {
		case Inline:
			choices = append(choices, ref("finds"))
		case Keyed:
			choices = append(choices, node{"required": []string{name}})
		case Bare, Beside:
		}
	}
	if choices == nil {
		return nil
	}
	return node{"if": node{"type": "object"}, "then": node{"oneOf": choices}}
}

// addRelations says which fields are required, and what each one needs and excludes.
func addRelations(schema node, fields []Field, dependencies node) {
	if dependencies == nil {
		dependencies = node{}
	}
	var required []string
	for _, field := range fields {
		if field.Required {
			required = append(required, field.Name)
		}
		if field.Needs == "" && field.Excludes == nil {
			continue
		}
		rule, _ := dependencies[field.Name].(node)
		if rule == nil {
			rule = node{}
		}
		if field.Needs != "" {
			rule["required"] = []string{field.Needs}
		}
		if field.Excludes != nil {
			maps.Copy(rule, forbidding(field.Excludes))
		}
		dependencies[field.Name] = rule
	}
	if required != nil {
		schema["required"] = required
	}
	if len(dependencies) > 0 {
		schema["dependencies"] = dependencies
	}
}

func (w schemaWriter) field(field *Field) node {
	schema := annotated(w.value(field), field.Doc, field.Example)
	if field.Default != nil {
		schema["default"] = field.Default
	}
	return schema
}

func (w schemaWriter) value(field *Field) node {
	switch field.Type {
	case TypeText, TypeCode:
		if field.Format == formatWords {
			return ref("words")
		}
		return textSchema(field)
	case TypeNumber, TypeInteger, TypeBoolean:
		return computable(field)
	case TypeDuration:
		if field.Literal {
			return patterned([]string{"string"}, durationPattern, "Write a duration such as 500ms, 10s or 2m.")
		}
		return patterned([]string{"string"}, durationPattern+"|"+templatePattern, "Write a duration such as 500ms, 10s or 2m.")
	case TypeCondition:
		return node{"type": []string{"string", "boolean"}}
	case TypeItems:
		return node{"type": []string{"string", "array"}}
	case TypeTarget:
		return ref("target")
	case TypeTargetList:
		return node{"if": node{"type": "array"}, "then": node{"items": ref("target")}, "else": ref("target")}
	case TypeTextList:
		return node{"if": node{"type": "array"}, "then": node{"items": textSchema(field)}, "else": textSchema(field)}
	case TypeTextMap:
		schema := patterned([]string{"object", "string"}, wholeTemplatePattern, "Write a map, or one ${{ }}.")
		schema["additionalProperties"] = node{"type": scalarTypes}
		return schema
	case TypeObject:
		return w.form(formOf(field))
	case TypeObjectMap:
		return node{"type": "object", "additionalProperties": w.member(field)}
	case typeObjectList:
		return node{"type": "array", "items": w.member(field)}
	case typeSteps:
		return node{"type": "array", "minItems": 1, "items": ref("step")}
	case TypeAny:
		if !field.mapOnly {
			return anySchema(field)
		}
	case TypeVars, TypeSchema:
	}
	return node{"type": "object"}
}

func anySchema(field *Field) node {
	if field.Required || field.Literal {
		return node{"type": append([]string{"array", "object"}, scalarTypes...)}
	}
	return node{}
}

// textSchema admits numbers and booleans, since their spelling is taken as the text.
func textSchema(field *Field) node {
	switch {
	case field.Choices != nil && field.Literal:
		return node{"type": []string{"string"}, "enum": field.Choices}
	case field.Choices != nil:
		return node{"type": []string{"string"}, "anyOf": []any{node{"enum": field.Choices}, node{"pattern": templatePattern}}}
	case field.Format == formatSelector:
		return node{"type": []string{"string"}}
	}
	return node{"type": scalarTypes}
}

// computable is a number or a boolean, for which one ${{ }} may stand.
func computable(field *Field) node {
	kind := map[Type]string{TypeNumber: "number", TypeInteger: "integer", TypeBoolean: "boolean"}[field.Type]
	schema := node{"type": []string{kind}}
	if !field.Literal {
		wanted := map[Type]string{TypeNumber: "a number", TypeInteger: "a whole number", TypeBoolean: "true or false"}[field.Type]
		schema = patterned([]string{kind, "string"}, wholeTemplatePattern, "Write "+wanted+", or one ${{ }}.")
	}
	if field.Min != nil {
		schema["minimum"] = *field.Min
	}
	return schema
}

// patterned gives editors words to show instead of the pattern.
func patterned(types []string, pattern, message string) node {
	return node{"type": types, "pattern": pattern, "patternErrorMessage": message}
}

// member refers to the definition of the objects in a map or a list, and writes it on first use.
func (w schemaWriter) member(field *Field) node {
	if len(field.Fields) == 0 {
		return w.form(formOf(field))
	}
	name, known := w.shared[&field.Fields[0]]
	if !known {
		name = field.Name
		if w.definitions[name] != nil {
			name += strconv.Itoa(len(w.shared))
		}
		w.shared[&field.Fields[0]], w.definitions[name] = name, true
		w.definitions[name] = w.form(formOf(field))
	}
	return ref(name)
}
