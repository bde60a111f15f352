package lockfile

import (
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/spec"
)

// stepID names a step for as long as its text stays the same. The zero stepID is no step.
type stepID struct{ in, key, hash string }

// stepIndex lists the steps that a flow's lock may have entries for.
type stepIndex struct {
	path  string
	steps []*spec.Step
	ids   map[*spec.Step]stepID
}

func indexSteps(flow *spec.Flow) *stepIndex {
	o := &stepIndex{path: flow.File + Suffix, ids: map[*spec.Step]stepID{}}
	root := safefile.Abs(filepath.Dir(flow.File))
	walked, listed := map[*spec.Flow]bool{}, map[stepID]bool{}
	var add func(part *spec.Flow, in string)
	add = func(part *spec.Flow, in string) {
		walked[part] = true
		part.Walk(func(step *spec.Step) {
			id := stepID{in, step.Key, step.Hash}
			o.ids[step] = id
			if !listed[id] {
				listed[id] = true
				o.steps = append(o.steps, step)
			}
			if step.Use != nil && !walked[step.Use] {
				add(step.Use, pathFrom(root, step.Use.File))
			}
		})
	}
	add(flow, "")
	return o
}

func pathFrom(root, path string) string {
	if relative, err := filepath.Rel(root, safefile.Abs(path)); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// caption is a step's verb and the words of its targets or task. What the step types is left out.
func caption(step *spec.Step) string {
	words := []string{step.Verb}
	var gather func(value *spec.Value)
	gather = func(value *spec.Value) {
		if value.Kind == spec.KindText {
			words = append(words, strings.Fields(value.Text)...)
		}
		for _, entry := range value.Entries {
			gather(entry.Value)
		}
	}
	for _, field := range []string{"target", "from", "to", "task"} {
		if value := step.Args.Get(field); value != nil {
			gather(value)
		}
	}
	return strings.Join(words, " ")
}
