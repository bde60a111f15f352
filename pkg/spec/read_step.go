package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/suggest"
)

func (r *reader) steps(v *Value, name string) *Value {
	if v.Kind != KindList {
		r.vars = nil
		r.reportSchemaError(v.Pos, fmt.Sprintf("%s must be a list, not %s", name, describe(v)), `start each step with a dash and a space, as in "- goto: /"`)
		return invalid(v)
	}
	if len(v.Items) == 0 {
		r.reportSchemaError(v.Pos, name+" is empty", "give it at least one step")
	}
	long := v.emptied(KindList)
	for _, item := range v.Items {
		if step := r.step(item); step != nil {
			long.steps = append(long.steps, step)
		}
	}
	return long
}

// step gives nil for what has no verb.
func (r *reader) step(v *Value) *Step {
	entries := v.Entries
	switch {
	case v.reported:
		return nil
	case v.Kind == KindText:
		entries = r.bareVerb(v)
	case v.Kind != KindMap:
		hint := `write a verb and its value, as in "- goto: /"`
		if v.Kind == KindList {
			r.vars, hint = nil, `to run a list of steps here, write "- steps:" before it`
		}
		r.reportSchemaError(v.Pos, "a step is a verb with its value, not "+describe(v), hint)
		return nil
	}
	if v.Kind == KindText && entries == nil {
		return nil
	}
	verb, written := r.findVerb(v, entries)
	if verb == nil {
		r.vars = nil
		return nil
	}
	step := r.readVerb(verb, written, entries)
	if v.Kind == KindText {
		step.Written = nil
	}
	return step
}

var verbAndRest = regexp.MustCompile(`^(\w+)(?::|\s+)(.+)`)

// bareVerb reads "- back" as "- back:".
func (r *reader) bareVerb(v *Value) []Entry {
	if match := verbAndRest.FindStringSubmatch(v.Text); match != nil && r.grammar.verbs[match[1]] != nil {
		r.reportSchemaError(v.Pos, match[1]+" needs a colon and a space before its value", fmt.Sprintf("write %s: %s", match[1], shorten(match[2])))
		return nil
	}
	if strings.Contains(v.Text, " ") {
		r.reportSchemaError(v.Pos, "a step starts with a verb, and these are only words", "for a task in words, write goal: "+shorten(v.Text))
		return nil
	}
	return []Entry{{Key: v.Text, KeyPos: v.Pos, Value: v.emptied(KindNull)}}
}

// verbAliases map other tools' names to ours, for a verb.
var verbAliases = map[string]string{
	"navigate": "goto", "open": "goto", "visit": "goto", "sleep": "wait", "wait_for": "wait", "expect": "assert",
	"input": "fill", "enter": "fill", "tap": "click", "dblclick": "click", "select_option": "select", "evaluate": "script",
	"run": "script", "js": "script", "print": "log", "echo": "log", "refresh": "reload", "uses": "use", "include": "use", "then": "steps", "do": "steps",
}

func (r *reader) findVerb(v *Value, entries []Entry) (*verb, *Entry) {
	var unknown *Entry
	for i, entry := range entries {
		if found := r.grammar.verbs[entry.Key]; found != nil {
			return found, &entries[i]
		}
		if unknown == nil && !r.grammar.besideKeys[entry.Key] && entry.Key != "name" {
			unknown = &entries[i]
		}
	}
	if unknown == nil || r.tooManyErrors() {
		r.reportSchemaError(v.Pos, "the step has no verb", "if these keys belong to the step above, remove their dash")
		return nil, nil
	}
	meant := verbAliases[unknown.Key]
	if r.grammar.verbs[meant] == nil {
		meant = suggest.Closest(unknown.Key, r.grammar.names)
	}
	hint := "did you mean " + meant + "?"
	if meant == "" {
		hint = "the verbs are " + suggest.List(r.grammar.names, "and")
	}
	r.reportSchemaError(unknown.KeyPos, fmt.Sprintf("unknown verb %q", shorten(unknown.Key)), hint)
	// The value may be in another tool's form too, so only a block, whose steps have mistakes of their own, is read on.
	if meant != VerbSteps {
		return nil, nil
	}
	return r.grammar.verbs[meant], unknown
}

func (r *reader) readVerb(verb *verb, written *Entry, entries []Entry) *Step {
	besides, misplaced := r.besides(verb, written, entries)
	step := &Step{Pos: written.KeyPos, Verb: verb.Name, Written: written.Value, Options: written.Value.emptied(KindMap)}
	loops := verb.Name == VerbSteps && (besides.Get("for_each") != nil || besides.Get("while") != nil || besides.reported)
	value := written.Value
	if misplaced {
		value = invalid(value)
	}
	r.inLoop(loops, func() { step.Args = r.object(value, verb.form, written.KeyPos) })
	for i, entry := range besides.Entries {
		field := findField(verb.form.besides, entry.Key)
		r.neighbours(&besides.Entries[i], field, besides, true)
		r.inLoop(entry.Key == "while", func() { step.set(field, entry.KeyPos, r.field(entry.Value, field, form{}, entry.KeyPos)) })
	}
	for _, field := range verb.Fields {
		if field.Place == Beside && field.Required && besides.Get(field.Name) == nil && !besides.reported {
			r.reportSchemaError(step.Pos, fmt.Sprintf("%s needs the key %s beside it", verb.Name, field.Name), exampleHint(field.Name+": "+field.Example))
		}
	}
	if verb.Name == VerbSteps {
		step.Steps, step.Else = step.Args.takeSteps("steps"), step.Args.takeSteps("else")
	}
	r.checkStep(step, verb, besides)
	return step
}

