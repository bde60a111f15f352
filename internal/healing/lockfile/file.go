package lockfile

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/spec"
)

// File is a lock as it applies to its flow's present text.
type File struct {
	index   *stepIndex
	entries map[stepID]*Entry
	// stale says that the bytes hold entries for steps that are gone or were edited.
	stale bool
	crlf  bool
}

// Read loads the flow's lock, which need not exist. One that cannot be used gives a fault.BadUsage.
func Read(flow *spec.Flow) (*File, error) { return indexSteps(flow).read() }

func (o *stepIndex) read() (*File, error) {
	content, err := os.ReadFile(o.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.BadUsage("%s: the lock file cannot be read: %w", o.path, safefile.Cause(err)).
			WithHint("make it a readable file, or delete it and the next passing run writes a new one")
	}
	return o.fileFrom(content)
}

func (o *stepIndex) fileFrom(content []byte) (*File, error) {
	doc, err := parse(o.path, content)
	if err != nil {
		return nil, err
	}
	file := &File{index: o, entries: map[stepID]*Entry{}, crlf: bytes.Contains(content, []byte("\r\n"))}
	current := make(map[stepID]bool, len(o.steps))
	for _, id := range o.ids {
		current[id] = true
	}
	for _, entry := range doc.Steps {
		// A clean merge of two branches can hold one step twice. The first wins.
		if id := (stepID{entry.In, entry.Key, entry.Hash}); current[id] && file.entries[id] == nil {
			file.entries[id] = entry
		} else {
			file.stale = true
		}
	}
	return file, nil
}

// Path is where the lock is kept.
func (f *File) Path() string { return f.index.path }

// Steps are those of the flow and of every flow that it uses, each once, in the order of the text.
func (f *File) Steps() []*spec.Step { return f.index.steps }

// Entry is what is known about a step, or nil. Changes to it count inside Update.
func (f *File) Entry(step *spec.Step) *Entry { return f.entries[f.index.ids[step]] }

// Forget drops a step's entry.
func (f *File) Forget(step *spec.Step) { delete(f.entries, f.index.ids[step]) }

// Follow moves the entries to the flow as it was loaded after an edit that added, removed and moved no step.
func (f *File) Follow(edited *spec.Flow) error {
	next := indexSteps(edited)
	if len(next.steps) != len(f.index.steps) {
		return fault.BadUsage("%s changed while it was being edited", edited.File).WithHint("run the command again")
	}
	entries := make(map[stepID]*Entry, len(f.entries))
	for i, step := range f.index.steps {
		if entry := f.Entry(step); entry != nil {
			entries[next.ids[next.steps[i]]] = entry
		}
	}
	f.index, f.entries = next, entries
	return nil
}

// Update reads the flow's lock, lets edit change it and writes it, while no other process does.
func Update(flow *spec.Flow, edit func(*File) error) error {
	_, err := indexSteps(flow).update(func(file *File) (bool, error) { return true, edit(file) })
	return err
}

func (o *stepIndex) update(edit func(*File) (changed bool, err error)) (*File, error) {
	held, err := safefile.Hold(o.path)
	if err != nil {
		return nil, o.unwritable(err)
	}
	defer held.Release()
	file, err := o.read()
	if err != nil {
		return nil, err
	}
	changed, err := edit(file)
	if err != nil || !changed && !file.stale {
		return file, err
	}
	if err := file.write(held); err != nil {
		return nil, o.unwritable(err)
	}
	file.stale = false
	return file, nil
}

func (o *stepIndex) unwritable(err error) error {
	return fault.Broken("%s cannot be written: %w", o.path, safefile.Cause(err)).
		WithHint("make it and its folder writable, or run with --frozen")
}

func (f *File) write(held *safefile.Held) error {
	entries := f.listed()
	if len(entries) == 0 {
		return held.Remove()
	}
	content, err := encode(entries)
	if err != nil {
		return err
	}
	// A lock that cannot be read stops every later run, so none is ever written.
	if _, err := parse(f.Path(), content); err != nil {
		return errors.New("what was learned does not fit its format")
	}
	if f.crlf {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return held.Replace(content)
}

// listed gives the entries that hold anything, in the order of their steps.
func (f *File) listed() []*Entry {
	var entries []*Entry
	for _, step := range f.index.steps {
		entry := f.Entry(step)
		if entry == nil {
			continue
		}
		maps.DeleteFunc(entry.Targets, func(_ string, element *Element) bool { return element.empty() })
		if len(entry.Targets)+len(entry.Goals) > 0 {
			id := f.index.ids[step]
			entry.Step, entry.In, entry.Key, entry.Hash = caption(step), id.in, id.key, id.hash
			entries = append(entries, entry)
		}
	}
	return entries
}
