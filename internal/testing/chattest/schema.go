package chattest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// schemaRules is what a service's constrained decoding accepts.
type schemaRules struct {
	keywords            string
	maxOptional, unions int
}

func (rules schemaRules) check(root Object) error {
	if root["type"] != "object" {
		return errors.New("the schema's root must be an object")
	}
	optional, unions := 0, 0
	var walk func(value any) error
	walk = func(value any) error {
		schema, _ := value.(Object)
		if schema["type"] == nil && schema["anyOf"] == nil && schema["$ref"] == nil {
			return fmt.Errorf("the schema %v has no type", value)
		}
		for key := range schema {
			if !slices.Contains(strings.Fields(rules.keywords), key) {
				return fmt.Errorf("the schema keyword %s is not supported", key)
			}
		}
		inner, _ := schema["anyOf"].([]any)
		if _, several := schema["type"].([]any); several || inner != nil {
			unions++
		}
		if schema["items"] != nil {
			inner = append(inner, schema["items"])
		}
		properties, _ := schema["properties"].(Object)
		required, _ := schema["required"].([]any)
		if strings.Contains(fmt.Sprint(schema["type"]), "object") && schema["additionalProperties"] != false {
			return errors.New("every object must have additionalProperties: false")
		}
		optional += len(properties) - len(required)
		for _, property := range properties {
			inner = append(inner, property)
		}
		for _, next := range inner {
			if err := walk(next); err != nil {
				return err
			}
		}
		return nil
	}
	if err := walk(root); err != nil {
		return err
	}
	if optional > rules.maxOptional || unions > rules.unions {
		return fmt.Errorf("the schema has too many optional properties (%d) or unions (%d)", optional, unions)
	}
	return nil
}
