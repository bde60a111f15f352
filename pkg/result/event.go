package result

import "time"

// EventType says what an Event reports. Later releases may add types.
type EventType string

// The types of event. RunStarted and RunNote belong to no flow.
const (
	RunStarted   EventType = "run_started"
	RunNote      EventType = "run_note"
	FlowStarted  EventType = "flow_started"
	StepStarted  EventType = "step_started"
	StepFinished EventType = "step_finished"
	FlowFinished EventType = "flow_finished"
	Acted        EventType = "action"
	Logged       EventType = "log"
	Warned       EventType = "warning"
	Healed       EventType = "heal"
	Refused      EventType = "refusal"
	ModelCalled  EventType = "model"
	Paused       EventType = "pause"
)

// Event is one line of a flow's events.jsonl. It has passed the redactor.
type Event struct {
	// RunID is the ID of the runner's request. It is not part of events.jsonl.
	RunID string `json:"-"`

	Time time.Time `json:"time"`
	Type EventType `json:"type"`
	// Flow, File and Row say whose event it is. Row is 0 without a table.
	Flow string `json:"flow,omitempty"`
	File string `json:"file,omitempty"`
	Row  int    `json:"row,omitempty"`
	// Line is that of the step in progress.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message,omitempty"`
	// Total and Rows come with RunStarted: how many flows and rows will run, and how many of those are rows.
	Total int `json:"total,omitempty"`
	Rows  int `json:"rows,omitempty"`
	// ValueLength comes with an action that types: the value itself is never logged.
	ValueLength int `json:"value_length,omitempty"`

	Step    *Step      `json:"step,omitempty"`
	Heal    *Heal      `json:"heal,omitempty"`
	Refusal *Refusal   `json:"refusal,omitempty"`
	Model   *ModelCall `json:"model,omitempty"`
	// Pause comes with Paused. The pause is over at the flow's next StepFinished.
	Pause *Pause `json:"pause,omitempty"`
	// Result comes with FlowFinished.
	Result *Flow `json:"result,omitempty"`
}
