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

// updates are changes that can be made to any version of a lock, which is how parallel runs merge.
type updates struct {
	fingerprints map[slot]*fingerprint.Fingerprint
	heals        map[slot]*Heal
	// A nil goal drops its saved steps.
	goals map[slot]*Goal
}

// applyTo reports whether the file changed.
func (u updates) applyTo(file *File) (changed bool) {
	for at, taken := range u.fingerprints {
		if element := file.entry(at.step).element(at.field); improves(taken, element.Fingerprint) {
			element.Fingerprint, changed = taken, true
		}
	}
	for at, heal := range u.heals {
		element := file.entry(at.step).element(at.field)
		if !element.Rejects(heal.To) && !equalAsYAML(element.Heals[at.origin], heal) {
			put(&element.Heals, at.origin, heal)
			changed = true
		}
	}
	for at, goal := range u.goals {
		entry := file.entry(at.step)
		if equalAsYAML(entry.Goals[at.origin], goal) {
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

// improves reports whether a fingerprint should replace the saved one. Either may be nil.
func improves(taken, saved *fingerprint.Fingerprint) bool {
	return taken != nil && (saved == nil || saved.Outdated() && !taken.Outdated())
}

func (f *File) entry(id stepID) *Entry {
	if f.entries[id] == nil {
		f.entries[id] = &Entry{}
	}
	return f.entries[id]
}

// equalAsYAML compares values as they would be written.
func equalAsYAML[T any](a, b *T) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	one, _ := yaml.Marshal(a) // What cannot be written is reported when it is.
	other, _ := yaml.Marshal(b)
	return bytes.Equal(one, other)
}

// updatesSince returns what this file has that an earlier copy lacked.
func (f *File) updatesSince(earlier *File) updates {
	var learned updates
	for id, entry := range f.entries {
		was := earlier.entry(id)
		for field, element := range entry.Targets {
			if improves(element.Fingerprint, was.element(field).Fingerprint) {
				put(&learned.fingerprints, slot{id, field, ""}, element.Fingerprint)
			}
			for origin, heal := range element.Heals {
				if !equalAsYAML(heal, was.element(field).Heals[origin]) {
					put(&learned.heals, slot{id, field, origin}, heal)
				}
			}
		}
		for origin, goal := range entry.Goals {
			if !equalAsYAML(goal, was.Goals[origin]) {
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
