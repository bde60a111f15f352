package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

var (
	// reference is ${name}, ${name.key} or ${name[0]}.
	reference     = lazy.Regexp(`\$\{([^{}]+)\}`)
	memberPath    = lazy.Regexp(`^([^.\[]+)((?:\.\w+|\[\d+\])+)$`)
	dottedIndex   = lazy.Regexp(`\.(\d+)\b`)
	notInVariable = lazy.Regexp(`[^A-Za-z0-9_]+`)
	returnsText   = lazy.Regexp(`^\s*return\s*(?:"([^"\\]*)"|'([^'\\]*)')\s*;?\s*$`)
)

// storesInto is the variable that a command sets, or nothing.
func (c sideCommand) storesInto() string {
	switch {
	case c.Command == "storeTitle":
		// Selenium IDE 3 has the name in the value, and 4 in the target.
		return strings.TrimSpace(cmp.Or(c.Value, c.Target))
	case c.Command == "storeWindowHandle":
	case strings.HasPrefix(c.Command, "store"), strings.HasPrefix(c.Command, "execute"), c.Command == "forEach":
		return strings.TrimSpace(c.Value)
	}
	return ""
}

// storedText is the text that a command stores, where it is written out.
func (c sideCommand) storedText() (string, bool) {
	if returned := returnsText().FindStringSubmatch(c.Target); returned != nil && c.Command == "executeScript" && !strings.Contains(c.Target, "${") {
		return returned[1] + returned[2], true
	}
	return unescape(c.Target), c.Command == "store"
}

// findVariablesAndPasswords reads the whole project, since one test may store what another types.
func (s *sideImport) findVariablesAndPasswords() {
	s.variables = map[string]string{}
	var all []sideCommand
	for _, test := range s.Tests {
		all = append(all, test.Commands...)
	}
	for _, command := range all {
		if name := command.storesInto(); name != "" && command.isEnabled() && s.variables[name] == "" {
			own := notInVariable().ReplaceAllString(name, "_")
			if own[0] <= '9' {
				own = "_" + own
			}
			s.variables[name] = s.ownVariable(own)
		}
	}
	s.addPassword(addressPassword(s.URL))
	typedVariables := ""
	for i, command := range all {
		if command.Command == "open" {
			s.addPassword(addressPassword(command.Target))
		} else if slices.Contains([]string{"type", "sendKeys"}, strings.TrimPrefix(command.Command, "//")) && s.element(command, true, flowfile.Literal).isPassword() {
			typedVariables += command.Value
			s.addPasswordParts(command)
		} else if _, answers := answerOf(command); answers && i > 0 && all[i-1].Command == "assertPrompt" && namesPassword(all[i-1].Target) {
			s.addPassword(unescape(command.Target))
		}
	}
	for _, command := range all {
		name := command.storesInto()
		isPassword := name != "" && (namesPassword(name) || strings.Contains(typedVariables, "${"+name+"}"))
		if text, written := command.storedText(); written && isPassword && len(s.references(text)) == 0 {
			s.addPassword(text)
		} else if value := any(nil); command.Command == "storeJson" && json.Unmarshal([]byte(command.Target), &value) == nil {
			s.addPasswordsIn(value, isPassword)
		}
	}
}

// addPasswordParts takes the texts between the keys and the variables that a command types.
func (s *sideImport) addPasswordParts(command sideCommand) {
	pieces := []string{unescape(command.Value)}
	if strings.HasSuffix(command.Command, "sendKeys") {
		pieces = keyCode().Split(modifierChord().ReplaceAllString(pieces[0], "$1"), -1)
	}
	for _, piece := range pieces {
		from := 0
		for _, at := range s.references(piece) {
			s.addPassword(piece[from:at[0]])
			from = at[1]
		}
		s.addPassword(piece[from:])
	}
}

func (s *sideImport) addPasswordsIn(value any, isPassword bool) {
	switch value := value.(type) {
	case string:
		if isPassword {
			s.addPassword(value)
		}
	case []any:
		for _, item := range value {
			s.addPasswordsIn(item, isPassword)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.addPasswordsIn(value[key], namesPassword(key))
		}
	}
}

