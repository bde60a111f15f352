package lockfile

import "github.com/rpa/rpa/pkg/spec"

// Unsaved is the lock of steps that are in no file yet. It knows nothing, and is never committed: see Adopt.
func Unsaved(flow *spec.Flow) *Changes {
	index := indexSteps(flow)
	return &Changes{lock: &shared{index: index, file: &File{index: index, entries: map[stepID]*Entry{}}}}
}

// Adopt takes the fingerprints that other jobs have learned, for the steps of this flow that have the same text.
// Where a text occurs several times, the first goes to the first, and so on. If their counts differ, none can be told apart, and none is taken.
func (c *Changes) Adopt(others []*Changes) {
	type occurrence struct {
		in *Changes
		id stepID
	}
	theirs, ours := map[string][]occurrence{}, map[string][]*spec.Step{}
	for _, other := range others {
		for _, step := range other.lock.index.steps {
			theirs[step.Hash] = append(theirs[step.Hash], occurrence{other, other.lock.index.ids[step]})
		}
	}
	for _, step := range c.lock.index.steps {
		ours[step.Hash] = append(ours[step.Hash], step)
	}
	for hash, steps := range ours {
		if len(steps) != len(theirs[hash]) {
			continue
		}
		for i, from := range theirs[hash] {
			for at, taken := range from.in.learned.fingerprints {
				if at.step == from.id {
					c.SetFingerprint(steps[i], at.field, *taken)
				}
			}
		}
	}
}
