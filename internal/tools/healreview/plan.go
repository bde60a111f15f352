package healreview

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/spec"
)

// Edit is what accepting its heals would do to one file.
type Edit struct {
	Path string
	// Heals are in the order of the text. Those with a Problem are not in the edit.
	Heals []Heal

	content       []byte
	before, after string
}

// Diff is the edit as a unified diff.
func (e Edit) Diff() string {
	name := filepath.ToSlash(e.Path)
	return udiff.Unified(name, name, e.before, e.after)
}

// Plan works out the edits that would accept the heals, and changes nothing.
func (r *Review) Plan() ([]Edit, error) {
	byFile := map[string][]Heal{}
	for _, flow := range r.flows {
		for _, step := range r.locks[flow].Steps() {
			for _, heal := range r.healsOf(r.locks[flow], step) {
				file := safefile.Real(step.Pos.File)
				byFile[file] = append(byFile[file], heal)
			}
		}
	}
	var edits []Edit
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		edit, err := planFile(byFile[file])
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func (h Heal) place() place { return place{h.Step.Pos.Line, h.Step.Pos.Col, h.Field} }

func planFile(heals []Heal) (Edit, error) {
	e := Edit{Path: heals[0].Step.Pos.File, Heals: distinct(heals)}
	var err error
	if e.content, err = os.ReadFile(e.Path); err == nil {
		e.before, err = encodingOf(e.content).NewDecoder().String(string(e.content))
	}
	if err != nil {
		return Edit{}, fault.BadUsage("%s cannot be read: %w", e.Path, safefile.Cause(err))
	}
	e.after = e.before
	// From the end, so that an edit moves no step that is still to come.
	for i, heal := range slices.Backward(e.Heals) {
		if heal.Problem != "" {
			continue
		}
		if edited, err := splice(e.after, heal.place(), heal.To.Target); err != nil {
			e.Heals[i].Problem = err.Error()
		} else {
			e.after = edited
		}
	}
	return e, nil
}

// distinct sorts heals, keeps one of those that agree, and marks those that do not.
func distinct(heals []Heal) []Heal {
	slices.SortStableFunc(heals, func(a, b Heal) int {
		return cmp.Or(a.Step.Pos.Line-b.Step.Pos.Line, a.Step.Pos.Col-b.Step.Pos.Col, cmp.Compare(a.Field, b.Field),
			cmp.Compare(a.To.String(), b.To.String()))
	})
	heals = slices.CompactFunc(heals, func(a, b Heal) bool { return a.place() == b.place() && reflect.DeepEqual(a.To, b.To) })
	for i := 1; i < len(heals); i++ {
		if heals[i].place() == heals[i-1].place() {
			const problem = "it has several heals that differ; name one flow, or one site with --origin"
			heals[i].Problem, heals[i-1].Problem = problem, problem
		}
	}
	return heals
}

// Write makes the edits, and moves each lock entry to its step's new key. Load must read the files anew.
func (r *Review) Write(edits []Edit, load func(path string) (*spec.Flow, error)) error {
	edited := map[*spec.Flow]*spec.Flow{}
	written, err := writeAll(edits)
	for i := 0; i < len(r.flows) && err == nil; i++ {
		edited[r.flows[i]], err = load(r.flows[i].File)
	}
	if err != nil {
		for _, e := range written {
			_ = replace(e.Path, e.content) // The first error says more than this one could.
		}
		return err
	}
	accepted := map[stepPosition][]Heal{}
	for _, e := range edits {
		for _, heal := range e.Heals {
			if heal.Problem == "" {
				accepted[positionOf(heal.Step)] = append(accepted[positionOf(heal.Step)], heal)
			}
		}
	}
	for _, flow := range r.flows {
		if err := r.follow(flow, edited[flow], accepted); err != nil {
			return err
		}
	}
	return nil
}

func writeAll(edits []Edit) (written []Edit, err error) {
	for _, e := range edits {
		if e.after == e.before {
			continue
		}
		content, err := encodingOf(e.content).NewEncoder().Bytes([]byte(e.after))
		if err == nil {
			err = replace(e.Path, content)
		}
		if err != nil {
			return written, fault.Broken("%s cannot be written: %w", e.Path, safefile.Cause(err)).WithHint("make it and its folder writable")
		}
		written = append(written, e)
	}
	return written, nil
}

func replace(path string, content []byte) error {
	held, err := safefile.Hold(path)
	if err != nil {
		return err
	}
	defer held.Release()
	return held.Replace(content)
}

// follow makes each accepted heal's fingerprint the step's own. An edit also renumbers the keys of identical steps.
func (r *Review) follow(flow, edited *spec.Flow, accepted map[stepPosition][]Heal) error {
	healsAt := map[*spec.Step][]Heal{}
	for _, step := range r.locks[flow].Steps() {
		if heals := accepted[positionOf(step)]; heals != nil {
			healsAt[step] = heals
		}
	}
	if len(healsAt) == 0 {
		return nil
	}
	return lockfile.Update(flow, func(file *lockfile.File) error {
		for step, heals := range healsAt {
			for _, heal := range heals {
				if entry := file.Entry(step); entry != nil && entry.Targets[heal.Field] != nil {
					element := entry.Targets[heal.Field]
					element.Fingerprint = &heal.Fingerprint
					maps.DeleteFunc(element.Heals, func(_ lockfile.Origin, other *lockfile.Heal) bool { return reflect.DeepEqual(other.To, heal.To) })
				}
			}
		}
		return file.Follow(edited)
	})
}
