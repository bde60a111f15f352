// Package api has what the server's routes take and give, as JSON. The OpenAPI description is made from these types.
package api

import (
	"encoding/json"
	"time"

	"github.com/rpa/rpa/pkg/result"
)

// Status is where a run is: one of those below, or the status of its result.
type Status string

// The statuses of a run. Missed is a time of a schedule at which nothing ran.
const (
	Queued      Status = "queued"
	Running     Status = "running"
	Paused      Status = "paused"
	Passed      Status = Status(result.Passed)
	Failed      Status = Status(result.Failed)
	Errored     Status = Status(result.Errored)
	InDoubt     Status = Status(result.InDoubt)
	Interrupted Status = Status(result.Interrupted)
	Cancelled   Status = "cancelled"
	Missed      Status = "missed"
)

// Statuses lists them all.
func Statuses() []Status {
	return []Status{Queued, Running, Paused, Passed, Failed, Errored, InDoubt, Interrupted, Cancelled, Missed}
}

// Final reports whether nothing more happens to the run, unless it is resumed.
func (s Status) Final() bool { return s != Queued && s != Running && s != Paused }

// Flows is the answer of GET /api/v1/flows.
type Flows struct {
	Flows []Flow `json:"flows"`
}

// Flow is a file in the served folder.
type Flow struct {
	// File is the path from the folder, with forward slashes. It names the flow in every request.
	File        string    `json:"file"`
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Inputs      []Input   `json:"inputs"`
	Schedule    *Schedule `json:"schedule"`
	// Table is null for a flow that takes none.
	Table *Table `json:"table"`
	// Errors keep the flow from running, and Warnings do not.
	Errors   []result.Failure `json:"errors"`
	Warnings []result.Failure `json:"warnings"`
	LastRun  *Run             `json:"last_run"`
	NextRun  *time.Time       `json:"next_run"`
}

// Input is a value that a caller may give: as its own type, or as text that a person would type.
type Input struct {
	Name string `json:"name"`
	// Type is string, number, boolean, list or object.
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// Required is false where there is a default, or the server's environment has the value. A table's column also gives it.
	Required bool `json:"required"`
	Default  any  `json:"default,omitempty"`
	// Secret inputs are never stored or shown.
	Secret bool `json:"secret,omitempty"`
}

// Schedule is a flow's schedule key.
type Schedule struct {
	Cron     string `json:"cron"`
	Timezone string `json:"timezone,omitempty"`
}

// Table says that a table may be uploaded, with a column for each input.
type Table struct {
	// File is the name of the flow's own table, which runs where none is uploaded. Without one, the inputs run once.
	File string `json:"file,omitempty"`
	Key  string `json:"key,omitempty"`
}

// Start is the body of POST /api/v1/runs. As multipart, it has the fields flow, inputs (JSON) and table (a file).
type Start struct {
	Flow   string         `json:"flow"`
	Inputs map[string]any `json:"inputs,omitempty"`
}

// Runs is a page of the history, newest first.
type Runs struct {
	Runs []Run `json:"runs"`
	// Next is the value of before that gives the next page. The last page has none.
	Next string `json:"next,omitempty"`
}

// Run is one start of a flow, with the attempts that resumed it.
type Run struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Flow   string `json:"flow"`
	Name   string `json:"name"`
	// Inputs leaves out the secret ones, which SecretInputs names.
	Inputs       map[string]any `json:"inputs,omitempty"`
	SecretInputs []string       `json:"secret_inputs,omitempty"`
	// Table is the name of the uploaded file.
	Table string `json:"table,omitempty"`
	// ScheduledFor is set where a schedule started the run.
	ScheduledFor *time.Time `json:"scheduled_for,omitempty"`
	CreatedAt    time.Time  `json:"created_at"`
	StartedAt    *time.Time `json:"started_at,omitempty"`
	FinishedAt   *time.Time `json:"finished_at,omitempty"`
	// Attempt counts from 1, and goes up with each resume.
	Attempt int `json:"attempt"`
	// Total is how many rows there are to run, or 1 without a table. Counts has those that have ended, by status.
	Total  int                   `json:"total"`
	Counts map[result.Status]int `json:"counts,omitempty"`
	Healed bool                  `json:"healed,omitempty"`
	// Error says why the run did not pass, and Note why one that passed sent nothing.
	Error *result.Failure `json:"error,omitempty"`
	Note  string          `json:"note,omitempty"`
	// Pauses wait for an answer now.
	Pauses []Pause `json:"pauses,omitempty"`
}

// Detail is the answer of GET /api/v1/runs/{id}.
type Detail struct {
	Run
	// Result is results.json. It is null until the run has ended, and where nothing ran.
	Result json.RawMessage `json:"result"`
	Doubts []Doubt         `json:"doubts"`
	// Files are the reports, and what the flow has downloaded or written.
	Files   []File   `json:"files"`
	Actions []Action `json:"actions"`
}

// Pause is a flow that waits for a person. Its screenshot is a path under the run's files.
type Pause struct {
	ID string `json:"id"`
	result.Pause
}

// Answer is the body of approve and decline.
type Answer struct {
	// Pause is the ID of the pause that is answered. Only a run's first pause may be answered without it.
	Pause string `json:"pause,omitempty"`
}

// Doubt is a row that may or may not have gone through.
type Doubt struct {
	// Name is what rerun and mark_done take: the row's key, else its number, else the flow's file.
	Name string `json:"name"`
	Row  int    `json:"row,omitempty"`
	// Place is where the row stands in its file, as in "row 2 (line 3)". It may be empty.
	Place string `json:"place,omitempty"`
	// Values are the cells of a row that has no key, apart from the secret ones.
	Values     map[string]any `json:"values,omitempty"`
	Message    string         `json:"message"`
	Screenshot string         `json:"screenshot,omitempty"`
}

// Resume is the body of resume.
type Resume struct {
	Rerun    []string `json:"rerun,omitempty"`
	MarkDone []string `json:"mark_done,omitempty"`
	// Attempt, if given, must be the run's, so that a decision about an earlier attempt does not send a row again.
	Attempt int `json:"attempt,omitempty"`
	// Inputs gives the run's secret inputs again, and no others.
	Inputs map[string]any `json:"inputs,omitempty"`
}

// File is one of a run's files.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Action is something that a caller or the server did to a run.
type Action struct {
	Time time.Time `json:"time"`
	// Action is start, approve, decline, cancel or resume.
	Action string `json:"action"`
	// By is "schedule", or the caller's address, led by the user that a reverse proxy names.
	By     string `json:"by"`
	Detail string `json:"detail,omitempty"`
}

// Heals is the answer of GET /api/v1/heals.
type Heals struct {
	Edits []Edit `json:"edits"`
}

// Edit is what accepting its heals would do to one file.
type Edit struct {
	// ID changes with the diff, so that only what was seen is accepted.
	ID    string `json:"id"`
	File  string `json:"file"`
	Diff  string `json:"diff"`
	Heals []Heal `json:"heals"`
}

// Heal is another locator that was found for a step.
type Heal struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
	// Step is the step's line of YAML, and To the new target.
	Step   string `json:"step"`
	To     string `json:"to"`
	Reason string `json:"reason"`
	// Problem says why it cannot be written into the flow.
	Problem string `json:"problem,omitempty"`
}

// Problem is the body of every answer with a status of 400 or more.
type Problem struct {
	Error result.Failure `json:"error"`
	// Errors has each mistake, where a flow or a table has several.
	Errors []result.Failure `json:"errors,omitempty"`
}
