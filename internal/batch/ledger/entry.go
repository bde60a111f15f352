package ledger

import "time"

// State is what is known of a row in one run.
type State uint8

const (
	// Unsent was never sent, was refused by the site, or is to be sent again.
	Unsent State = iota
	// Sent may have taken effect, and is in doubt until a later entry says more.
	Sent
	// OnCluster was handed to a cluster, which knows how it went.
	OnCluster
	// Done passed, or was marked as done.
	Done
)

// stateNames are the states as the log spells them.
var stateNames = [...]string{Unsent: "unsent", Sent: "sent", OnCluster: "cluster", Done: "done"}

// Unsettled reports whether nobody knows yet if the row went through.
func (s State) Unsettled() bool { return s == Sent || s == OnCluster }

// Entry is one line of the log, without its Details.
type Entry struct {
	// Row identifies the row, and Inputs is a hash of its values. Each has 24 characters.
	Row, Inputs string
	// Run is when the run began, to the millisecond.
	Run   time.Time
	State State
	span
}

// Details are what reports show of an entry. They are read from the disk only when asked for.
type Details struct {
	// Name is what a person types for the row.
	Name string    `json:"name"`
	At   time.Time `json:"at"`
	// Attempt is the job's ID on a cluster.
	Attempt    string         `json:"attempt,omitempty"`
	MarkedDone bool           `json:"marked_done,omitempty"`
	Error      string         `json:"error,omitempty"`
	Outputs    map[string]any `json:"outputs,omitempty"`
}

// maxDetails keeps large outputs from slowing every later run.
const maxDetails = 16 << 10

// span is where an entry's details lie in the log.
type span struct {
	offset int64
	length int32
}

type id [24]byte

func idOf(text string) (hash id) {
	copy(hash[:], text)
	return hash
}

type attemptKey struct {
	row id
	run int64
}

// item is an Entry without pointers, so that a million of them cost the garbage collector nothing.
type item struct {
	inputs id
	run    int64
	span
	state State
}

func (i item) entry(row string) Entry {
	if i.length == 0 {
		return Entry{}
	}
	return Entry{Row: row, Inputs: string(i.inputs[:]), Run: time.UnixMilli(i.run), State: i.state, span: i.span}
}

// index is what a run keeps of the log.
type index struct {
	// latest has a key for each row that the run asked about.
	latest    map[id]item
	unsettled map[attemptKey]item
}

func newIndex(rows []string) index {
	x := index{latest: make(map[id]item, len(rows)), unsettled: map[attemptKey]item{}}
	for _, row := range rows {
		x.latest[idOf(row)] = item{}
	}
	return x
}

func (x index) add(key attemptKey, next item) {
	if known, wanted := x.latest[key.row]; wanted && next.run >= known.run {
		x.latest[key.row] = next
	}
	if next.state.Unsettled() {
		x.unsettled[key] = next
	} else {
		delete(x.unsettled, key)
	}
}
