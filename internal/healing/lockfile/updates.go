package lockfile

import (
	"bytes"

	"gopkg.in/yaml.v3"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

// slot is a place in a lock. A fingerprint has no origin, and a goal no field.
type slot struct {
	step   stepID
	field  string
	origin Origin
}

// lessons are changes that can be made to any version of a lock, which is how parallel runs merge.
type lessons struct {
	fingerprints map[slot]*fingerprint.Fingerprint
	heals        map[slot]*Heal
	// A nil goal drops the recording.
	goals map[slot]*Goal
}

// teach reports whether the file lacked any of the lessons.
func (l lessons) teach(file *File) (changed bool) {
	for at, taken := range l.fingerprints {
		if element := file.entry(at.step).element(at.field); element.Fingerprint == nil {
			element.Fingerprint, changed = taken, true
		}
	}
	for at, heal := range l.heals {
		element := file.entry(at.step).element(at.field)
		if !element.Rejects(heal.To) && !alike(element.Heals[at.origin], heal) {
			put(&element.Heals, at.origin, heal)
			changed = true
		}
	}
	for at, goal := range l.goals {
		entry := file.entry(at.step)
		if alike(entry.Goals[at.origin], goal) {
			continue
		}
		changed = true
		if goal == nil {
			delete(entry.Goals, at.origin)
		} else {
			put(&entry.Goals, at.origin, goal)
		}
	}
	return changed
}

func (f *File) entry(id stepID) *Entry {
	if f.entries[id] == nil {
		f.entries[id] = &Entry{}
	}
	return f.entries[id]
}

// alike compares values as they would be written.
func alike[T any](a, b *T) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	one, _ := yaml.Marshal(a) // What cannot be written is reported when it is.
	other, _ := yaml.Marshal(b)
	return bytes.Equal(one, other)
}

// beyond gives what this file has learned since it was the earlier one.
func (f *File) beyond(earlier *File) lessons {
	var learned lessons
	for id, entry := range f.entries {
		was := earlier.entry(id)
		for field, element := range entry.Targets {
			if element.Fingerprint != nil && was.element(field).Fingerprint == nil {
				put(&learned.fingerprints, slot{id, field, ""}, element.Fingerprint)
			}
			for origin, heal := range element.Heals {
				if !alike(heal, was.element(field).Heals[origin]) {
					put(&learned.heals, slot{id, field, origin}, heal)
				}
			}
		}
		for origin, goal := range entry.Goals {
			if !alike(goal, was.Goals[origin]) {
				put(&learned.goals, slot{id, "", origin}, goal)
			}
		}
	}
	for id, was := range earlier.entries {
		for origin := range was.Goals {
			if f.entry(id).Goals[origin] == nil {
				put(&learned.goals, slot{id, "", origin}, nil)
			}
		}
	}
	return learned
}