// ownVariable gives a name in vars that none of the project's variables has.
func (s *sideImport) ownVariable(wanted string) string {
	return unusedName(wanted, "_", slices.Collect(maps.Values(s.variables)))
}

// resolve gives the name in vars for what stands between ${ and }, and the members that follow it.
func (s *sideImport) resolve(written string) (name, members string) {
	if path := memberPath().FindStringSubmatch(written); path != nil && s.variables[written] == "" {
		return s.variables[path[1]], dottedIndex().ReplaceAllString(path[2], "[$1]")
	}
	return s.variables[written], ""
}

// references are the places of the variables in a text. As in Selenium IDE, one that nothing stores is just text.
func (s *sideImport) references(text string) [][]int {
	return slices.DeleteFunc(reference().FindAllStringSubmatchIndex(text, -1), func(at []int) bool {
		name, _ := s.resolve(text[at[2]:at[3]])
		return name == ""
	})
}

// variable gives the expression that reads a variable.
func (d *sideDraft) variable(written string) (string, bool) {
	name, members := d.side.resolve(written)
	if name != "" {
		d.read = append(d.read, name)
	}
	return "vars." + name + members, name != ""
}

// substitute rewrites the variables in a text with variable, and what stands between them with plain.
func (d *sideDraft) substitute(text string, plain, variable func(string) string) string {
	written, from := "", 0
	for _, at := range d.side.references(text) {
		expression, _ := d.variable(text[at[2]:at[3]])
		written += plain(text[from:at[0]]) + variable(expression)
		from = at[1]
	}
	return written + plain(text[from:])
}

func filledIn(expression string) string {
	if list, counted := strings.CutSuffix(expression, ".length"); counted && list != "vars" {
		expression = "len(" + list + ")"
	}
	return "${{ " + expression + " }}"
}

// unescape reads an argument as Selenium IDE does before it fills in variables.
func unescape(text string) string {
	text = strings.ReplaceAll(strings.TrimSpace(text), `\\`, `\`)
	return strings.NewReplacer(`\r`, "\r", `\n`, "\n", "${nbsp}", "\u00a0").Replace(text)
}

// template is the template for a command's argument, and filled that for a text that is unescaped already.
func (d *sideDraft) template(argument string) string { return d.filled(unescape(argument)) }

func (d *sideDraft) filled(text string) string { return d.substitute(text, d.literal, filledIn) }

func (d *sideDraft) value(argument string) string { return flowfile.Scalar(d.template(argument)) }

// script adds a step for JavaScript that wrap makes a function of. Variables go in as its argument.
func (d *sideDraft) script(code, into string, wrap func(parameter, code string) string) error {
	switch {
	case strings.TrimSpace(code) == "":
		return errors.New("it has no script")
	case len(d.frames) > 0:
		return errScriptInFrame
	}
	readBefore, asIs := len(d.read), func(text string) string { return text }
	code = d.substitute(strings.TrimSpace(code), asIs, asIs)
	var args []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.read[readBefore:]))) {
		args = append(args, flowfile.Scalar(name)+": "+flowfile.Scalar(filledIn("vars."+name)))
	}
	step := flowfile.Step{Line: "script: " + flowfile.Scalar(wrap("()", code))}
	if len(args) > 0 {
		step.Line = "script: {run: " + flowfile.Scalar(wrap("vars", code)) + ", args: {" + strings.Join(args, ", ") + "}}"
	}
	if into != "" {
		step.Keys = []string{"as: " + flowfile.Scalar(into)}
	}
	return d.add(step)
}

// yaml writes a value of storeJson on one line.
func (d *sideDraft) yaml(value any) string {
	var members []string
	switch value := value.(type) {
	case string:
		return flowfile.Scalar(d.filled(value))
	case []any:
		for _, item := range value {
			members = append(members, d.yaml(item))
		}
		return "[" + strings.Join(members, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			members = append(members, flowfile.Scalar(key)+": "+d.yaml(value[key]))
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	return jsonvalue.JSON(value)
}