func (r *reader) inLoop(loops bool, read func()) {
	if loops {
		r.loops++
		defer func() { r.loops-- }()
	}
	read()
}

func (v *Value) takeSteps(key string) []*Step {
	list := v.Get(key)
	if list == nil {
		return nil
	}
	v.Entries = slices.DeleteFunc(v.Entries, func(entry Entry) bool { return entry.Key == key })
	return list.steps
}

// besides gives the keys beside the verb that belong there. Misplaced is true where one of the verb's own stood among them.
func (r *reader) besides(verb *verb, written *Entry, entries []Entry) (known *Value, misplaced bool) {
	known = &Value{Kind: KindMap}
	for _, entry := range entries {
		switch {
		case entry.Key == written.Key:
		case findField(verb.form.besides, entry.Key) != nil:
			known.Entries = append(known.Entries, entry)
		case r.tooManyErrors():
		case slices.Contains(verb.form.keys(), entry.Key):
			if !misplaced {
				r.reportSchemaError(entry.KeyPos, fmt.Sprintf("%s belongs inside %s, not beside it", entry.Key, verb.Name), insideHint(entry.Key, verb))
			}
			misplaced = true
		default:
			r.unknownBeside(entry, verb, written)
			known.reported = true
		}
	}
	return known, misplaced
}

func insideHint(key string, verb *verb) string {
	hint := fmt.Sprintf("indent it further than %s, or write them in braces: %s", verb.Name, verb.form.example)
	if key == "name" {
		return "words for people go in description; for a role's name, " + hint
	}
	return hint
}

func (r *reader) unknownBeside(entry Entry, verb *verb, written *Entry) {
	if r.grammar.verbs[entry.Key] != nil {
		r.vars = nil
		r.reportSchemaError(entry.KeyPos, fmt.Sprintf("a step has one verb, but %s follows %s on line %d", entry.Key, verb.Name, written.KeyPos.Line),
			fmt.Sprintf("start a new step with a dash: - %s: ...", entry.Key))
		return
	}
	if owner := r.grammar.ownerOf(entry.Key); owner != "" {
		hint := "remove it"
		if entry.Key == "response" && findField(r.grammar.verbs[owner].Fields, entry.Key) == nil {
			owner, hint = "a verb that acts", "put it beside the click, goto or other action that sends the request"
		} else if owner == VerbSteps {
			hint = fmt.Sprintf("put %s into a block: %s: ..., with steps: below it", verb.Name, entry.Key)
		}
		r.reportSchemaError(entry.KeyPos, fmt.Sprintf("%s stands only beside %s", entry.Key, owner), hint)
		return
	}
	var keys []string
	for _, field := range verb.form.besides {
		keys = append(keys, field.Name)
	}
	hint := suggest.Hint(entry.Key, keys, "beside it may stand")
	if meant := map[string]string{"name": "description", "when": "if", "register": "as", "retries": "retry"}[entry.Key]; meant != "" {
		hint = "did you mean " + meant + "?"
	}
	if entry.Value.Kind == KindText {
		r.declare(entry.Value.Text) // It may be a misspelt as.
	}
	r.reportSchemaError(entry.KeyPos, fmt.Sprintf("unknown key %q beside %s", shorten(entry.Key), verb.Name), hint)
}

// set stores a key that is written beside the verb.
func (s *Step) set(field *Field, at Pos, v *Value) {
	if field.Place == Beside {
		s.Args.add(field.Name, at, v)
		return
	}
	switch field.Name {
	case "id":
		s.ID, s.idPos = v.Text, v.Pos
	case "description":
		s.Description = v.Text
	case "if":
		s.If = v
	case "until":
		s.Until = v
	case "response":
		s.Response = v
	case "as":
		s.As = v.Text
	case "fallback":
		s.Fallback = v.Text
	case "once":
		s.Once, s.Repeatable = v.typed == true, v.typed == false
	default:
		s.Options.add(field.Name, at, v)
	}
}

// checkStep looks for keys that have no effect where they stand.
func (r *reader) checkStep(step *Step, verb *verb, besides *Value) {
	if as := besides.entry("as"); as != nil {
		r.declare(as.Value.Text)
		switch {
		case verb.Result != "" || step.Response != nil || besides.Get("for_each") != nil || besides.reported:
		case verb.Name == VerbSteps:
			r.report(as.KeyPos, "as has no meaning without for_each", "add for_each, or remove as")
		default:
			r.report(as.KeyPos, verb.Name+" gives no result for as to store", "remove as; to read something from the page, use extract")
		}
	}
	if optional := besides.entry("optional"); optional != nil && !step.Args.reported && !hasTarget(step, verb) {
		r.report(optional.KeyPos, "optional skips a step whose target is absent, and this step has no target", "use if to skip it, or continue_on_error to go on after its failure")
	}
	if verb.Name == VerbBreak && r.loops == 0 {
		r.report(step.Pos, "break stands outside any loop", "put it among the steps of a for_each or a while; skip ends a flow early")
	}
}

func hasTarget(step *Step, verb *verb) bool {
	return slices.ContainsFunc(verb.Fields, func(field Field) bool { return field.Type == TypeTarget && step.Args.Get(field.Name) != nil })
}
