package lockfile

import (
	"fmt"
	"maps"
	"sync"

	"github.com/rpa/rpa/pkg/spec"
)

// Store is the locks of one run, shared by all of its workers. The zero Store is ready to use.
type Store struct {
	mutex sync.Mutex
	flows map[*spec.Flow]*shared
}

// shared is one flow's lock with what its rows have found and not yet saved.
type shared struct {
	index *stepIndex
	load  func() error

	// saving is held while the file is written. It is separate from mutex, so that reads need not wait.
	saving sync.Mutex
	// unsavable says that a write failed. The run goes on from memory, with one warning.
	unsavable bool

	mutex sync.Mutex
	file  *File
	found map[slot]*Heal
}

// Open starts one job's view of a flow's lock. The file is read the first time only, so opening early
// reports a lock that cannot be used (a fault.BadUsage) before anything runs.
func (s *Store) Open(flow *spec.Flow) (*Changes, error) {
	lock := s.shared(flow)
	if err := lock.load(); err != nil {
		return nil, err
	}
	return &Changes{lock: lock}, nil
}

func (s *Store) shared(flow *spec.Flow) *shared {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.flows[flow] == nil {
		lock := &shared{index: indexSteps(flow)}
		lock.load = sync.OnceValue(func() (err error) {
			lock.file, err = lock.index.read()
			return err
		})
		put(&s.flows, flow, lock)
	}
	return s.flows[flow]
}

// Merge saves what another machine learned: the difference between the lock's bytes that it was sent and
// those that it had after a passing flow. Its error is a warning, as Commit's is.
func (s *Store) Merge(flow *spec.Flow, sent, returned []byte) error {
	changes, err := s.Open(flow)
	if err != nil {
		return err
	}
	before, err := changes.lock.index.fileFrom(sent)
	if err != nil {
		return err
	}
	after, err := changes.lock.index.fileFrom(returned)
	if err != nil {
		return err
	}
	changes.learned = after.updatesSince(before)
	return changes.Commit()
}

func (s *shared) save(learned updates) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mutex.Lock()
	changed := learned.applyTo(s.file) || s.file.stale
	s.file.stale = false
	maps.DeleteFunc(s.found, func(at slot, heal *Heal) bool { return learned.heals[at] == heal })
	s.mutex.Unlock()
	if !changed || s.unsavable {
		return nil
	}
	merged, err := s.index.update(func(file *File) (bool, error) { return learned.applyTo(file), nil })
	if err != nil {
		s.unsavable = true
		return fmt.Errorf("%w, so what this run learned is not kept", err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.file = merged
	return nil
}
