package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
)

// grammar is the language with one set of verbs.
type grammar struct {
	verbs map[string]*verb
	// names are the verbs in the order of their definitions.
	names []string
	// besideKeys are all that may stand beside some verb.
	besideKeys    map[string]bool
	flow, project form
	settings      []Field
}

type verb struct {
	VerbDef
	form form
}

var verbName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func newGrammar(defs []VerbDef) (*grammar, error) {
	g := &grammar{
		verbs: map[string]*verb{}, besideKeys: map[string]bool{}, settings: settingFields(),
		flow:    form{name: "a flow", fields: flowFields(), example: "steps: [{goto: /login}]"},
		project: form{name: safefile.ProjectFile, fields: projectFields(), example: "base_url: https://portal.example.com"},
	}
	common := stepFields()
	for _, def := range slices.Concat(defs, BlockDefs()) {
		if def.Replaceable && nameIsTaken(def.Name, defs) {
			continue
		}
		if err := checkDef(def, common); err != nil {
			return nil, fmt.Errorf("the verb %q %w", def.Name, err)
		}
		if g.verbs[def.Name] != nil {
			return nil, fmt.Errorf("the verb %q is defined twice", def.Name)
		}
		// A program's own verb or field of this name is older than the key.
		if response := ResponseField(); def.Acts && findField(def.Fields, response.Name) == nil && !nameIsTaken(response.Name, defs) {
			g.add(def, append(slices.Clip(common), response))
		} else {
			g.add(def, common)
		}
	}
	for _, name := range g.names {
		if g.besideKeys[name] {
			return nil, fmt.Errorf("the verb %q has the name of a key that stands beside verbs", name)
		}
	}
	return g, nil
}

// nameIsTaken reports whether a verb that is not replaceable has this name, or has a key of this name beside it.
func nameIsTaken(name string, defs []VerbDef) bool {
	return slices.ContainsFunc(defs, func(def VerbDef) bool {
		field := findField(def.Fields, name)
		return !def.Replaceable && (def.Name == name || field != nil && field.Place == Beside)
	})
}

func (g *grammar) add(def VerbDef, common []Field) {
	f := form{name: def.Name, fields: def.Fields, short: def.Short, oneOf: def.OneOf, besides: slices.Clone(common)}
	if line, _, _ := strings.Cut(def.Example, "\n"); strings.HasPrefix(line, def.Name+": ") {
		f.example = line
	}
	for _, field := range def.Fields {
		if field.Place == Beside {
			f.besides = append(f.besides, field)
		}
	}
	for _, field := range f.besides {
		g.besideKeys[field.Name] = true
	}
	g.verbs[def.Name], g.names = &verb{VerbDef: def, form: f}, append(g.names, def.Name)
}

// checkDef finds the mistakes of a verb's author that would otherwise show only when a flow uses the verb.
func checkDef(def VerbDef, common []Field) error {
	if !verbName.MatchString(def.Name) {
		return fmt.Errorf("needs a name that matches %s", verbName)
	}
	for _, name := range append([]string{def.Short}, def.OneOf...) {
		if name != "" && findField(def.Fields, name) == nil {
			return fmt.Errorf("names the field %q, which it does not have", name)
		}
	}
	for i, field := range def.Fields {
		switch {
		case findField(def.Fields[:i], field.Name) != nil:
			return fmt.Errorf("has the field %q twice", field.Name)
		case field.Place == Beside && findField(common, field.Name) != nil:
			return fmt.Errorf("has the field %q, which stands beside every verb already", field.Name)
		case field.Place == Inline && field.Type != TypeTarget:
			return fmt.Errorf("has the inline field %q, which is no target", field.Name)
		}
	}
	return nil
}

// ownerOf names a verb beside which a key may stand, or gives "".
func (g *grammar) ownerOf(key string) string {
	for _, name := range g.names {
		if findField(g.verbs[name].form.besides, key) != nil {
			return name
		}
	}
	return ""
}
