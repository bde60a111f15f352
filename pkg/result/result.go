// Package result describes what a run did. A Run is results.json, and every report is a view of it.
package result

import "time"

// Version is the format of results.json.
const Version = 1

// Status is how a run, flow or step ended.
type Status string

// The statuses. Failed is a fault of the flow or the site, and Errored one of the environment.
const (
	Passed      Status = "passed"
	Failed      Status = "failed"
	Errored     Status = "error"
	Skipped     Status = "skipped"
	InDoubt     Status = "in_doubt"
	Interrupted Status = "interrupted"
)

// Rung is the method that found a step's element.
type Rung string

// The methods, in the order that they are tried: the step's own locator, a heal from the lock file, a fingerprint, the model.
const (
	BySelector Rung = "selector"
	ByLock     Rung = "lock"
	ByLocal    Rung = "local"
	ByVision   Rung = "vision"
)

// Run is the outcome of one command.
type Run struct {
	// ID is that of the runner's request. It is not part of results.json.
	ID string `json:"-"`

	Version    int       `json:"version"`
	Status     Status    `json:"status"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	// Shard is "i/n" where the run was one of several.
	Shard string `json:"shard,omitempty"`
	// Environment and Device are those that --env and --device chose.
	Environment string `json:"environment,omitempty"`
	Device      string `json:"device,omitempty"`
	// FailOnHeal is --fail-on-heal. It does not change Status.
	FailOnHeal  bool `json:"fail_on_heal,omitempty"`
	ModelCalls  int  `json:"model_calls"`
	ModelTokens int  `json:"model_tokens"`
	// Error is a failure that belongs to no single flow.
	Error    *Failure `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Flows    []Flow   `json:"flows"`
}

// Flow is the outcome of one flow, or of one row of its table.
type Flow struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Row counts from 1. It and Key are nil without a table.
	Row *int    `json:"row"`
	Key *string `json:"key"`
	// Repeat counts from 1 with --repeat-each, and is 0 without it.
	Repeat int    `json:"repeat,omitempty"`
	Status Status `json:"status"`
	Healed bool   `json:"healed"`
	// Flaky is true where the flow passed only with --retries.
	Flaky      bool           `json:"flaky"`
	DurationMS int64          `json:"duration_ms"`
	Outputs    map[string]any `json:"outputs"`
	// MaskedOutputs names the outputs in which a secret's value was replaced by ***.
	MaskedOutputs []string `json:"masked_outputs,omitempty"`
	Error         *Failure `json:"error"`
	// NotSent is true where the flow failed with sent: false, so that its once step may run again.
	NotSent     bool     `json:"not_sent,omitempty"`
	SkipReason  string   `json:"skip_reason,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
	ModelCalls  int      `json:"model_calls"`
	ModelTokens int      `json:"model_tokens"`
	// Dir holds the flow's events and pictures. Like every picture's path, it
	// has forward slashes and is relative to the results folder.
	Dir string `json:"dir,omitempty"`
	// Captures are the traces and HAR files, as paths from Dir.
	Captures []string `json:"captures,omitempty"`
	// BaseURL is what the flow's relative addresses resolved against, without any user and password.
	BaseURL string `json:"base_url,omitempty"`
	// Worker is set where another machine ran the flow.
	Worker *Worker `json:"worker,omitempty"`
	// Files are the downloads and PDFs that --store has brought from the worker, as paths from the results folder.
	Files []string `json:"files,omitempty"`
	// EarlierFailures are those of the attempts before this one.
	EarlierFailures []Failure `json:"earlier_failures,omitempty"`
	// Steps are in the order that they ran; a step in a loop appears once for each turn.
	Steps []Step `json:"steps"`
}

// Worker says where a remote flow's files are.
type Worker struct {
	Name string `json:"name"`
	// Out is the worker's results folder. It is empty where --store has brought the flow's files into this run's.
	Out string `json:"out"`
}

// Step is one execution of a step.
type Step struct {
	Verb string `json:"verb"`
	// File is set where the step is written in another file than its flow.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	// Depth is how many steps it ran inside: 1 for a step of a used flow, or of a handler.
	Depth       int    `json:"depth,omitempty"`
	ID          string `json:"id,omitempty"`
	Description string `json:"description,omitempty"`
	// Source is the step's first line of YAML, or a summary where its value begins below that line.
	Source     string   `json:"source,omitempty"`
	Status     Status   `json:"status"`
	ResolvedBy Rung     `json:"resolved_by,omitempty"`
	DurationMS int64    `json:"duration_ms"`
	Error      *Failure `json:"error,omitempty"`
	// Continued is true where the step failed and continue_on_error let the flow go on.
	Continued bool      `json:"continued,omitempty"`
	Heal      *Heal     `json:"heal,omitempty"`
	Refusals  []Refusal `json:"refusals,omitempty"`
	// ModelJudged is true where only the model, and no check of the page, says that the step passed.
	ModelJudged bool `json:"model_judged,omitempty"`
	// Notes are logged messages and things that happened on the side, such as a dismissed alert.
	Notes      []string    `json:"notes,omitempty"`
	Pictures   []Picture   `json:"pictures,omitempty"`
	ModelCalls []ModelCall `json:"model_calls,omitempty"`
}

// Failure says what went wrong, where, and what to do about it.
type Failure struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Col     int    `json:"col,omitempty"`
	// Snippet is the whole source line, and Width how many of its characters are at fault.
	Snippet    string   `json:"snippet,omitempty"`
	Width      int      `json:"width,omitempty"`
	Details    []Detail `json:"details,omitempty"`
	Screenshot string   `json:"screenshot,omitempty"`
	Hint       string   `json:"hint,omitempty"`
}

// Detail is one labelled fact about a failure, such as the page's address or an operand's value.
type Detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Heal is a target that was replaced. From and To are written as in a flow.
type Heal struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// Refusal is an element that was considered for a step and rejected.
type Refusal struct {
	Rung    Rung   `json:"rung"`
	Element string `json:"element,omitempty"`
	Reason  string `json:"reason"`
}

// Picture is a masked screenshot.
type Picture struct {
	Path    string `json:"path"`
	Caption string `json:"caption"`
	// Point is where the step acted or would have, in the picture's own pixels.
	Point *Point `json:"point,omitempty"`
}

// Point is a place on a picture.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// ModelCall is one request to the model and its reply.
type ModelCall struct {
	// Purpose is point, plan, computer, verdict or ask.
	Purpose     string `json:"purpose"`
	Model       string `json:"model"`
	DurationMS  int64  `json:"duration_ms"`
	PromptChars int    `json:"prompt_chars"`
	ImageBytes  int    `json:"image_bytes"`
	Tokens      int    `json:"tokens"`
	// Prompt is the text that was new in this request, and Picture the path of the screenshot sent with it.
	Prompt  string `json:"prompt,omitempty"`
	Picture string `json:"picture,omitempty"`
	Reply   string `json:"reply,omitempty"`
}
