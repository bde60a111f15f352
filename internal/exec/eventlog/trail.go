// Package eventlog is the record that one flow leaves as it runs: its events, pictures and steps.
// All that it writes or hands on has passed the redactor.
package eventlog

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
)

// EventsFile is the name of the log in a flow's folder.
const EventsFile = "events.jsonl"

// Trail belongs to the goroutine that runs its flow.
type Trail struct {
	out      string
	redactor *secret.Redactor
	onEvent  func(result.Event)
	events   *os.File
	started  time.Time
	flow     result.Flow
	// open are the steps in progress, the innermost last.
	open     []openStep
	pictures int
	diskErr  error
}

type openStep struct {
	index   int
	started time.Time
}

// Begin starts the trail of a flow whose name, file, row, key and folder are set. Out is the results folder.
func Begin(out string, flow result.Flow, redactor *secret.Redactor, onEvent func(result.Event)) *Trail {
	flow.Steps, flow.Outputs = []result.Step{}, map[string]any{}
	t := &Trail{out: out, redactor: redactor, onEvent: onEvent, started: time.Now(), flow: flow}
	err := os.MkdirAll(t.Path(""), 0o755)
	if err == nil {
		t.events, err = os.OpenFile(t.Path(EventsFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	}
	t.check(err)
	t.emit(result.Event{Type: result.FlowStarted})
	return t
}

// End closes the trail. Settle sets the flow's status, error and outputs.
func (t *Trail) End(settle func(*result.Flow)) result.Flow {
	settle(&t.flow)
	t.flow.DurationMS = time.Since(t.started).Milliseconds()
	flow := t.clean(t.flow)
	event := t.stamp(result.Event{Type: result.FlowFinished})
	// The log has the steps already.
	brief := flow
	brief.Steps, event.Result = []result.Step{}, &brief
	t.log(event)
	if t.events != nil {
		_ = t.events.Close() // Every write was checked.
	}
	event.Result = &flow
	t.onEvent(event)
	return flow
}

// clean keeps the paths, which are ours, whole: a short secret could otherwise break a link.
func (t *Trail) clean(flow result.Flow) result.Flow {
	cleaned := secret.Clean(t.redactor, flow)
	cleaned.File, cleaned.Dir = flow.File, flow.Dir
	keepPaths(cleaned.Error, flow.Error)
	for i, step := range flow.Steps {
		keepPaths(cleaned.Steps[i].Error, step.Error)
		for j, picture := range step.Pictures {
			cleaned.Steps[i].Pictures[j].Path = picture.Path
		}
		for j, call := range step.ModelCalls {
			cleaned.Steps[i].ModelCalls[j].Picture = call.Picture
		}
	}
	return cleaned
}

func keepPaths(cleaned, original *result.Failure) {
	if original != nil {
		cleaned.File, cleaned.Screenshot = original.File, original.Screenshot
	}
}

// Err is the first failure to write to the results folder.
func (t *Trail) Err() error { return t.diskErr }

func (t *Trail) check(err error) {
	if err != nil && t.diskErr == nil {
		t.diskErr = fault.Broken("the results could not be written: %w", err).Cure("free some space, or name another folder with --out")
	}
}

// Path is where a file of this name stands in the flow's folder.
func (t *Trail) Path(name string) string {
	return filepath.Join(t.out, filepath.FromSlash(t.flow.Dir), filepath.FromSlash(name))
}

// Save writes a file into the flow's folder, and gives its path as results hold it.
func (t *Trail) Save(name string, content []byte) string {
	t.check(os.MkdirAll(filepath.Dir(t.Path(name)), 0o755))
	t.check(os.WriteFile(t.Path(name), content, 0o644))
	return path.Join(t.flow.Dir, filepath.ToSlash(name))
}

// SavePicture saves a PNG under a new name that ends in this label.
func (t *Trail) SavePicture(label string, png []byte) string {
	t.pictures++
	return t.Save(fmt.Sprintf("%03d-%s.png", t.pictures, label), png)
}

// BeginStep opens a step. It may stand inside another, as a handler's does.
func (t *Trail) BeginStep(step result.Step) {
	if step.File == t.flow.File {
		step.File = ""
	}
	t.open = append(t.open, openStep{len(t.flow.Steps), time.Now()})
	t.flow.Steps = append(t.flow.Steps, step)
	t.emit(result.Event{Type: result.StepStarted, Step: &step})
}

// EndStep closes the innermost step.
func (t *Trail) EndStep(status result.Status, failure *result.Failure) {
	step, last := t.Step(), len(t.open)-1
	step.Status, step.Error, step.DurationMS = status, failure, time.Since(t.open[last].started).Milliseconds()
	t.emit(result.Event{Type: result.StepFinished, Step: new(*step)})
	t.open = t.open[:last]
}

// Step is the innermost step in progress, until the next one begins. Between steps, what is set on it is dropped.
func (t *Trail) Step() *result.Step {
	if len(t.open) == 0 {
		return &result.Step{}
	}
	return &t.flow.Steps[t.open[len(t.open)-1].index]
}

// Log adds a message to the step.
func (t *Trail) Log(message string) {
	t.Step().Notes = append(t.Step().Notes, message)
	t.emit(result.Event{Type: result.Logged, Message: message})
}

// Warn adds a warning to the flow, once.
func (t *Trail) Warn(message string) {
	if !slices.Contains(t.flow.Warnings, message) {
		t.flow.Warnings = append(t.flow.Warnings, message)
		t.emit(result.Event{Type: result.Warned, Message: message})
	}
}

// Acted logs an action that was carried out, and the length of what it typed.
func (t *Trail) Acted(what string, typed int) {
	t.emit(result.Event{Type: result.Acted, Message: what, ValueLength: typed})
}

// Healed records that another rung than the selector's found the step's element.
func (t *Trail) Healed(rung result.Rung, heal result.Heal) {
	t.flow.Healed = true
	t.Step().ResolvedBy, t.Step().Heal = rung, &heal
	t.emit(result.Event{Type: result.Healed, Message: string(rung), Heal: &heal})
}

// Refused records an element that a rung would not act on.
func (t *Trail) Refused(refusal result.Refusal) {
	t.Step().Refusals = append(t.Step().Refusals, refusal)
	t.emit(result.Event{Type: result.Refused, Refusal: &refusal})
}

// Show adds a saved picture to the step's replay.
func (t *Trail) Show(picture result.Picture) {
	t.Step().Pictures = append(t.Step().Pictures, picture)
}

// ModelCalled records a call, and saves the exact picture that went with it.
func (t *Trail) ModelCalled(call result.ModelCall, png []byte) {
	if png != nil {
		call.Picture = t.SavePicture(call.Purpose, png)
	}
	t.flow.ModelCalls++
	t.flow.ModelTokens += call.Tokens
	t.Step().ModelCalls = append(t.Step().ModelCalls, call)
	t.emit(result.Event{Type: result.ModelCalled, Model: &call})
}

func (t *Trail) emit(event result.Event) {
	event = t.stamp(event)
	t.log(event)
	t.onEvent(event)
}

func (t *Trail) stamp(event result.Event) result.Event {
	event.Time, event.Flow, event.Line = time.Now(), t.flow.Name, t.Step().Line
	if t.flow.Row != nil {
		event.Row = *t.flow.Row
	}
	event = secret.Clean(t.redactor, event)
	event.File = t.flow.File
	return event
}

func (t *Trail) log(event result.Event) {
	if t.events == nil {
		return
	}
	t.check(jsonvalue.WriteJSON(t.events, event, ""))
}
