package spec

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/lang/target"
)

// Schema is the JSON Schema (draft-07) of flows with these verbs, with the descriptions and examples that editors show.
func Schema(verbs []VerbDef) ([]byte, error) {
	g, err := newGrammar(verbs)
	if err != nil {
		return nil, err
	}
	return indented(schemaWriter{grammar: g}.flow())
}

// ProjectSchema is the JSON Schema of rpa.yaml.
func ProjectSchema() ([]byte, error) {
	g, err := newGrammar(nil)
	if err != nil {
		return nil, err
	}
	return indented(schemaWriter{grammar: g}.project())
}

func indented(document node) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document)
	return out.Bytes(), err
}

// node is one object of a schema.
type node = map[string]any

// schemaWriter composes a schema from a grammar.
//
// It avoids oneOf over the verbs, which is slow and makes an editor list every alternative. A step has all verbs
// as properties, and `dependencies` says what may stand beside the one that is there.
type schemaWriter struct {
	grammar     *grammar
	definitions node
	// shared names the definition of each list of fields that is being, or was, written. A list may hold itself.
	shared map[*Field]string
}

func (w schemaWriter) flow() node {
	return w.document(w.grammar.flow, "rpa flow", "A browser workflow for rpa.")
}

func (w schemaWriter) project() node {
	return w.document(w.grammar.project, "rpa project", "Defaults for the flows in this folder and below it.")
}

func (w schemaWriter) document(f form, title, description string) node {
	w.definitions, w.shared = node{}, map[*Field]string{}
	w.defineTargets()
	if f.keyed("steps") != nil {
		w.definitions["step"] = w.step()
	}
	document := w.object(f)
	document["type"] = "object"
	document["patternProperties"] = node{"^x-": annotated(node{}, "Ignored, so that anchors have a home.", "{timeout: 30s}")}
	properties, _ := document["properties"].(node)
	version, _ := properties["version"].(node)
	version["maximum"] = Version
	document["$schema"], document["title"], document["description"] = "http://json-schema.org/draft-07/schema#", title, description
	document["definitions"] = w.definitions
	return document
}

func ref(name string) node { return node{"$ref": "#/definitions/" + name} }

func annotated(schema node, doc, example string) node {
	if schema["$ref"] != nil {
		schema = node{"allOf": []any{schema}} // Draft-07 ignores what stands beside a $ref.
	}
	schema["description"] = doc
	if example != "" {
		var value any
		if yaml.Unmarshal([]byte(example), &value) == nil {
			schema["examples"] = []any{value}
		}
	}
	return schema
}

func (w schemaWriter) defineTargets() {
	keys, onlyOne := node{}, exclusiveLocators()
	onlyOne["name"] = []string{"role"}
	for i, field := range targetFields {
		keys[field.Name] = w.field(&targetFields[i])
	}
	words := w.object(form{fields: regexFields})
	words["type"] = append([]string{"object"}, scalarTypes...)
	w.definitions["words"] = words
	w.definitions["finds"] = anyKeyOf(locatingKeys, "The target does not say what to look for.")
	w.definitions["oneLocator"] = node{"dependencies": onlyOne}
	w.definitions["target"] = node{
		"type": []string{"string", "object"}, "properties": keys, "additionalProperties": false,
		"allOf": []any{ref("finds"), ref("oneLocator")},
	}
}

// exclusiveLocators are the dependencies by which each locating key rules out the others.
func exclusiveLocators() node {
	onlyOne := node{}
	for i, key := range target.LocatorKeys[:len(target.LocatorKeys)-1] {
		onlyOne[key] = forbidding(target.LocatorKeys[i+1:])
	}
	return onlyOne
}

func forbidding(keys []string) node {
	properties := node{}
	for _, key := range keys {
		properties[key] = false
	}
	return node{"properties": properties}
}

// anyKeyOf holds unless the value is a map that lacks all of the keys.
func anyKeyOf(keys []string, message string) node {
	lacksAll := forbidding(keys)
	lacksAll["type"] = "object"
	// Editors cannot attach a message to `not`, so this requires a type that a map can never have.
	return node{"if": lacksAll, "then": node{"type": "string", "errorMessage": message}}
}

func (w schemaWriter) step() node {
	properties, dependencies := node{}, node{}
	var bare []string
	for _, name := range w.grammar.names {
		verb := w.grammar.verbs[name]
		properties[name] = w.verb(verb)
		dependencies[name] = w.besides(verb, properties)
		if verb.form.mayBeEmpty() && !slices.ContainsFunc(verb.Fields, func(field Field) bool { return field.Required }) {
			bare = append(bare, name)
		}
	}
	return node{
		"type": []string{"object", "string"}, "properties": properties, "additionalProperties": false, "dependencies": dependencies,
		"if": node{"type": "object"}, "then": anyKeyOf(w.grammar.names, "The step has no verb."), "else": node{"enum": bare},
	}
}

func (w schemaWriter) verb(verb *verb) node {
	schema := annotated(w.form(verb.form), verb.Summary, "")
	// The example is a whole step, which a hover can show and `examples` cannot.
	schema["markdownDescription"] = verb.Summary + "\n\n```yaml\n" + asListItem(verb.Example) + "\n```"
	var step map[string]any
	_ = yaml.Unmarshal([]byte(verb.Example), &step) // A bare verb is no map, and its value is null.
	schema["examples"] = []any{step[verb.Name]}
	return schema
}

// besides says which keys may stand beside a verb, and adds them to the step's properties.
func (w schemaWriter) besides(verb *verb, properties node) node {
	allowed, own := []string{verb.Name}, node{}
	var fields []Field
	for i, field := range verb.form.besides {
		allowed = append(allowed, field.Name)
		switch {
		case field.Place == Beside && w.grammar.ownerOf(field.Name) != verb.Name:
			// Two verbs have this key, each in its own sense.
			first := w.grammar.verbs[w.grammar.ownerOf(field.Name)]
			properties[field.Name] = node{"anyOf": []any{w.field(findField(first.Fields, field.Name)), w.field(&verb.form.besides[i])}}
			own[field.Name] = w.field(&verb.form.besides[i])
		case properties[field.Name] == nil:
			properties[field.Name] = w.field(&verb.form.besides[i])
		}
		if field.Place == Beside {
			fields = append(fields, field)
		}
	}
	schema := node{"propertyNames": node{"enum": allowed}}
	if len(own) > 0 {
		schema["properties"] = own
	}
	addRelations(schema, fields, nil)
	return schema
}

func asListItem(step string) string { return "- " + strings.ReplaceAll(step, "\n", "\n  ") }
