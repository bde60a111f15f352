package spec

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/expr"
)

// link loads the flows that this one names, as its session and in its use and tab steps.
func (w *loading) link(r *reader, flow *Flow, session *Value) *loaded {
	w.chain = append(w.chain, flow.File)
	defer func() { w.chain = w.chain[:len(w.chain)-1] }()
	result := &loaded{flow: flow}
	follow := func(path *Value) *Flow {
		other := w.named(r, path)
		if other.flow == nil {
			result.flow = nil
			return nil
		}
		result.depth = max(result.depth, other.depth+1)
		if result.steps += other.steps; result.steps > maxSteps && result.flow != nil {
			r.report(path.Pos, fmt.Sprintf("with the flows that it uses, the flow has more than %d steps", maxSteps), "repeat steps with for_each or while")
			result.flow = nil
		}
		return other.flow
	}
	if session != nil {
		flow.Session = follow(session)
	}
	flow.Walk(func(step *Step) {
		result.steps++
		if path := step.Args.Get("path"); step.Verb == VerbUse && path != nil {
			if step.Use = follow(path); step.Use != nil {
				r.checkWith(step, path.Text, step.Args.Get("with"))
			}
		}
		if session := step.Args.Get("session"); step.Verb == "tab" && session.Get("flow") != nil {
			if step.Use = follow(session.Get("flow")); step.Use != nil {
				r.checkWith(step, session.Get("flow").Text, session.Get("with"))
			}
		}
	})
	return result
}

// named loads the flow at a path that another one holds.
func (w *loading) named(r *reader, written *Value) *loaded {
	if written.reported {
		return &loaded{}
	}
	path := written.Pos.Resolve(written.Text)
	result := w.seen[path]
	if known, ok := w.shared.Load(path); ok {
		result, _ = known.(*loaded)
	}
	if result == nil {
		if start := slices.IndexFunc(w.chain, func(file string) bool { return safefile.Real(file) == safefile.Real(path) }); start >= 0 {
			circle := strings.Join(append(slices.Clone(w.chain[start:]), path), " -> ")
			r.report(written.Pos, "the flows use each other in a circle: "+filepath.ToSlash(circle), "move what they share into a third flow, or repeat steps with while")
			return &loaded{}
		}
		if result = (&loaded{}); len(w.chain) <= maxUseDepth {
			result = w.read(r, written, path)
		}
	}
	if len(w.chain)+result.depth > maxUseDepth {
		r.report(written.Pos, fmt.Sprintf("flows use each other more than %d deep", maxUseDepth), "use the inner flows from one further out")
		return &loaded{}
	}
	return result
}

func (w *loading) read(r *reader, written *Value, path string) *loaded {
	src, unreadable := w.readSource(path)
	if unreadable != nil && unreadable.Line == 0 && unreadable.Hint == "" {
		r.report(written.Pos, strings.Replace(unreadable.Message, "the file", shorten(filepath.ToSlash(path)), 1), neighbourHint(written.Text, path))
		return &loaded{}
	}
	result := &loaded{}
	if unreadable != nil {
		w.diagnostics = append(w.diagnostics, *unreadable)
	} else {
		result = w.flow(src, false)
	}
	if result.flow != nil {
		first, _ := w.shared.LoadOrStore(path, result)
		result, _ = first.(*loaded)
	}
	w.seen[path] = result
	return result
}

func neighbourHint(written, path string) string {
	files, _ := os.ReadDir(filepath.Dir(path)) // A folder that cannot be read has no suggestions.
	var names []string
	for _, file := range files {
		names = append(names, file.Name())
	}
	for _, tried := range []string{filepath.Base(path), filepath.Base(path) + ".yaml"} {
		if meant := suggest.Closest(tried, names); meant != "" && meant != filepath.Base(path) {
			return "did you mean " + strings.TrimSuffix(written, filepath.Base(path)) + meant + "?"
		}
	}
	return "a path is relative to the file that holds it"
}

// checkWith checks a step's values against the inputs of the flow that it uses.
func (r *reader) checkWith(step *Step, file string, with *Value) {
	if with != nil && with.reported {
		return
	}
	keyOfPath := "flow"
	if step.Verb == VerbUse {
		keyOfPath = VerbUse
	}
	inputs := map[string]Input{}
	var names []string
	for _, input := range step.Use.Inputs {
		inputs[input.Name], names = input, append(names, input.Name)
	}
	given := map[string]bool{}
	for i := 0; with != nil && i < len(with.Entries); i++ {
		entry := &with.Entries[i]
		if input, ok := inputs[entry.Key]; ok {
			given[entry.Key], entry.Value = true, r.argument(entry.Value, input, file)
			continue
		}
		given[suggest.Closest(entry.Key, names)] = true
		r.report(entry.KeyPos, fmt.Sprintf("%s has no input %q", file, shorten(entry.Key)), suggest.Hint(entry.Key, names, "its inputs are"))
	}
	for _, input := range step.Use.Inputs {
		if input.Required && input.Env == "" && !given[input.Name] {
			r.report(step.Pos, fmt.Sprintf("%s needs the input %s", file, input.Name), fmt.Sprintf("add it beside %s, as in with: {%s: ...}", keyOfPath, input.Name))
		}
	}
}

// argument keeps the spelling of a value for a string input.
func (r *reader) argument(v *Value, input Input, file string) *Value {
	if v.reported || v.Kind == KindText && expr.IsTemplate(v.Text) {
		return v
	}
	if typed := asInput(v, input.Type); typed != nil {
		return typed
	}
	r.report(v.Pos, fmt.Sprintf("the input %s of %s is of type %s, and this is %s", input.Name, file, input.Type, describe(v)), "")
	return v
}
