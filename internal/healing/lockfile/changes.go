package lockfile

import (
	"strings"

	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/pkg/spec"
)

// Changes is one job's view of its flow's lock: what was saved, and what the job has learned since.
// It belongs to one goroutine. A nil Changes knows nothing and learns nothing, and so does any Changes
// about a step that is not in the flow's text, such as a goal's saved step.
type Changes struct {
	lock    *shared
	learned updates
}

// Known is what the lock holds for one target on one origin. It must not be changed.
type Known struct {
	Fingerprint *fingerprint.Fingerprint
	Heal        *Heal
	Rejected    []Locator
}

// Holds reports whether the lock can have an entry for the step.
func (c *Changes) Holds(step *spec.Step) bool {
	return c != nil && c.lock.index.ids[step] != stepID{}
}

// Flow is the path of the flow whose lock this is.
func (c *Changes) Flow() string { return strings.TrimSuffix(c.lock.index.path, Suffix) }

// Known looks up a step's target by its field. The heal may be one that another row has only just found.
func (c *Changes) Known(step *spec.Step, field string, origin Origin) Known {
	if !c.Holds(step) {
		return Known{}
	}
	id := c.lock.index.ids[step]
	c.lock.mutex.Lock()
	defer c.lock.mutex.Unlock()
	var known Known
	if entry := c.lock.file.entries[id]; entry != nil && entry.Targets[field] != nil {
		saved := entry.Targets[field]
		known = Known{saved.Fingerprint, saved.Heals[origin], saved.Rejected}
	}
	if taken := c.learned.fingerprints[slot{id, field, ""}]; improves(taken, known.Fingerprint) {
		known.Fingerprint = taken
	}
	if found := c.lock.found[slot{id, field, origin}]; found != nil {
		known.Heal = found
	}
	return known
}

// SetFingerprint notes what the author's locator found. A target keeps its first fingerprint, unless an earlier release took it.
func (c *Changes) SetFingerprint(step *spec.Step, field string, taken fingerprint.Fingerprint) {
	if c.Holds(step) && improves(&taken, c.Known(step, field, "").Fingerprint) {
		put(&c.learned.fingerprints, slot{c.lock.index.ids[step], field, ""}, &taken)
	}
}

// SetHeal notes a new heal, which serves the flow's other rows at once.
func (c *Changes) SetHeal(step *spec.Step, field string, origin Origin, heal *Heal) {
	if !c.Holds(step) {
		return
	}
	at := slot{c.lock.index.ids[step], field, origin}
	put(&c.learned.heals, at, heal)
	c.lock.mutex.Lock()
	defer c.lock.mutex.Unlock()
	put(&c.lock.found, at, heal)
}

// UseHeal notes that a heal from Known was used. One that no passing row has saved yet is saved if this row passes.
func (c *Changes) UseHeal(step *spec.Step, field string, origin Origin, heal *Heal) {
	if !c.Holds(step) {
		return
	}
	at := slot{c.lock.index.ids[step], field, origin}
	c.lock.mutex.Lock()
	defer c.lock.mutex.Unlock()
	if c.lock.found[at] == heal {
		put(&c.learned.heals, at, heal)
	}
}

// Goal is the saved steps of a goal that began on this origin, or nil.
func (c *Changes) Goal(step *spec.Step, origin Origin) *Goal {
	if !c.Holds(step) {
		return nil
	}
	id := c.lock.index.ids[step]
	if goal, ok := c.learned.goals[slot{id, "", origin}]; ok {
		return goal
	}
	c.lock.mutex.Lock()
	defer c.lock.mutex.Unlock()
	if entry := c.lock.file.entries[id]; entry != nil {
		return entry.Goals[origin]
	}
	return nil
}

// SetGoal replaces a goal's saved steps, or with nil drops them. Other rows get them once this one has passed.
func (c *Changes) SetGoal(step *spec.Step, origin Origin, goal *Goal) {
	if c.Holds(step) {
		put(&c.learned.goals, slot{c.lock.index.ids[step], "", origin}, goal)
	}
}

// Commit saves what the job learned, merged with what other processes saved meanwhile, and drops the entries of
// steps that are gone. Call it only after a passing flow, and never under --frozen. With nothing new it touches no
// file. Its error is a warning, and comes once for a flow: the run goes on with what it holds in memory.
func (c *Changes) Commit() error {
	if c == nil {
		return nil
	}
	return c.lock.save(c.learned)
}
