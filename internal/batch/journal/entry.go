package journal

import (
	"encoding/json"

	"github.com/rpa/rpa/pkg/result"
)

// Plan is what a run set out to do with one flow.
type Plan struct {
	// Flow is the flow's path from the results folder.
	Flow string `json:"flow"`
	// Source is a hash of the flow's steps.
	Source string `json:"source"`
	// By says what identifies a row, and is empty without a table.
	By string `json:"by,omitempty"`
	// Shard is "i/n", or empty for the whole.
	Shard string `json:"shard,omitempty"`
	// Site is a hash of the base URL that replaced the flow's own and of the environment, or empty.
	Site string `json:"site,omitempty"`
	// Ledger is the path from the results folder to the ledger that has the flow's rows, or empty.
	Ledger string `json:"ledger,omitempty"`
	// Rows are the IDs of the rows, or the one ID of a flow without a table.
	Rows []string `json:"rows"`
}

// Start is the beginning of one attempt at a row.
type Start struct {
	Flow string `json:"flow"`
	By   string `json:"by,omitempty"`
	// Inputs is a hash of the row's inputs.
	Inputs  string `json:"inputs"`
	Attempt string `json:"attempt,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Guarded is whether the flow marks any step once.
	Guarded bool `json:"guarded,omitempty"`
	// Remote is an attempt that outlives this process.
	Remote bool `json:"remote,omitempty"`
	// InLedger is an attempt that a ledger remembers, so that the next run's journal need not.
	InLedger bool `json:"in_ledger,omitempty"`
}

// Entry is what is known of a row's latest attempt.
type Entry struct {
	Start
	Reached bool
	// Lost is a row that may have been sent, although the journal has lost the lines that said so.
	Lost bool
	// Status is empty where the attempt has no end in the journal.
	Status result.Status
	// MarkedDone is a row that a person marked as done.
	MarkedDone bool
	ending     span
}

// span is where a line lies in the file.
type span struct{ offset, length int64 }

// State is what a resumed run does with a row.
type State int

const (
	// Pending has not run, or is safe to run again.
	Pending State = iota
	// Done passed or was skipped.
	Done
	// InDoubt may have taken effect, and is left for a person.
	InDoubt
	// OnCluster was sent to a cluster, which knows how it went.
	OnCluster
)

// State of a row that the journal does not know is Pending.
func (e Entry) State() State {
	cutOff := e.Flow != "" && (e.Status == "" || e.Status == result.Interrupted)
	switch {
	case e.Status == result.Passed, e.Status == result.Skipped && !e.Reached:
		return Done
	case e.Remote && e.Status == "":
		return OnCluster
	case e.Reached, e.Status == result.InDoubt, cutOff && !e.Guarded:
		return InDoubt
	}
	return Pending
}

// Sent reports whether the row's once step may have been sent.
func (e Entry) Sent() bool {
	return e.Reached || e.Guarded && (e.MarkedDone || e.State() == OnCluster || e.State() == InDoubt)
}

// The types of line. A reader skips those that it does not know.
const (
	planned    = "plan"
	started    = "start"
	reached    = "once"
	finished   = "end"
	carried    = "earlier"
	forgot     = "forget"
	markedDone = "done"
	wrote      = "wrote"
)

// line is one line of the file.
type line struct {
	// Version is set on the first line only, where ID is that of the journal itself.
	Version int           `json:"rpa_journal,omitempty"`
	Type    string        `json:"type,omitempty"`
	ID      string        `json:"id,omitempty"`
	Plan    *Plan         `json:"plan,omitempty"`
	Start   *Start        `json:"start,omitempty"`
	Step    string        `json:"step,omitempty"`
	Status  result.Status `json:"status,omitempty"`
	Lost    bool          `json:"lost,omitempty"`
	// NotSent says that the site refused the once step.
	NotSent bool            `json:"not_sent,omitempty"`
	Files   []string        `json:"files,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	// end is the journal's size once this line is written.
	end int64
}

// state is what the lines so far add up to.
type state struct {
	id      string
	plans   map[string]Plan
	entries map[string]Entry
}

func newState() state { return state{plans: map[string]Plan{}, entries: map[string]Entry{}} }

func (s *state) apply(r *line, at span) {
	entry := s.entries[r.ID]
	switch {
	case r.Version > 0:
		s.id = r.ID
	case r.Type == planned && r.Plan != nil:
		s.plans[r.Plan.Flow] = *r.Plan
	case r.Type == forgot:
		delete(s.entries, r.ID)
	case r.Type == started && r.Start != nil:
		s.entries[r.ID] = Entry{Start: *r.Start}
	case r.Type == carried && r.Start != nil:
		s.entries[r.ID] = Entry{Start: *r.Start, Reached: true, Status: r.Status}
	case r.Type == reached && r.Lost:
		s.entries[r.ID] = Entry{Start: entry.Start, Reached: true, Lost: true, Status: result.InDoubt}
	case r.Type == reached:
		entry.Reached = true
		s.entries[r.ID] = entry
	case r.Type == finished:
		entry.Status, entry.ending = r.Status, at
		entry.Reached = entry.Reached && !r.NotSent
		s.entries[r.ID] = entry
	case r.Type == markedDone:
		entry.Status, entry.MarkedDone = result.Passed, true
		s.entries[r.ID] = entry
	}
}
