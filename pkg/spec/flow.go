package spec

import "time"

// Version is the newest version of the flow language that this package reads.
const Version = 1

// DefaultTimeout is a step's timeout where nothing else gives one.
const DefaultTimeout = 10 * time.Second

// Flow is a valid flow with the defaults of its rpa.yaml merged in. Flows are shared and must not be changed.
type Flow struct {
	// File is the path that the flow was loaded by.
	File    string
	Version int
	// Name is the file's name without its extension where the flow gives none.
	Name        string
	Description string
	Tags        []string
	// BaseURL is text that may hold ${{ }}, or nil.
	BaseURL *Value
	Inputs  []Input
	Secrets []Secret
	// Timeout is the default for each step, and never 0.
	Timeout time.Duration
	// Browser is a map of [BrowserFields], and Vision one of [VisionFields]. Neither is nil.
	Browser *Value
	Vision  *Value
	// Mailbox is a map of [MailboxFields]. It is nil unless a step of this file reads mail.
	Mailbox *Value
	Notify  []Receiver
	// Session is the flow whose cookies and storage this one starts from, or nil.
	Session *Flow
	// SessionExpired is of [TypeCondition], or nil.
	SessionExpired *Value
	// OncePer is hour, day, week or month, or empty.
	OncePer string
	// Schedule is nil where the flow has none.
	Schedule *Schedule
	Data     *Data
	Handlers []Handler
	Steps    []*Step
	Finally  []*Step
	// ProjectFiles are the flow's rpa.yaml, and then the files that it extends.
	ProjectFiles []string
	// Warnings are about settings that the flow may have been meant to get, and does not.
	Warnings Diagnostics
	// Outputs is a map of values of [TypeAny], and never nil.
	Outputs *Value
}

// SnapshotDir is the folder of the pictures that the flow's compare steps use.
func (f *Flow) SnapshotDir() string { return f.File + "-snapshots" }

// Input is a value that the flow's caller gives.
type Input struct {
	Name string
	Pos  Pos
	// Type is string, number, boolean, list or object.
	Type string
	// Required is true where there is no default.
	Required bool
	// Default is of the input's type, in the forms of [Value.Plain].
	Default     any
	Description string
	// Env names an environment variable that gives the value.
	Env string
}

// Secret says where a secret is read from: Env or File. It has neither where only an environment that was not chosen declares it.
type Secret struct {
	Name string
	Pos  Pos
	Env  string
	// File is already resolved against the flow's folder.
	File     string
	Origins  []string
	Optional bool
}

// Data is the table whose rows each run the flow.
type Data struct {
	Pos Pos
	// File is already resolved against the flow's folder.
	File string
	Key  string
	// Sheet names a workbook's sheet, or is empty.
	Sheet string
}

// Handler is steps that run whenever their target appears.
type Handler struct {
	Pos Pos
	// When is of [TypeTarget].
	When  *Value
	Steps []*Step
}

// The verbs that this package defines itself, because they shape the flow.
const (
	VerbSteps = "steps"
	VerbBreak = "break"
	VerbUse   = "use"
)

// Step is one verb with its value and the keys beside it.
type Step struct {
	// Pos is the verb's place. Its Snippet is the step's source line.
	Pos  Pos
	Verb string
	// Args is a map of the verb's fields in long form, whichever form was typed, and never nil. It holds the
	// verb's own keys that stand beside it too. Defaults are not filled in.
	// A block has for_each, while and max here, and use has path and with.
	Args *Value
	// Written is the verb's value as it was typed, for tools that edit the text. A bare verb has none.
	Written *Value

	// Key names the step within its file: its id, or else its content and which occurrence of that content it is.
	Key string
	// Hash changes with the verb and its value, and with nothing else.
	Hash string

	ID          string
	Description string
	// As is a name in vars: for the step's result, or for the item of a for_each.
	As string
	// Fallback is auto, local or off, or empty where the step does not say.
	Fallback string
	Once     bool
	// Repeatable is true where the step says once: false.
	Repeatable bool
	// If and Until are of [TypeCondition], or nil.
	If    *Value
	Until *Value
	// Response is a map of the fields of [ResponseField], or nil.
	Response *Value
	// Options is a map of [OptionFields], and never nil.
	Options *Value

	// Steps and Else are a block's branches.
	Steps []*Step
	Else  []*Step
	// Use is the flow that a use step runs, or that logs in the person of a tab step.
	Use *Flow

	idPos Pos
}

// Walk calls visit for every step of the flow's own file, in handlers, steps and finally, a block before its members.
func (f *Flow) Walk(visit func(*Step)) {
	for _, handler := range f.Handlers {
		walkSteps(handler.Steps, visit)
	}
	walkSteps(f.Steps, visit)
	walkSteps(f.Finally, visit)
}

func walkSteps(steps []*Step, visit func(*Step)) {
	for _, step := range steps {
		visit(step)
		walkSteps(step.Steps, visit)
		walkSteps(step.Else, visit)
	}
}
